//! Times calibration.

use crate::Timer;
use crate::support::Random;
use dxkit::Truth;
use dxkit::calibration::{Calibration, RiskScale, words};

pub fn run(timer: &Timer) {
    let mut random = Random::new(1);
    for samples in [10, 200_000] {
        let risks: Vec<_> = (0..samples).map(|_| random.unit() as f32).collect();
        let truths: Vec<_> = risks.iter().map(|&risk| Truth::from(random.unit() < risk.into())).collect();
        for bins in [10, 10_000] {
            let mut sums = Calibration::with_storage(0, bins, vec![0; words(bins)]).unwrap();
            for scale in [RiskScale::Probability, RiskScale::Logit] {
                let case = format!("calibration/batch/{scale:?}/{samples}/{bins}-bins");
                timer.time(&case, samples, || sums.record_batch(scale, &risks, &truths));
            }
            timer.time(&format!("calibration/summary/{samples}/{bins}-bins"), bins, || sums.summary());
        }
    }
}
