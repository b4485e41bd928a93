//! Known answers through each part, with the tuned kernels, for firmware to run at start-up.

pub mod calibration;
pub mod confusion;
pub mod fit;
pub mod float_mode;
pub mod knn;
pub mod logistic;
pub mod multiclass;
pub mod roc;
pub mod simulate;
pub mod stats;

use crate::{Error, Result};

/// Fails with `SelfTest` unless `holds`. Inputs must pass through `core::hint::black_box`, or the
/// compiler works the answer out at build time.
fn expect(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::SelfTest) }
}

/// Fails with `SelfTest` unless `actual` is within a relative `tolerance` of `expected`.
fn expect_close(actual: f64, expected: f64, tolerance: f64) -> Result<()> {
    expect((actual - expected).abs() <= tolerance * expected.abs())
}
