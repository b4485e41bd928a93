//! The definition of an `f32` logit.

#[cfg(arm_fpu)]
use super::vfp::{add_centred, add_plain};
use crate::inputs::{Interaction, Range};
use crate::{Error, Result};
#[cfg(not(arm_fpu))]
pub(crate) use portable::{add_centred, add_plain};

/// One class's weighted sum. It starts at the intercept, adds the interactions in order, then the
/// inputs in order, and rounds after every operation.
#[derive(Clone, Copy)]
pub(crate) struct Linear<'a> {
    pub intercept: f32,
    /// One for each input.
    pub weights: &'a [f32],
    /// Empty, or one for each input.
    pub centres: &'a [f32],
    /// Empty, or one for each input.
    pub ranges: &'a [Range],
    pub interactions: &'a [Interaction],
    /// One for each interaction, and perhaps more.
    pub interaction_weights: &'a [f32],
}

impl Linear<'_> {
    /// The logit of a sample with as many inputs as there are weights.
    #[inline(always)]
    pub fn logit(&self, sample: &[f32]) -> Result<f32> {
        // An input that is not finite always makes the sum so, and needs no check of its own.
        self.sum(sample).map_err(|fault| if are_finite(sample) { fault } else { Error::NotFinite })
    }

    #[inline(always)]
    fn sum(&self, sample: &[f32]) -> Result<f32> {
        let Self { intercept, weights, centres, ranges, interactions, interaction_weights } = *self;
        let centres = centres.get(..sample.len());
        let start = add_interactions(intercept, interaction_weights, interactions, centres, sample);
        let start = start.ok_or(Error::InvalidObject)?;
        if !are_within(ranges, sample) {
            return Err(Error::OutOfRange);
        }
        let logit = match centres {
            Some(centres) => add_centred(start, weights, centres, sample),
            None => add_plain(start, weights, sample),
        };
        if logit.is_finite() { Ok(logit) } else { Err(Error::NumericRange) }
    }
}

#[inline(always)]
pub(crate) fn are_finite(sample: &[f32]) -> bool {
    sample.iter().all(|input| input.is_finite())
}

#[inline(always)]
pub(crate) fn are_within(ranges: &[Range], sample: &[f32]) -> bool {
    ranges.iter().zip(sample).all(|(range, &input)| range.contains(input))
}

/// `None` if the sample lacks an interaction's inputs.
#[inline(always)]
pub(crate) fn add_interactions(
    mut sum: f32,
    weights: &[f32],
    interactions: &[Interaction],
    centres: Option<&[f32]>,
    sample: &[f32],
) -> Option<f32> {
    for (interaction, &weight) in interactions.iter().zip(weights) {
        let mut product = weight;
        if interaction.order < 2 {
            return None;
        }
        for place in 0..usize::from(interaction.order) {
            let input = usize::from(*interaction.inputs.get(place)?);
            if input >= sample.len() {
                return None;
            }
            product *= match centres {
                Some(centres) => sample[input] - centres.get(input)?,
                None => sample[input],
            };
        }
        sum += product;
    }
    Some(sum)
}

#[cfg(not(arm_fpu))]
mod portable {
    use super::super::arithmetic::{add, mul, sub};

    #[inline(always)]
    pub(crate) fn add_plain(start: f32, weights: &[f32], sample: &[f32]) -> f32 {
        weights.iter().zip(sample).fold(start, |sum, (&weight, &input)| add(sum, mul(weight, input)))
    }

    #[inline(always)]
    pub(crate) fn add_centred(start: f32, weights: &[f32], centres: &[f32], sample: &[f32]) -> f32 {
        let centred = sample.iter().zip(centres).map(|(&input, &centre)| sub(input, centre));
        weights.iter().zip(centred).fold(start, |sum, (&weight, input)| add(sum, mul(weight, input)))
    }
}
