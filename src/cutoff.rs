//! Turns a score into a call.
//!
//! Limits are held as integers that sort as the scores do, so a call takes no float instruction.

use crate::choice::choice;
use crate::{Batch, Call, Error, Result};

/// Which end of a score's scale means that the condition is present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Direction {
    /// Higher scores are positive.
    HigherIsPositive = 1,
    /// Lower scores are positive, as in a competitive assay.
    LowerIsPositive = 2,
}
choice!(Direction: HigherIsPositive, LowerIsPositive);

/// Which scores a cut-off calls positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Rule {
    /// score >= threshold: the usual rule, and that of a ROC point.
    AtLeast = 1,
    /// score > threshold.
    Above = 2,
    /// score <= threshold, where lower scores are positive.
    AtMost = 3,
    /// score < threshold.
    Below = 4,
}
choice!(Rule: AtLeast, Above, AtMost, Below);

impl Rule {
    /// The end of the scale that this rule calls positive.
    pub const fn direction(self) -> Direction {
        match self {
            Self::AtLeast | Self::Above => Direction::HigherIsPositive,
            Self::AtMost | Self::Below => Direction::LowerIsPositive,
        }
    }
}

const FOR_FLOATS: u32 = 0xD0C1_0F01;
const FOR_CODES: u32 = 0xD0C1_0C01;

/// A threshold, its rule and an optional equivocal band. The fields are private.
///
/// A cut-off is made either for float scores or for integer codes, and refuses the other kind. A
/// 32-bit score meets the threshold rounded to 32 bits, so that 0.7f is at least 0.7.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Cutoff {
    layout: u32,
    rule: u32,
    narrow_keys: [i32; 2],
    wide_keys: [i64; 2],
}

impl Cutoff {
    /// What a failed call leaves in place of a cut-off: every use of it is an error.
    #[cfg(feature = "ffi")]
    pub(crate) const ZEROED: Self = Self { layout: 0, rule: 0, narrow_keys: [0; 2], wide_keys: [0; 2] };

    /// A cut-off for `f32` and `f64` scores. An infinite threshold calls everything alike.
    ///
    /// # Errors
    /// [`Error::NotFinite`] if `threshold` is NaN.
    pub const fn new(rule: Rule, threshold: f64) -> Result<Self> {
        if threshold.is_nan() {
            return Err(Error::NotFinite);
        }
        Ok(Self::for_floats(rule, threshold, threshold, false))
    }

    /// A cut-off whose equivocal band runs from `lower` to `upper`. The rule applies at the band's
    /// positive end; its other end is equivocal.
    ///
    /// # Errors
    /// [`Error::NotFinite`], or [`Error::InvalidArgument`] unless `lower < upper`.
    pub const fn with_band(rule: Rule, lower: f64, upper: f64) -> Result<Self> {
        if !lower.is_finite() || !upper.is_finite() {
            return Err(Error::NotFinite);
        }
        if lower >= upper {
            return Err(Error::InvalidArgument);
        }
        Ok(Self::for_floats(rule, lower, upper, true))
    }

    /// A cut-off for integer codes, such as an ADC's.
    pub const fn for_codes(rule: Rule, threshold: i32) -> Self {
        Self::from_keys(FOR_CODES, rule, [0; 2], [threshold as i64; 2], false)
    }

    /// As [`Cutoff::with_band`], for integer codes.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless `lower < upper`.
    pub const fn for_codes_with_band(rule: Rule, lower: i32, upper: i32) -> Result<Self> {
        if lower >= upper {
            return Err(Error::InvalidArgument);
        }
        Ok(Self::from_keys(FOR_CODES, rule, [0; 2], [lower as i64, upper as i64], true))
    }

    const fn for_floats(rule: Rule, lower: f64, upper: f64, banded: bool) -> Self {
        let narrow = [narrow_key(lower as f32) as i64, narrow_key(upper as f32) as i64];
        Self::from_keys(FOR_FLOATS, rule, narrow, [wide_key(lower), wide_key(upper)], banded)
    }

    const fn from_keys(layout: u32, rule: Rule, narrow: [i64; 2], wide: [i64; 2], banded: bool) -> Self {
        let [narrow_lower, narrow_upper] = step_keys(rule, narrow, banded);
        Self {
            layout,
            rule: rule as u32,
            narrow_keys: [narrow_lower as i32, narrow_upper as i32],
            wide_keys: step_keys(rule, wide, banded),
        }
    }

    /// The rule that the cut-off was made with.
    ///
    /// # Errors
    /// [`Error::InvalidObject`], for a zeroed cut-off from C.
    pub fn rule(&self) -> Result<Rule> {
        let rule = u8::try_from(self.rule).ok().and_then(|code| Rule::try_from(code).ok());
        rule.filter(|_| matches!(self.layout, FOR_FLOATS | FOR_CODES)).ok_or(Error::InvalidObject)
    }

