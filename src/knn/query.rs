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
pub(crate) struct Search<'a, 's, T> {
    /// The scaled sample.
    pub query: &'s [T],
    pub nearest: Nearest<'a, 's>,
}

impl<T: Element> Sink<T> for Search<'_, '_, T> {
    #[inline(always)]
    fn accept(&mut self, number: usize, row: &[T], distance: u32) -> u32 {
        self.nearest.offer(number as u32, T::settle(distance, row, self.query))
    }
}

/// A way to offer a search every row that could be within its limit.
pub(crate) trait Finder<T: Element> {
    fn find(&self, model: &Model<'_, T>, search: &mut Search<'_, '_, T>);
}

/// Tries every row.
pub(super) struct Scan;

impl<T: Element> Finder<T> for Scan {
    #[inline(always)]
    fn find(&self, model: &Model<'_, T>, search: &mut Search<'_, '_, T>) {
        model.scan(search);
    }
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
        self.query_with(&Scan, sample, scratch)
    }

    #[inline(always)]
    pub(crate) fn query_with<'s>(
        &self,
        finder: &impl Finder<T>,
        sample: &[T],
        scratch: &'s mut [u32],
    ) -> Result<Poll<'s, T>> {
        self.check_query(scratch)?;
        self.poll(finder, sample, scratch)
    }

    /// A query on a model that has passed `check_query`.
    #[inline(always)]
    pub(super) fn poll<'s>(
        &self,
        finder: &impl Finder<T>,
        sample: &[T],
        scratch: &'s mut [u32],
    ) -> Result<Poll<'s, T>> {
        let mut search = self.begin(sample, scratch)?;
        finder.find(self, &mut search);
        Poll::count(search.nearest)
    }

    /// The checks that are the same for every sample.
    #[inline(never)]
    pub(super) fn check_query(&self, scratch: &[u32]) -> Result<()> {
        self.check_shape().map_err(|_| Error::InvalidObject)?;
        if self.k.wrapping_sub(1) >= self.labels.len() {
            Err(Error::InvalidK)
        } else if scratch.len() < self.scratch_len() {
            Err(Error::BufferTooShort)
        } else {
            Ok(())
        }
    }

    /// Starts a search for `sample`.
    #[inline(never)]
    fn begin<'s>(&self, sample: &[T], scratch: &'s mut [u32]) -> Result<Search<'a, 's, T>> {
        let (query, rest) = scratch.split_at_mut_checked(self.features).ok_or(Error::BufferTooShort)?;
        let query = bytemuck::try_cast_slice_mut(query).ok().and_then(|all| all.get_mut(..self.features));
        let query = query.ok_or(Error::BufferTooShort)?;
        self.write_row(sample, query)?;
        Ok(Search { query, nearest: self.nearest(rest)? })
    }

    /// Starts a search for one of the model's own rows, which does not vote.
    #[inline(always)]
    pub(super) fn begin_without<'s>(&self, number: usize, scratch: &'s mut [u32]) -> Result<Search<'a, 's, T>>
    where
        'a: 's,
    {
        let nearest = Nearest { left_out: number as u32, ..self.nearest(scratch)? };
        Ok(Search { query: self.row(number).ok_or(Error::Length)?, nearest })
    }

    #[inline(always)]
    fn nearest<'s>(&self, scratch: &'s mut [u32]) -> Result<Nearest<'a, 's>> {
        let (spilled, rest) = scratch.split_at_mut_checked(self.classes).ok_or(Error::BufferTooShort)?;
        Ok(Nearest::new(
            rest.as_chunks_mut().0.get_mut(..self.k).ok_or(Error::BufferTooShort)?,
            spilled,
            self.labels,
        ))
    }

    #[inline(never)]
    pub(super) fn scan(&self, search: &mut Search<'_, '_, T>) {
        T::scan(self.rows, search.query, search);
    }
}
