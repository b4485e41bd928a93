//! A query's walk through an index.

use super::geometry::Geometry;
use super::{Entry, Parts};
use crate::kernel::distance::{Keys, Sink, keys_within};
use crate::knn::Element;
use crate::knn::query::Search;

/// The entries that the walk takes on one side before it turns to the other.
const STRIDE: usize = 16;

pub(super) struct Work {
    /// Rows whose keys were compared.
    pub visited: usize,
    /// Rows whose distance was computed.
    pub measured: usize,
}

impl Parts<'_> {
    /// Whether a sweep is likely to be faster than a scan on this target. Either gives the same answer.
    #[inline(always)]
    pub(super) fn beats_scan<T: Element>(&self) -> bool {
        let &[.., visited, measured] = self.header;
        T::costs(self.features.len()).favour_index(self.entries.len(), visited, measured)
    }

    #[inline(never)]
    pub(super) fn sweep<T: Element>(&self, rows: &[T], search: &mut Search<'_, '_, T>) -> Work {
        let &[.., scale, shift, factor, slack, _, _] = self.header;
        let geometry = Geometry { scale: f32::from_bits(scale), shift, factor, slack };
        let query = search.query;
        let mut walk = Walk::new(self.entries, geometry.keys(self.features, query));
        let (mut limit, mut measured) = (u32::MAX, 0);
        while let Some(&[number, ..]) = walk.next()
            && let Some(onwards) = rows.get((number as usize).wrapping_mul(query.len())..)
            && let Some(row) = onwards.get(..query.len())
        {
            measured += 1;
            let distance = T::distance_within(row, query, limit);
            if distance <= limit {
                limit = search.accept(number as usize, row, distance);
                walk.bound = geometry.bound::<T>(limit);
            }
        }
        Work { visited: walk.above - walk.below, measured }
    }
}

/// Goes outwards from the query's first key, on each side in turn.
struct Walk<'a> {
    stride: core::slice::Iter<'a, Entry>,
    keys: Keys,
    /// No row of interest has keys farther than this from the query's.
    bound: u32,
    entries: &'a [Entry],
    /// The entries from `below` up to `above` have been in a stride.
    below: usize,
    above: usize,
    went_up: bool,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    fn new(entries: &'a [Entry], keys: Keys) -> Self {
        let start = first_stride(entries, keys[0]);
        Self { stride: [].iter(), keys, bound: u32::MAX, entries, below: start, above: start, went_up: false }
    }

    /// The next entry that is within the bound.
    #[inline(never)]
    fn next(&mut self) -> Option<&'a Entry> {
        let (keys, bound, mut stride) = (self.keys, self.bound, self.stride.clone());
        loop {
            if let Some(entry) = stride.find(|[_, row_keys @ ..]| keys_within(row_keys, &keys, bound)) {
                self.stride = stride;
                return Some(entry);
            }
            stride = self.turn()?.iter();
        }
    }

    /// The next stride, unless the first key alone rules out both sides.
    #[inline(always)]
    fn turn(&mut self) -> Option<&'a [Entry]> {
        let is_near = |at: usize| {
            self.entries.get(at).is_some_and(|entry| {
                let gap = (entry[1] >> 16).wrapping_sub(self.keys[0] >> 16);
                gap.wrapping_mul(gap) <= self.bound
            })
        };
        let (up_is_open, down_is_open) = (is_near(self.above), is_near(self.below.wrapping_sub(1)));
        let (start, end);
        if up_is_open && !(self.went_up && down_is_open) {
            (start, end) = (self.above, self.entries.len().min(self.above + STRIDE));
            (self.above, self.went_up) = (end, true);
        } else if down_is_open {
            (start, end) = (self.below.saturating_sub(STRIDE), self.below);
            (self.below, self.went_up) = (start, false);
        } else {
            return None;
        }
        self.entries.get(start..end)
    }
}

/// Where a stride starts that is centred on `key`.
#[inline(never)]
fn first_stride(entries: &[Entry], key: u32) -> usize {
    entries.partition_point(|entry| entry[1] < key).saturating_sub(STRIDE / 2)
}
