//! The K nearest rows so far, and the rows that tie with the farthest of them.

use super::heap::{rank, sift_down};

/// A row's number, then its distance.
pub(crate) type Entry = [u32; 2];

const VACANT: Entry = [u32::MAX; 2];

/// What this holds in the end does not depend on the order in which rows are offered.
pub(crate) struct Nearest<'a, 's> {
    /// A binary heap with the farthest row on top.
    pub heap: &'s mut [Entry],
    /// By class, the rows at `spill_distance` that the heap has no room for.
    pub spilled: &'s mut [u32],
    pub spill_distance: u32,
    pub labels: &'a [u8],
    /// The row that must not vote, or `u32::MAX`.
    pub left_out: u32,
}

impl<'a, 's> Nearest<'a, 's> {
    #[inline(always)]
    pub fn new(heap: &'s mut [Entry], spilled: &'s mut [u32], labels: &'a [u8]) -> Self {
        heap.fill(VACANT);
        spilled.fill(0);
        Self { heap, spilled, spill_distance: u32::MAX, labels, left_out: u32::MAX }
    }

    /// The K-th distance so far.
    #[inline(always)]
    pub fn limit(&self) -> u32 {
        self.heap.first().map_or(0, |&[_, distance]| distance)
    }

    /// Takes a row at any distance, and returns the new limit.
    #[inline(never)]
    pub fn offer(&mut self, row: u32, distance: u32) -> u32 {
        let Some(&farthest) = self.heap.first().filter(|_| row != self.left_out) else { return self.limit() };
        let mut entry = [row, distance];
        if rank(&entry) < rank(&farthest) {
            sift_down(self.heap, 0, entry);
            entry = farthest;
        }
        let [row, distance] = entry;
        if distance == self.limit()
            && let Some(&label) = self.labels.get(row as usize)
        {
            self.forget_spills_unless_at(distance);
            if let Some(count) = self.spilled.get_mut(usize::from(label)) {
                *count += 1;
            }
        }
        self.limit()
    }

    #[inline(always)]
    pub fn forget_spills_unless_at(&mut self, distance: u32) {
        if self.spill_distance != distance {
            self.spill_distance = distance;
            self.spilled.fill(0);
        }
    }
}
