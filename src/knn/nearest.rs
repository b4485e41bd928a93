//! The K nearest rows so far, and the rows that tie with the farthest of them.

/// A row's number, then its distance. It is ordered by distance first.
pub(super) type Entry = [u32; 2];

const VACANT: Entry = [u32::MAX; 2];

#[inline(always)]
fn rank([row, distance]: Entry) -> u64 {
    u64::from(distance) << 32 | u64::from(row)
}

/// What this holds in the end does not depend on the order in which rows are offered.
pub(super) struct Nearest<'a, 's> {
    /// A binary heap with the farthest row on top.
    pub heap: &'s mut [Entry],
    /// By class, the rows at `spill_distance` that the heap has no room for.
    pub spilled: &'s mut [u32],
    pub spill_distance: u32,
    pub labels: &'a [u8],
}

impl<'a, 's> Nearest<'a, 's> {
    #[inline(always)]
    pub fn new(heap: &'s mut [Entry], spilled: &'s mut [u32], labels: &'a [u8]) -> Self {
        heap.fill(VACANT);
        spilled.fill(0);
        Self { heap, spilled, spill_distance: u32::MAX, labels }
    }

    /// The K-th distance so far.
    #[inline(always)]
    pub fn limit(&self) -> u32 {
        self.heap.first().map_or(0, |&[_, distance]| distance)
    }

    #[inline(always)]
    pub fn offer(&mut self, mut entry: Entry) {
        let Some(&farthest) = self.heap.first() else { return };
        if rank(entry) < rank(farthest) {
            replace_top(self.heap, entry);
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
    }

    #[inline(always)]
    pub fn forget_spills_unless_at(&mut self, distance: u32) {
        if self.spill_distance != distance {
            self.spill_distance = distance;
            self.spilled.fill(0);
        }
    }
}

/// Drops the top of `heap`, and adds `entry`.
#[inline(always)]
fn replace_top(heap: &mut [Entry], entry: Entry) {
    let mut place = 0;
    loop {
        let mut child = 2 * place + 1;
        let Some(&(mut larger)) = heap.get(child) else { break };
        if let Some(&right) = heap.get(child + 1)
            && rank(right) > rank(larger)
        {
            (larger, child) = (right, child + 1);
        }
        if rank(larger) <= rank(entry) {
            break;
        }
        if let Some(hole) = heap.get_mut(place) {
            *hole = larger;
        }
        place = child;
    }
    if let Some(hole) = heap.get_mut(place) {
        *hole = entry;
    }
}

/// Sorts a heap, nearest first.
#[inline(never)]
pub(super) fn sort(mut heap: &mut [Entry]) {
    while let Some((last, rest)) = heap.split_last_mut()
        && let Some(&farthest) = rest.first()
    {
        replace_top(rest, core::mem::replace(last, farthest));
        heap = rest;
    }
}
