//! The `f32` scan for many queries at once, one in each lane of a vector. Each row is read once for all.

use super::{Costs, Sink};
use crate::kernel::tally::vectorised;

/// The queries in one scan.
pub(crate) const LANES: usize = 16;

/// The most features, so that the queries fit the stack and the first-level cache.
pub(crate) const MOST_FEATURES: usize = 256;

type Lanes = [f32; LANES];

/// Rows whose sums are in flight together, to hide the latency of adding.
const TOGETHER: usize = 4;

pub(crate) fn costs(features: usize) -> Costs {
    Costs::host(features, 1 + features / 4)
}

/// As `Metric::scan` for each query and its sink. `columns` has one element for each feature.
pub(crate) fn scan(rows: &[f32], columns: &[Lanes], sinks: &mut [Option<impl Sink<f32>>; LANES]) {
    vectorised(
        #[inline(always)]
        || {
            let features = columns.len().max(1);
            let mut limits = sinks.each_ref().map(|sink| if sink.is_some() { f32::INFINITY } else { -1.0 });
            let (mut number, mut rows) = (0, rows);
            while let Some(first) = rows.get(..features) {
                // Past the end, the first row stands in.
                let row = |offset: usize| rows.get(offset * features..).and_then(|rest| rest.get(..features));
                let group =
                    [first, row(1).unwrap_or(first), row(2).unwrap_or(first), row(3).unwrap_or(first)];
                let sums = distances(group, columns);
                let mut is_any_within = false;
                for lane in 0..LANES {
                    is_any_within |=
                        least(least(sums[0][lane], sums[1][lane]), least(sums[2][lane], sums[3][lane]))
                            <= limits[lane];
                }
                if is_any_within {
                    for (offset, sums) in sums.iter().enumerate() {
                        if let Some(row) = row(offset) {
                            hand_over(number + offset, row, sums, &mut limits, sinks);
                        }
                    }
                }
                (number, rows) = (number + TOGETHER, rows.get(TOGETHER * features..).unwrap_or_default());
            }
        },
    );
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
fn hand_over(
    number: usize,
    row: &[f32],
    sums: &Lanes,
    limits: &mut Lanes,
    sinks: &mut [Option<impl Sink<f32>>; LANES],
) {
    let mut within = 0_u32;
    for lane in 0..LANES {
        within |= u32::from(sums[lane] <= limits[lane]) << lane;
    }
    while within != 0 {
        let lane = within.trailing_zeros() as usize % LANES;
        within &= within - 1;
        if let Some(sink) = &mut sinks[lane] {
            limits[lane] =
                f32::from_bits(sink.accept(number, row, sums[lane].to_bits()).min(f32::INFINITY.to_bits()));
        }
    }
}

#[inline(always)]
fn distances(rows: [&[f32]; TOGETHER], columns: &[Lanes]) -> [Lanes; TOGETHER] {
    let mut sums = [[0.0; LANES]; TOGETHER];
    let mut at = 0;
    macro_rules! add_block {
        ($($square:ident $offset:literal),+ => $block:expr) => {
            for (sum, row) in sums.iter_mut().zip(rows) {
                // SAFETY: each row is as long as `columns`, and the block ends within that.
                $(let $square = unsafe { squares(columns.get_unchecked(at + $offset), *row.get_unchecked(at + $offset)) };)+
                *sum = add(*sum, $block);
            }
        };
    }
    while at + 4 <= columns.len() {
        add_block!(a 0, b 1, c 2, d 3 => add(add(a, b), add(c, d)));
        at += 4;
    }
    match columns.len() - at {
        1 => add_block!(a 0 => a),
        2 => add_block!(a 0, b 1 => add(a, b)),
        3 => add_block!(a 0, b 1, c 2 => add(add(a, b), c)),
        _ => {}
    }
    sums
}

#[inline(always)]
fn squares(column: &Lanes, value: f32) -> Lanes {
    let mut squares = *column;
    for square in &mut squares {
        *square = super::scalar::square(*square, value);
    }
    squares
}

#[inline(always)]
fn add(mut a: Lanes, b: Lanes) -> Lanes {
    for lane in 0..LANES {
        a[lane] += b[lane];
    }
    a
}
