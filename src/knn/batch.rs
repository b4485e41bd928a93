//! Many queries in one call.

use super::query::{Finder, Scan};
use super::{Element, Model, Poll, Vote};
use crate::{Batch, Error, Result};

impl<T: Element> Model<'_, T> {
    /// Queries each of `samples`, which come one after another. Each gets one of `votes`, and
    /// `classes` of `counts`. A refused sample gets [`Vote::INVALID`], and counts of 0.
    ///
    /// # Errors
    /// [`Error::InvalidObject`], [`Error::InvalidK`], [`Error::BufferTooShort`], or [`Error::Length`]
    /// unless there is one sample for each vote.
    pub fn query_batch(
        &self,
        samples: &[T],
        scratch: &mut [u32],
        votes: &mut [Vote],
        counts: &mut [u32],
    ) -> Result<Batch> {
        self.query_batch_with(&Scan, samples, scratch, votes, counts)
    }

    pub(crate) fn query_batch_with(
        &self,
        finder: &impl Finder<T>,
        samples: &[T],
        scratch: &mut [u32],
        votes: &mut [Vote],
        counts: &mut [u32],
    ) -> Result<Batch> {
        self.check_query(scratch)?;
        if votes.len().checked_mul(self.features) != Some(samples.len()) {
            return Err(Error::Length);
        }
        let (mut outputs, mut samples) = (Outputs::new(votes, counts, self.classes)?, samples);
        while let Some((sample, rest)) = samples.split_at_checked(self.features) {
            outputs.push(self.poll(finder, sample, scratch).ok().map(|poll| (poll.vote(), poll.counts())));
            samples = rest;
        }
        Ok(outputs.batch)
    }

    /// Classifies the model's own rows, each by all the others: one row for each of `votes`, from
    /// `first_row` on. The outputs are those of [`Model::query_batch`].
    ///
    /// # Errors
    /// As for [`Model::query_batch`]; K must be below the number of rows.
    pub fn leave_one_out(
        &self,
        first_row: usize,
        scratch: &mut [u32],
        votes: &mut [Vote],
        counts: &mut [u32],
    ) -> Result<Batch> {
        self.leave_one_out_with(&Scan, first_row, scratch, votes, counts)
    }

    pub(super) fn leave_one_out_with(
        &self,
        finder: &impl Finder<T>,
        first_row: usize,
        scratch: &mut [u32],
        votes: &mut [Vote],
        counts: &mut [u32],
    ) -> Result<Batch> {
        self.check_query(scratch)?;
        if self.k == self.labels.len() {
            return Err(Error::InvalidK);
        }
        let end = first_row.checked_add(votes.len()).filter(|&end| end <= self.labels.len());
        let (end, mut outputs) = (end.ok_or(Error::Length)?, Outputs::new(votes, counts, self.classes)?);
        for row in first_row..end {
            let mut search = self.begin_without(row, scratch)?;
            finder.find(self, &mut search);
            outputs.push(Poll::<T>::count(search.nearest).ok().map(|poll| (poll.vote(), poll.counts())));
        }
        Ok(outputs.batch)
    }
}

/// A batch's results so far.
struct Outputs<'o> {
    votes: &'o mut [Vote],
    counts: &'o mut [u32],
    classes: usize,
    done: usize,
    batch: Batch,
}

impl<'o> Outputs<'o> {
    #[inline(always)]
    fn new(votes: &'o mut [Vote], counts: &'o mut [u32], classes: usize) -> Result<Self> {
        if counts.len() < votes.len().saturating_mul(classes) {
            return Err(Error::BufferTooShort);
        }
        Ok(Self { votes, counts, classes, done: 0, batch: Batch::COMPLETE })
    }

    /// Takes the next sample's vote and counts, or its refusal.
    #[inline(never)]
    fn push(&mut self, result: Option<(Vote, &[u32])>) {
        let (vote, counts) = result.unwrap_or_else(|| {
            self.batch.refuse(self.done);
            (Vote::INVALID, &[])
        });
        if let Some(place) = self.votes.get_mut(self.done) {
            *place = vote;
        }
        let places = self.counts.get_mut(self.done * self.classes..).unwrap_or_default();
        for (class, place) in places.iter_mut().take(self.classes).enumerate() {
            *place = counts.get(class).map_or(0, |&count| count);
        }
        self.done += 1;
    }
}
