//! Scoring for both float models. A two-class model has one logit, so here it has one class.

use super::Softmax;
use crate::kernel::score::{self, Linear};
use crate::{Batch, Error, Result};

/// What to make of the logits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    Logit,
    Probability,
}

impl<'a> Softmax<'a> {
    /// Writes the logits of as many classes as there is room for.
    #[inline(never)]
    pub(super) fn write_logits(&self, sample: &[f32], logits: &mut [f32]) -> Result<()> {
        let mut linear = self.linear(0).ok_or(Error::InvalidObject)?;
        if sample.len() != linear.weights.len() {
            return Err(Error::Length);
        }
        let mut weights = self.weights;
        for (logit, &intercept) in logits.iter_mut().zip(self.intercepts) {
            (linear.weights, linear.interaction_weights) =
                weights.split_at_checked(sample.len()).ok_or(Error::InvalidObject)?;
            *logit = Linear { intercept, ..linear }.logit(sample)?;
            // The ranges are the same for every class, so the first has checked them.
            linear.ranges = &[];
            weights = linear.interaction_weights.get(linear.interactions.len()..).unwrap_or_default();
        }
        Ok(())
    }

    /// Writes each class's score, and returns the first class with the largest. A failure leaves NaN.
    #[inline(never)]
    pub(crate) fn score(&self, sample: &[f32], scores: &mut [f32], link: Link) -> Result<usize> {
        let mut write = || {
            let scores = scores.get_mut(..self.class_count()).ok_or(Error::BufferTooShort)?;
            self.write_logits(sample, scores)?;
            Ok(apply(link, scores))
        };
        write().inspect_err(|_| scores.fill(f32::NAN))
    }

    pub(crate) fn score_batch(&self, rows: &[f32], scores: &mut [f32], link: Link) -> Result<Batch> {
        let (classes, inputs) = (self.class_count(), self.input_count());
        // An empty sample shows up a model whose parts do not fit.
        let interactions_fit = self.interactions.iter().all(|interaction| interaction.fits(inputs));
        if self.write_logits(&[], &mut []) != Err(Error::Length) || !interactions_fit {
            return Err(Error::InvalidObject);
        }
        let count = row_count(rows.len(), inputs, scores.len() / classes.max(1))?;
        let mut batch = Batch::COMPLETE;
        let done =
            if score::HAS_VECTORS { self.score_in_vectors(rows, count, scores, link, &mut batch) } else { 0 };
        for row in done..count {
            let sample = rows.get(row * inputs..(row + 1) * inputs).unwrap_or_default();
            if self
                .score(sample, scores.get_mut(row * classes..(row + 1) * classes).unwrap_or_default(), link)
                .is_err()
            {
                batch.refuse(row);
            }
        }
        Ok(batch)
    }

    /// Scores as many of the first `count` rows as fill whole vectors, and says how many that was.
    fn score_in_vectors(
        &self,
        rows: &[f32],
        count: usize,
        scores: &mut [f32],
        link: Link,
        batch: &mut Batch,
    ) -> usize {
        /// Rows that are still in the nearest caches for the next class.
        const ROWS_AT_ONCE: usize = 128;
        let (classes, inputs) = (self.class_count(), self.input_count());
        let mut done = 0;
        loop {
            let rows = rows.get(done * inputs..).unwrap_or_default();
            let wanted = ROWS_AT_ONCE.min(count - done);
            let scores = scores.get_mut(done * classes..(done + wanted) * classes).unwrap_or_default();
            let scored = match self.linear(0) {
                Some(linear) if classes == 1 => {
                    score::score_blocks(&linear, link == Link::Probability, rows, scores)
                }
                _ => self.classes_in_vectors(rows, &mut [0.0; ROWS_AT_ONCE][..wanted], scores, link),
            };
            if scored == 0 {
                return done;
            }
            let scores = scores.get(..scored * classes).unwrap_or_default();
            if scores.iter().fold(false, |any, score| any | score.is_nan()) {
                let is_refused = |row: &usize| scores.get(row * classes).is_some_and(|score| score.is_nan());
                (0..scored).filter(is_refused).for_each(|row| batch.refuse(done + row));
            }
            done += scored;
        }
    }

    fn classes_in_vectors(&self, rows: &[f32], logits: &mut [f32], scores: &mut [f32], link: Link) -> usize {
        let (classes, mut scored) = (self.class_count().max(1), 0);
        for class in 0..classes {
            scored = self.linear(class).map_or(0, |linear| score::score_blocks(&linear, false, rows, logits));
            let places = scores.chunks_exact_mut(classes).filter_map(|row| row.get_mut(class));
            places.zip(&*logits).take(scored).for_each(|(place, &logit)| *place = logit);
        }
        for row in scores.chunks_exact_mut(classes).take(scored) {
            if score::are_finite(row) { _ = apply(link, row) } else { row.fill(f32::NAN) }
        }
        scored
    }

    /// `None` if the parts do not fit together.
    #[inline(always)]
    fn linear(&self, class: usize) -> Option<Linear<'a>> {
        let Self { centres, ranges, interactions, .. } = *self;
        let (intercept, inputs) = (*self.intercepts.get(class)?, self.input_count());
        let terms = inputs + interactions.len();
        let fits = |len: usize| len == 0 || len == inputs;
        let (weights, interaction_weights) = self.weights.get(class * terms..)?.split_at_checked(inputs)?;
        let is_whole = inputs != 0 && self.weights.len() == terms * self.class_count();
        (is_whole && fits(centres.len()) && fits(ranges.len())).then_some(Linear {
            intercept,
            weights,
            centres,
            ranges,
            interactions,
            interaction_weights,
        })
    }
}

/// Turns finite logits into scores, and returns the first class with the largest.
#[inline(never)]
fn apply(link: Link, logits: &mut [f32]) -> usize {
    let (mut likeliest, mut largest) = (0, f32::NEG_INFINITY);
    for (class, &logit) in logits.iter().enumerate() {
        if logit > largest {
            (likeliest, largest) = (class, logit);
        }
    }
    match (link, logits) {
        (Link::Logit, _) => {}
        (Link::Probability, [logit]) => *logit = score::sigmoid(*logit).unwrap_or(f32::NAN),
        (Link::Probability, logits) => {
            // Taking off the largest keeps every power at most 1.
            let mut total = 0.0;
            for logit in logits.iter_mut() {
                *logit = score::exp_of_negative(largest - *logit);
                total += *logit;
            }
            logits.iter_mut().for_each(|power| *power /= total);
        }
    }
    likeliest
}

/// How many samples `values` numbers make, where there is `room` for so many.
#[inline(never)]
pub(super) fn row_count(values: usize, inputs: usize, room: usize) -> Result<usize> {
    match values.checked_div(inputs) {
        Some(count) if count * inputs == values => {
            (count <= room).then_some(count).ok_or(Error::BufferTooShort)
        }
        _ => Err(Error::Length),
    }
}
