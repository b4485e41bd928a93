//! Known distances and votes through both types of model.

use super::expect;
use crate::Result;
use crate::knn::{Element, Model, scratch_len};
use core::hint::black_box;

/// Enough to take every branch of the kernels: a block of 8, of 4 and of 2, and one more.
const FEATURES: usize = 15;
const ROWS: usize = 6;
const K: usize = 3;

/// Runs the self-test.
///
/// # Errors
/// [`Error::SelfTest`](crate::Error::SelfTest).
pub fn run() -> Result<()> {
    check(f32::from, |distance| (distance as f32).to_bits())?;
    check(i16::from, |distance| distance)
}

/// Row `r` has `STEPS[r] * j` as its `j`-th value, from 1, and the sample has `j`. So the squared
/// distance is `(STEPS[r] - 1)^2` times 1240, the sum of the first 15 squares.
#[inline(always)]
fn check<T: Element>(value: impl Fn(i8) -> T, bits: impl Fn(u32) -> u32) -> Result<()> {
    const STEPS: [i8; ROWS + 1] = [8, -2, 2, 4, -1, -7, 1];
    let mut values = [[T::zeroed(); FEATURES]; ROWS + 1];
    for (row, step) in values.iter_mut().zip(black_box(&STEPS)) {
        row.iter_mut().zip(1..).for_each(|(place, j)| *place = value(step.wrapping_mul(j)));
    }
    let [rows @ .., sample] = &values;
    let model =
        Model { rows: rows.as_flattened(), labels: &[0, 1, 0, 1, 1, 0], ..Model::empty(FEATURES, 2, K) };
    let mut scratch = [0; scratch_len(FEATURES, 2, K)];
    let poll = black_box(&model).query(sample, &mut scratch).map_err(|_| crate::Error::SelfTest)?;
    // Rows 1 and 3 tie for third place, so both vote.
    expect(poll.counts() == [1, 3] && poll.vote().label == 1)?;
    expect(poll.sorted() == Ok(&[[2, bits(1240)], [4, bits(4 * 1240)], [1, bits(9 * 1240)]]))
}
