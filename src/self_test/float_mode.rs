//! The float mode that every result assumes.

use crate::{Error, Result};
use core::hint::black_box;

/// Checks that floats round to nearest, and that subnormal inputs and results are kept.
///
/// # Errors
/// [`Error::FloatMode`].
pub fn run() -> Result<()> {
    // One register sets the mode of both widths, so `f32` speaks for `f64`. Bits are compared,
    // because a comparison of floats would itself flush.
    let [one, three_quarter_ulp, smallest_normal, half_of_it] =
        black_box([1.0, 0.75 * f32::EPSILON, f32::MIN_POSITIVE, f32::MIN_POSITIVE / 2.0]);
    let results =
        [one + three_quarter_ulp, one + three_quarter_ulp * 0.5, smallest_normal * 0.5, half_of_it * 4.0];
    let expected = [1.0 + f32::EPSILON, 1.0, f32::MIN_POSITIVE / 2.0, f32::MIN_POSITIVE * 2.0];
    let are_equal =
        results.iter().zip(expected).all(|(result, expected)| result.to_bits() == expected.to_bits());
    if are_equal { Ok(()) } else { Err(Error::FloatMode) }
}
