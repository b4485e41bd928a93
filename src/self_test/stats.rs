//! Known answers for `stats`, from scipy.

use super::expect_close;
use crate::Result;
use crate::stats::{Interval, Level, Proportion, chi_square_sf, normal_quantile};
use core::hint::black_box;

/// Checks both intervals, both methods for the beta function, and two far tails.
///
/// # Errors
/// [`SelfTest`](crate::Error::SelfTest).
pub fn run() -> Result<()> {
    let actual = [
        lower_limit(72, 83, Interval::Wilson),
        lower_limit(12, 13, Interval::Exact),
        lower_limit(1000, 4000, Interval::Exact),
        chi_square_sf(1.0, black_box(32.86)).unwrap_or(0.0),
        normal_quantile(black_box(1e-30)).unwrap_or(0.0),
    ];
    const EXPECTED: [f64; 5] = [
        0.7780725361545822,
        0.6397025647321225,
        0.2366425218733014,
        9.904028918014594e-9,
        -11.464024688443613,
    ];
    actual.iter().zip(&EXPECTED).try_for_each(|(&actual, &expected)| expect_close(actual, expected, 1e-12))
}

#[inline(never)]
fn lower_limit(successes: u64, trials: u64, interval: Interval) -> f64 {
    let counts = Proportion::new(black_box(successes), trials);
    counts
        .and_then(|counts| counts.interval(Level::default(), interval))
        .map_or(0.0, |estimate| estimate.lower)
}
