//! One sample against every row.

use super::nearest::Nearest;
use super::{Element, Model, Poll};
use crate::kernel::distance::Sink;
use crate::{Error, Result};

/// The words of scratch that any call on a model of this shape needs.
pub const fn scratch_len(features: usize, classes: usize, k: usize) -> usize {
    features.saturating_add(classes).saturating_add(k.saturating_mul(2))
}

/// A query under way.
pub(super) struct Search<'a, 's, T> {
    /// The scaled sample.
    pub query: &'s [T],
    pub nearest: Nearest<'a, 's>,
    /// The row that must not vote, or `usize::MAX`.
    pub left_out: usize,
}

impl<T: Element> Sink<T> for Search<'_, '_, T> {
    #[inline(always)]
    fn limit(&self) -> u32 {
        self.nearest.limit()
    }

    #[inline(never)]
    fn accept(&mut self, number: usize, row: &[T], distance: u32) {
        if number != self.left_out {
            self.nearest.offer([number as u32, T::settle(distance, row, self.query)]);
        }
    }
}

/// What a query is about.
#[derive(Clone, Copy)]
pub(super) enum Subject<'x, T> {
    Sample(&'x [T]),
    /// One of the model's own rows, which does not vote.
    Row(usize),
}

impl<'a, T: Element> Model<'a, T> {
    /// The words of scratch that any call on this model needs.
    pub const fn scratch_len(&self) -> usize {
        scratch_len(self.features, self.classes, self.k)
    }

    /// Checks and scales `sample`, and lets its nearest rows vote.
    ///
    /// # Errors
    /// [`Error::InvalidObject`], [`Error::InvalidK`], [`Error::BufferTooShort`] or [`Error::Length`];
    /// [`Error::NotFinite`] or [`Error::OutOfRange`] for a bad sample; [`Error::NumericRange`] if
    /// overflow or underflow could have changed the vote.
    #[inline(always)]
    pub fn query<'s>(&self, sample: &[T], scratch: &'s mut [u32]) -> Result<Poll<'s, T>> {
        self.check_query(scratch)?;
        let mut search = self.begin(Subject::Sample(sample), scratch)?;
        self.scan(&mut search);
        Poll::count(search.nearest)
    }

    /// The checks that are the same for every sample.
    #[inline(always)]
    pub(super) fn check_query(&self, scratch: &[u32]) -> Result<()> {
        self.check_shape().map_err(|_| Error::InvalidObject)?;
        self.check_k()?;
        if scratch.len() < self.scratch_len() { Err(Error::BufferTooShort) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn begin<'s>(
        &self,
        subject: Subject<'_, T>,
        scratch: &'s mut [u32],
    ) -> Result<Search<'a, 's, T>> {
        let short = Error::BufferTooShort;
        let (query, rest) = scratch.split_at_mut_checked(self.features).ok_or(short)?;
        let (spilled, rest) = rest.split_at_mut_checked(self.classes).ok_or(short)?;
        let heap = rest.as_chunks_mut().0.get_mut(..self.k).ok_or(short)?;
        let query = bytemuck::try_cast_slice_mut(query).ok().and_then(|all| all.get_mut(..self.features));
        let query = query.ok_or(short)?;
        let left_out = match subject {
            Subject::Sample(sample) => self.write_row(sample, query).map(|()| usize::MAX)?,
            Subject::Row(number) => {
                let row = self.row(number).ok_or(Error::Length)?;
                query.iter_mut().zip(row).for_each(|(place, &value)| *place = value);
                number
            }
        };
        Ok(Search { query, nearest: Nearest::new(heap, spilled, self.labels), left_out })
    }

    #[inline(never)]
    pub(super) fn scan(&self, search: &mut Search<'_, '_, T>) {
        T::scan(self.rows, search.query, search);
    }
}
