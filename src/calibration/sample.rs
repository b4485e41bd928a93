//! What one prediction adds to a calibration accumulator.

use crate::choice::choice;
use crate::stats::{check_probability, log_sigmoid, sigmoid};
use crate::{Error, Result, Score, Truth};

/// How a predicted risk is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum RiskScale {
    /// The probability that the condition is present, from 0 to 1.
    Probability = 1,
    /// The logit of that probability. It keeps the log loss finite where a probability rounds to 0 or 1.
    Logit = 2,
}
choice!(RiskScale: Probability, Logit);

/// A type of predicted risk: `f32` or `f64`.
pub trait Risk: Score + Into<WideRisk> {}
impl Risk for f32 {}
impl Risk for f64 {}

/// A risk of either type.
#[derive(Clone, Copy, Debug)]
pub struct WideRisk {
    value: f64,
    /// Half of the type's last place, in last places of an `f64`. It lets an `f32` probability meet
    /// the edges as if they were rounded to `f32`, so that 0.2f falls where 0.2 does.
    half_step: u32,
}

impl From<f32> for WideRisk {
    fn from(risk: f32) -> Self {
        Self { value: risk.into(), half_step: 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS - 1) }
    }
}

impl From<f64> for WideRisk {
    fn from(value: f64) -> Self {
        Self { value, half_step: 0 }
    }
}

/// The sum of squared errors (2 words), the sum of finite log losses (3), and the count of infinite ones.
pub(super) type Losses = [u64; 6];

/// The count of samples, the count of positives, and the sum of probabilities (2 words).
pub(super) type Bin = [u64; 4];

/// A checked prediction and its outcome.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    probability: f64,
    log_likelihood: f64,
    half_step: u32,
    positive: bool,
}

impl Sample {
    #[inline(always)]
    pub fn new(scale: RiskScale, risk: WideRisk, truth: Truth) -> Result<Self> {
        let WideRisk { value: risk, half_step } = risk;
        if !risk.is_finite() {
            return Err(Error::NotFinite);
        }
        let positive = truth == Truth::Positive;
        let (probability, log_likelihood, half_step) = match scale {
            RiskScale::Probability => {
                let p = check_probability(risk)?;
                (p, if positive { libm::log(p) } else { libm::log1p(-p) }, half_step)
            }
            RiskScale::Logit => (sigmoid(risk), log_sigmoid(if positive { risk } else { -risk }), 0),
        };
        Ok(Self { probability, log_likelihood, half_step, positive })
    }

    /// The sample belongs to the first bin whose edge, as bits, is at least this.
    pub fn key(&self) -> u64 {
        self.probability.to_bits().saturating_sub(self.half_step.into())
    }

    /// What the sample adds to the losses and to its bin.
    #[inline(always)]
    pub fn terms(&self) -> Result<(Losses, Bin)> {
        let infinite = self.log_likelihood == f64::NEG_INFINITY;
        let miss = if self.positive { 1.0 - self.probability } else { self.probability };
        let loss = if infinite { [0; 2] } else { to_fixed(self.log_likelihood)? };
        let (square, share) = (to_fixed(miss * miss)?, to_fixed(self.probability)?);
        Ok((
            [square[0], square[1], loss[0], loss[1], 0, infinite.into()],
            [1, self.positive.into(), share[0], share[1]],
        ))
    }
}

/// The fraction and the whole part of |`value`|, rounded down to a multiple of 2^-64.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn to_fixed(value: f64) -> Result<[u64; 2]> {
    const EXPONENT_OF_2_TO_63: u32 = 1023 + 63;
    let bits = value.abs().to_bits();
    let shift = EXPONENT_OF_2_TO_63.checked_sub((bits >> 52) as u32).ok_or(Error::NumericRange)?;
    let fixed = (u128::from(bits << 11 | 1 << 63) << 64).checked_shr(shift).unwrap_or(0);
    Ok([fixed as u64, (fixed >> 64) as u64])
}

/// The value of a fixed-point sum.
#[inline(never)]
pub(super) fn from_fixed(words: &[u64]) -> f64 {
    const WORD: f64 = (1_u128 << 64) as f64;
    words.iter().rev().fold(0.0, |sum, &word| sum * WORD + word as f64) / WORD
}
