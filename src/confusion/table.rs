//! The 2x2 table as an accumulator.

use crate::kernel::codes;
use crate::{Batch, Call, Cutoff, Error, Result, Score, Truth};

/// A 2x2 table's counts by name, with the results that are neither positive nor negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Counts {
    /// Have the condition, called positive.
    pub true_positives: u64,
    /// Do not have the condition, called positive.
    pub false_positives: u64,
    /// Have the condition, called negative.
    pub false_negatives: u64,
    /// Do not have the condition, called negative.
    pub true_negatives: u64,
    /// Have the condition, called equivocal.
    pub equivocal_positives: u64,
    /// Do not have the condition, called equivocal.
    pub equivocal_negatives: u64,
    /// Have the condition, and the test gave no result.
    pub invalid_positives: u64,
    /// Do not have the condition, and the test gave no result.
    pub invalid_negatives: u64,
}

/// A streaming 2x2 table. The fields are private. A zeroed table is empty, with tag 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Confusion {
    // Indexed by `call | truth`.
    pub(crate) cells: [u64; 8],
    pub(crate) refused: u64,
    pub(crate) tag: u32,
}

impl Confusion {
    /// An empty table. The tag names your assay, model and cut-off; only equal tags merge.
    pub const fn new(tag: u32) -> Self {
        Self { cells: [0; 8], refused: 0, tag }
    }

    /// A table that already holds `counts`.
    pub const fn from_counts(tag: u32, counts: &Counts) -> Self {
        let cells = [
            counts.invalid_negatives,
            counts.invalid_positives,
            counts.true_negatives,
            counts.false_negatives,
            counts.false_positives,
            counts.true_positives,
            counts.equivocal_negatives,
            counts.equivocal_positives,
        ];
        Self { cells, refused: 0, tag }
    }

    /// The counts so far.
    pub const fn counts(&self) -> Counts {
        Counts {
            true_positives: self.count(Call::Positive, Truth::Positive),
            false_positives: self.count(Call::Positive, Truth::Negative),
            false_negatives: self.count(Call::Negative, Truth::Positive),
            true_negatives: self.count(Call::Negative, Truth::Negative),
            equivocal_positives: self.count(Call::Equivocal, Truth::Positive),
            equivocal_negatives: self.count(Call::Equivocal, Truth::Negative),
            invalid_positives: self.count(Call::Invalid, Truth::Positive),
            invalid_negatives: self.count(Call::Invalid, Truth::Negative),
        }
    }

    const fn count(&self, call: Call, truth: Truth) -> u64 {
        self.cells[call as usize | truth as usize]
    }

    /// The tag that the table was made with.
    pub const fn tag(&self) -> u32 {
        self.tag
    }

    /// How many samples were refused. It stops at `u64::MAX`.
    pub const fn refused(&self) -> u64 {
        self.refused
    }

    /// Empties the table, and keeps its tag.
    pub const fn reset(&mut self) {
        *self = Self::new(self.tag);
    }

    /// Counts one call.
    ///
    /// # Errors
    /// [`Error::CounterFull`].
    #[inline]
    pub fn record(&mut self, call: Call, truth: Truth) -> Result<()> {
        self.record_codes(call as u8, truth as u8)
    }

    /// Calls a score, and counts the call.
    ///
    /// # Errors
    /// [`Error::NotFinite`], [`Error::WrongScoreType`] or [`Error::CounterFull`].
    #[inline]
    pub fn record_score<S: Score>(&mut self, cutoff: &Cutoff, score: S, truth: Truth) -> Result<()> {
        self.record_score_code(cutoff, score, truth as u8)
    }

    /// Counts each call.
    ///
    /// # Errors
    /// [`Error::Length`] if the lengths differ.
    pub fn record_batch(&mut self, calls: &[Call], truths: &[Truth]) -> Result<Batch> {
        self.record_batch_codes(codes(calls), codes(truths))
    }

    /// Calls each score, and counts the call. A score that is not finite is refused.
    ///
    /// # Errors
    /// [`Error::Length`] if the lengths differ, or [`Error::WrongScoreType`].
    pub fn record_score_batch<S: Score>(
        &mut self,
        cutoff: &Cutoff,
        scores: &[S],
        truths: &[Truth],
    ) -> Result<Batch> {
        self.record_score_batch_codes(cutoff, scores, codes(truths))
    }

    /// Adds the counts of `other`.
    ///
    /// # Errors
    /// [`Error::Incompatible`] if the tags differ, or [`Error::CounterFull`].
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        if self.tag != other.tag {
            return Err(Error::Incompatible);
        }
        let mut cells = self.cells;
        for (cell, &count) in cells.iter_mut().zip(&other.cells) {
            *cell = cell.checked_add(count).ok_or(Error::CounterFull)?;
        }
        self.cells = cells;
        self.refused = self.refused.saturating_add(other.refused);
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn record_codes(&mut self, call: u8, truth: u8) -> Result<()> {
        if (call & !6) | (truth & !1) != 0 {
            return Err(self.refuse(Error::InvalidChoice));
        }
        let cell = &mut self.cells[usize::from((call | truth) & 7)];
        match cell.checked_add(1) {
            Some(count) => *cell = count,
            None => return Err(self.refuse(Error::CounterFull)),
        }
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn record_score_code<S: Score>(&mut self, cutoff: &Cutoff, score: S, truth: u8) -> Result<()> {
        cutoff.check::<S>()?;
        let call = cutoff.call_checked(score).map_err(|error| self.refuse(error))?;
        self.record_codes(call as u8, truth)
    }

    pub(crate) fn record_batch_codes(&mut self, calls: &[u8], truths: &[u8]) -> Result<Batch> {
        if calls.len() != truths.len() {
            return Err(Error::Length);
        }
        let mut batch = Batch::COMPLETE;
        for (position, (&call, &truth)) in calls.iter().zip(truths).enumerate() {
            if self.record_codes(call, truth).is_err() {
                batch.refuse(position);
            }
        }
        Ok(batch)
    }

    pub(crate) fn record_score_batch_codes<S: Score>(
        &mut self,
        cutoff: &Cutoff,
        scores: &[S],
        truths: &[u8],
    ) -> Result<Batch> {
        cutoff.check::<S>()?;
        if scores.len() != truths.len() {
            return Err(Error::Length);
        }
        let mut batch = Batch::COMPLETE;
        for (position, (&score, &truth)) in scores.iter().zip(truths).enumerate() {
            if self.record_score_code(cutoff, score, truth).is_err() {
                batch.refuse(position);
            }
        }
        Ok(batch)
    }

    #[cold]
    fn refuse(&mut self, error: Error) -> Error {
        self.refused = self.refused.saturating_add(1);
        error
    }
}
