//! The definition of an `f32` logit.

use crate::inputs::{Interaction, Range};
use crate::{Error, Result};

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
    /// One for each interaction.
    pub interaction_weights: &'a [f32],
}

impl Linear<'_> {
    /// The sum, for a sample with as many inputs as there are weights. It is not finite if an input is not.
    #[inline(always)]
    pub fn sum(&self, sample: &[f32]) -> Result<f32> {
        if !self.ranges.iter().zip(sample).all(|(range, &input)| range.contains(input)) {
            return Err(Error::OutOfRange);
        }
        let centred = |input: usize| Some(sample.get(input)? - self.centres.get(input).unwrap_or(&0.0));
        let mut sum = self.intercept;
        for (interaction, &weight) in self.interactions.iter().zip(self.interaction_weights) {
            let mut product = weight;
            for &input in interaction.factors().ok_or(Error::InvalidObject)? {
                product *= centred(input.into()).ok_or(Error::InvalidObject)?;
            }
            sum += product;
        }
        Ok(self
            .weights
            .iter()
            .enumerate()
            .fold(sum, |sum, (input, weight)| sum + weight * centred(input).unwrap_or(0.0)))
    }
}