    /// Calls one score.
    ///
    /// # Errors
    /// [`Error::NotFinite`], or [`Error::WrongScoreType`].
    #[inline(always)]
    pub fn call<S: Score>(&self, score: S) -> Result<Call> {
        self.check::<S>()?;
        self.call_checked(score)
    }

    /// Calls each score. A score that is not finite gets [`Call::Invalid`].
    ///
    /// # Errors
    /// [`Error::BufferTooShort`], or [`Error::WrongScoreType`].
    pub fn call_batch<S: Score>(&self, scores: &[S], calls: &mut [Call]) -> Result<Batch> {
        self.check::<S>()?;
        let calls = calls.get_mut(..scores.len()).ok_or(Error::BufferTooShort)?;
        let mut batch = Batch::COMPLETE;
        for (position, (&score, call)) in scores.iter().zip(calls).enumerate() {
            *call = self.call_checked(score).unwrap_or_else(|_| {
                batch.refuse(position);
                Call::Invalid
            });
        }
        Ok(batch)
    }

    /// Whether the cut-off is whole, and made for scores of type `S`.
    #[inline(always)]
    pub(crate) fn check<S: Score>(&self) -> Result<()> {
        if self.layout == S::LAYOUT && self.rule.wrapping_sub(1) < Rule::Below as u32 {
            return Ok(());
        }
        self.rule().and(Err(Error::WrongScoreType))
    }

    /// [`Cutoff::call`], once [`Cutoff::check`] has passed.
    #[inline(always)]
    pub(crate) fn call_checked<S: Score>(&self, score: S) -> Result<Call> {
        let [past_lower, past_upper] = score.steps_passed(self).ok_or(Error::NotFinite)?;
        Ok(if past_lower != past_upper {
            Call::Equivocal
        } else if past_upper == (self.rule <= Rule::Above as u32) {
            Call::Positive
        } else {
            Call::Negative
        })
    }
}

/// The keys at which the call changes as the score rises: the first key in the band, and the
/// first above it.
const fn step_keys(rule: Rule, [lower, upper]: [i64; 2], banded: bool) -> [i64; 2] {
    let threshold_is_on_low_side = matches!(rule, Rule::Above | Rule::AtMost) as i64;
    match (banded, rule.direction()) {
        (false, _) => [lower + threshold_is_on_low_side; 2],
        (true, Direction::HigherIsPositive) => [lower, upper + threshold_is_on_low_side],
        (true, Direction::LowerIsPositive) => [lower + threshold_is_on_low_side, upper + 1],
    }
}

/// An integer that sorts as `score` does, with minus zero equal to zero.
#[inline(always)]
pub(crate) const fn narrow_key(score: f32) -> i32 {
    let bits = score.to_bits() as i32;
    if bits < 0 { i32::MIN.wrapping_sub(bits) } else { bits }
}

/// As [`narrow_key`], for `f64`.
#[inline(always)]
pub(crate) const fn wide_key(score: f64) -> i64 {
    let bits = score.to_bits() as i64;
    if bits < 0 { i64::MIN.wrapping_sub(bits) } else { bits }
}

/// A type of score: `f32`, `f64`, or `i32` for integer codes.
pub trait Score: sealed::Score {}
impl<S: sealed::Score> Score for S {}

mod sealed {
    use super::{Cutoff, FOR_CODES, FOR_FLOATS, narrow_key, wide_key};

    pub trait Score: Copy {
        const LAYOUT: u32;
        /// Whether the score has reached each of the cut-off's two steps; `None` if it is not finite.
        fn steps_passed(self, cutoff: &Cutoff) -> Option<[bool; 2]>;
    }

    #[inline(always)]
    fn reached<K: Ord>(key: K, [lower, upper]: [K; 2]) -> [bool; 2] {
        [key >= lower, key >= upper]
    }

    impl Score for f32 {
        const LAYOUT: u32 = FOR_FLOATS;
        #[inline(always)]
        fn steps_passed(self, cutoff: &Cutoff) -> Option<[bool; 2]> {
            self.is_finite().then(|| reached(narrow_key(self), cutoff.narrow_keys))
        }
    }

    impl Score for f64 {
        const LAYOUT: u32 = FOR_FLOATS;
        #[inline(always)]
        fn steps_passed(self, cutoff: &Cutoff) -> Option<[bool; 2]> {
            self.is_finite().then(|| reached(wide_key(self), cutoff.wide_keys))
        }
    }

    impl Score for i32 {
        const LAYOUT: u32 = FOR_CODES;
        #[inline(always)]
        fn steps_passed(self, cutoff: &Cutoff) -> Option<[bool; 2]> {
            Some(reached(i64::from(self), cutoff.wide_keys))
        }
    }
}
