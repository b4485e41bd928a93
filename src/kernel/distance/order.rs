//! The order in which a host scans rows.

use core::ops::Range;

/// All rows, as stretches in a scattered order. In their own order, sorted rows could each be nearer
/// than the last, and all go to the sink. Each stretch starts at a multiple of 4.
pub(super) fn stretches(rows: usize) -> impl Iterator<Item = Range<usize>> {
    let count = (rows / 256).next_power_of_two().min(64);
    let length = rows.div_ceil(count).next_multiple_of(4);
    // An odd step visits each of a power of two once. This one is near the golden section.
    let step = (count * 5 / 8) | 1;
    (1..=count)
        .map(move |turn| (turn * step) & (count - 1))
        .map(move |at| rows.min(at * length)..rows.min((at + 1) * length))
}
