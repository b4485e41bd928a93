//! The exact source: the caller's scores, sorted by class in the caller's scratch memory.

use super::curve::{Classes, Curve, Source};
use crate::cutoff::wide_key;
use crate::kernel::{codes, histogram};
use crate::{Batch, Direction, Error, Result, Truth};

const SIGN: u64 = 1 << 63;

/// No finite score has this key, and it sorts after them all.
const PAST_END: u64 = u64::MAX;

/// An integer that is smaller for a more positive score; `None` unless the score is finite.
#[inline(always)]
pub(super) fn key_of(score: f64, direction: Direction) -> Option<u64> {
    score.is_finite().then(|| wide_key(score) as u64 ^ flip(direction))
}

/// The reverse of [`key_of`].
pub(super) fn score_of(key: u64, direction: Direction) -> f64 {
    // `wide_key` is its own inverse.
    f64::from_bits(wide_key(f64::from_bits(key ^ flip(direction))) as u64)
}

#[inline(always)]
fn flip(direction: Direction) -> u64 {
    if direction == Direction::HigherIsPositive { !SIGN } else { SIGN }
}

/// The keys of each class, in rising order.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(crate) struct Sorted<'a> {
    pub positives: &'a [u64],
    pub negatives: &'a [u64],
}

impl<'a> Sorted<'a> {
    /// Sorts each sample's key and truth into `scratch`, which has room for just that many: the
    /// positives at its start, and the negatives at its end.
    #[inline(always)]
    pub(super) fn new(
        samples: impl Iterator<Item = (Option<u64>, u8)>,
        scratch: &'a mut [u64],
    ) -> (Self, Batch) {
        let (mut positives_end, mut negatives_start) = (0, scratch.len());
        let mut batch = Batch::COMPLETE;
        for (position, sample) in samples.enumerate() {
            let (Some(key), truth @ 0..=1) = sample else {
                batch.refuse(position);
                continue;
            };
            // Both free ends get the key and one keeps it, so there is no branch to mispredict.
            for place in [positives_end, negatives_start.wrapping_sub(1)] {
                if let Some(place) = scratch.get_mut(place) {
                    *place = key;
                }
            }
            positives_end += usize::from(truth);
            negatives_start -= usize::from(1 - truth);
        }
        let (front, negatives) = scratch.split_at_mut_checked(negatives_start).unwrap_or_default();
        let positives = front.get_mut(..positives_end).unwrap_or_default();
        histogram::sort(positives);
        histogram::sort(negatives);
        (Self { positives, negatives }, batch)
    }

    pub(super) fn totals(&self) -> Classes {
        Classes { positives: self.positives.len() as u64, negatives: self.negatives.len() as u64 }
    }

    /// The samples that share the next key once `passed` are gone, and that key.
    #[inline(always)]
    pub(super) fn ties_after(&self, passed: Classes) -> Option<(Classes, u64)> {
        let positives = self.positives.get(passed.positives as usize..)?;
        let negatives = self.negatives.get(passed.negatives as usize..)?;
        let first = |keys: &[u64]| keys.first().copied().unwrap_or(PAST_END);
        let key = first(positives).min(first(negatives));
        // Which class comes next is unpredictable, while ties are rare or come in long runs.
        let run = |keys: &[u64]| match keys.get(1) {
            Some(&second) if second == key => keys.iter().take_while(|&&other| other == key).count() as u64,
            _ => u64::from(first(keys) == key),
        };
        (key != PAST_END).then(|| (Classes { positives: run(positives), negatives: run(negatives) }, key))
    }
}

impl<'a> Curve<'a> {
    /// The exact curve of `f32` or `f64` scores. It lives in `scratch`, which needs one element for
    /// each score. A score that is not finite is refused, and the curve is that of the rest.
    ///
    /// ```
    /// use dxkit::Direction::HigherIsPositive;
    /// use dxkit::Truth::{Negative, Positive};
    /// use dxkit::roc::Curve;
    ///
    /// let mut scratch = [0; 3];
    /// let truths = [Negative, Positive, Negative];
    /// let (curve, batch) = Curve::exact(&[1.5, 2.5, 2.5], &truths, HigherIsPositive, &mut scratch)?;
    /// batch.complete()?;
    /// assert_eq!(curve.auc()?.value, 0.75);
    /// # Ok::<(), dxkit::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Length`] if the lengths of `scores` and `truths` differ, or [`Error::BufferTooShort`].
    pub fn exact<S: Copy + Into<f64>>(
        scores: &[S],
        truths: &[Truth],
        direction: Direction,
        scratch: &'a mut [u64],
    ) -> Result<(Self, Batch)> {
        let (sorted, batch) = sort_scores(scores, codes(truths), direction, scratch)?;
        Ok((Self::of_sorted(sorted, direction), batch))
    }

    pub(crate) fn of_sorted(sorted: Sorted<'a>, direction: Direction) -> Self {
        Self { source: Source::Exact(sorted), direction }
    }
}

/// The work of [`Curve::exact`], for unchecked truths.
pub(crate) fn sort_scores<'a, S: Copy + Into<f64>>(
    scores: &[S],
    truths: &[u8],
    direction: Direction,
    scratch: &'a mut [u64],
) -> Result<(Sorted<'a>, Batch)> {
    if scores.len() != truths.len() {
        return Err(Error::Length);
    }
    let scratch = scratch.get_mut(..scores.len()).ok_or(Error::BufferTooShort)?;
    let samples = scores.iter().zip(truths).map(|(&score, &truth)| (key_of(score.into(), direction), truth));
    Ok(Sorted::new(samples, scratch))
}
