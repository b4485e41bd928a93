//! Intervals and distributions, over counts, shapes and tails.

use crate::Timer;
use dxkit::stats::*;
use std::hint::black_box;

pub fn run(timer: &Timer) {
    for trials in [10, 100, 1_000, 2_000, 10_000, 1_000_000, 1_000_000_000_000, u64::MAX] {
        for (share, successes) in [("one", 1), ("tenth", trials / 10), ("half", trials / 2)] {
            let counts = Proportion::new(successes, trials).unwrap();
            for level in [1e-6, 0.95, 1.0 - 1e-12] {
                let case = format!("stats/exact/{trials:.0e}/{share}/{level}");
                let level = Level::new(level).unwrap();
                timer.time(&case, 1, || black_box(counts).interval(level, Interval::Exact).unwrap());
            }
        }
    }
    let counts = Proportion::new(72, 83).unwrap();
    timer.time("stats/wilson", 1, || black_box(counts).wilson(black_box(Level::default())).unwrap());

    for p in [0.4, 0.025, 1e-300] {
        let x = normal_quantile(p).unwrap();
        timer.time(&format!("stats/normal-quantile/{p:e}"), 1, || normal_quantile(black_box(p)));
        timer.time(&format!("stats/normal-cdf/{p:e}"), 1, || normal_cdf(black_box(x)));
        for df in [0.02, 1.0, 30.0, 998.0, 1e3, 1e12] {
            let x = chi_square_inverse_sf(df, p).unwrap();
            let case = format!("{df:e}/{p:e}");
            timer.time(&format!("stats/chi-square-quantile/{case}"), 1, || {
                chi_square_inverse_sf(df, black_box(p))
            });
            timer.time(&format!("stats/chi-square-sf/{case}"), 1, || chi_square_sf(df, black_box(x)));
        }
    }
}
