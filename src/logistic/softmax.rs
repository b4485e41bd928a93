//! The model for more than two classes.

use super::float::Logistic;
use super::stored::rows_in;
use crate::inputs::{Interaction, Range};
use crate::kernel::score;
use crate::{Batch, Error, Result};

/// A model with one logit for each class, each made as a [`Logistic`]'s is.
///
/// ```
/// use dxkit::logistic::Softmax;
///
/// let model = Softmax::new(&[0.0, 0.0, 0.0], &[-1.0, 0.0, 1.0]);
/// let mut probabilities = [0.0; 3];
/// assert_eq!(model.probabilities(&[2.0], &mut probabilities)?, 2);
/// # Ok::<(), dxkit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Softmax<'a> {
    /// Each class's logit at the centres. There are two classes or more.
    pub intercepts: &'a [f32],
    /// Class by class: one for each input, then one for each interaction.
    pub weights: &'a [f32],
    /// One for each input, or empty for none.
    pub centres: &'a [f32],
    /// One for each input, or empty to accept every finite value.
    pub ranges: &'a [Range],
    /// The products of inputs.
    pub interactions: &'a [Interaction],
    /// What [`Softmax::verify`] expects; 0 for none. Scoring does not read it.
    pub checksum: u32,
}

impl<'a> Softmax<'a> {
    /// A model with one weight for each class and input, and nothing else.
    pub const fn new(intercepts: &'a [f32], weights: &'a [f32]) -> Self {
        Self { intercepts, weights, centres: &[], ranges: &[], interactions: &[], checksum: 0 }
    }

    /// How many classes there are.
    pub const fn class_count(&self) -> usize {
        self.intercepts.len()
    }

    /// How many measurements a sample has.
    pub fn input_count(&self) -> usize {
        self.term_count().saturating_sub(self.interactions.len())
    }

    /// Writes each class's logit, and returns the position of the likeliest class, the first of
    /// those that tie. After a failure every logit is NaN.
    ///
    /// # Errors
    /// [`Error::BufferTooShort`], or those of [`Logistic::logit`].
    pub fn logits(&self, sample: &[f32], logits: &mut [f32]) -> Result<usize> {
        self.write_logits(sample, logits).map(|(class, _)| class).inspect_err(|_| logits.fill(f32::NAN))
    }

    /// As [`Softmax::logits`], for probabilities.
    ///
    /// # Errors
    /// Those of [`Softmax::logits`].
    pub fn probabilities(&self, sample: &[f32], probabilities: &mut [f32]) -> Result<usize> {
        let class = self.logits(sample, probabilities)?;
        let largest = probabilities.get(class).copied().unwrap_or_default();
        normalise(probabilities.get_mut(..self.class_count()).unwrap_or_default(), largest);
        Ok(class)
    }

    /// The probabilities of each sample in `rows`, row by row. A bad sample gets NaN for every class.
    ///
    /// # Errors
    /// Those of [`Logistic::logit_batch`].
    pub fn probabilities_batch(&self, rows: &[f32], probabilities: &mut [f32]) -> Result<Batch> {
        self.check_classes()?;
        self.stored().check_layout()?;
        let classes = self.class_count();
        let (rows, mut rest) = rows_in(rows, self.input_count(), probabilities, classes)?;
        let mut batch = Batch::COMPLETE;
        for (position, sample) in rows.enumerate() {
            if self.probabilities(sample, rest.split_off_mut(..classes).unwrap_or_default()).is_err() {
                batch.refuse(position);
            }
        }
        Ok(batch)
    }

    /// The CRC-32 of the model's contents, for the field `checksum`.
    pub fn compute_checksum(&self) -> u32 {
        self.stored().compute_checksum()
    }

    /// Checks that the model is whole, and matches its checksum.
    ///
    /// # Errors
    /// [`Error::InvalidObject`] if its contents are impossible, or [`Error::Checksum`].
    pub fn verify(&self) -> Result<()> {
        self.check_classes()?;
        self.stored().verify()
    }

    /// The model of one class's logit, with no weights if there is no such class.
    pub(crate) fn class(&self, class: usize) -> Logistic<'a> {
        let Self { centres, ranges, interactions, checksum, .. } = *self;
        let terms = self.term_count();
        let weights = self.weights.get(class * terms..(class + 1) * terms).unwrap_or_default();
        let intercept = self.intercepts.get(class).copied().unwrap_or_default();
        Logistic { intercept, weights, centres, ranges, interactions, checksum }
    }

    fn term_count(&self) -> usize {
        self.weights.len().checked_div(self.class_count()).unwrap_or(0)
    }

    fn check_classes(&self) -> Result<()> {
        let is_whole = self.class_count() >= 2 && self.weights.len().is_multiple_of(self.class_count());
        if is_whole { Ok(()) } else { Err(Error::InvalidObject) }
    }

    /// Returns the likeliest class and its logit.
    fn write_logits(&self, sample: &[f32], logits: &mut [f32]) -> Result<(usize, f32)> {
        self.check_classes()?;
        let logits = logits.get_mut(..self.class_count()).ok_or(Error::BufferTooShort)?;
        let mut best = (0, f32::NEG_INFINITY);
        for (class, logit) in logits.iter_mut().enumerate() {
            *logit = self.class(class).logit(sample)?.0;
            if *logit > best.1 {
                best = (class, *logit);
            }
        }
        Ok(best)
    }
}

/// Turns finite logits into probabilities. Taking off the largest keeps every power at most 1.
fn normalise(logits: &mut [f32], largest: f32) {
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        *logit = score::exp_of_negative(largest - *logit);
        total += *logit;
    }
    logits.iter_mut().for_each(|power| *power /= total);
}
