//! Many queries in one call.

use super::query::Subject;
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
        self.check_query(scratch)?;
        if votes.len().checked_mul(self.features) != Some(samples.len()) {
            return Err(Error::Length);
        }
        self.run(samples.chunks(self.features.max(1)).map(Subject::Sample), scratch, votes, counts)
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
        self.check_query(scratch)?;
        if self.k == self.labels.len() {
            return Err(Error::InvalidK);
        }
        let end = first_row.checked_add(votes.len()).filter(|&end| end <= self.labels.len());
        self.run((first_row..end.ok_or(Error::Length)?).map(Subject::Row), scratch, votes, counts)
    }

    fn run<'x>(
        &self,
        subjects: impl Iterator<Item = Subject<'x, T>>,
        scratch: &mut [u32],
        votes: &mut [Vote],
        counts: &mut [u32],
    ) -> Result<Batch> {
        if counts.len() < votes.len().saturating_mul(self.classes) {
            return Err(Error::BufferTooShort);
        }
        let mut batch = Batch::COMPLETE;
        let outputs = votes.iter_mut().zip(counts.chunks_mut(self.classes.max(1)));
        for (position, (subject, (vote, counts))) in subjects.zip(outputs).enumerate() {
            let poll = self.begin(subject, scratch).and_then(|mut search| {
                self.scan(&mut search);
                Poll::<T>::count(search.nearest)
            });
            if let Ok(poll) = poll {
                *vote = poll.vote();
                counts.iter_mut().zip(poll.counts()).for_each(|(place, &count)| *place = count);
            } else {
                *vote = Vote::INVALID;
                counts.fill(0);
                batch.refuse(position);
            }
        }
        Ok(batch)
    }
}
