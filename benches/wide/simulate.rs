//! Simulated studies, splits and scalers.

use crate::Timer;
use crate::support::Random;
use dxkit::Rule;
use dxkit::simulate::*;
use dxkit::snapshot::{Load, Save};
use std::hint::black_box;

pub fn run(timer: &Timer) {
    studies(timer);
    splits(timer);
    scalers(timer);
}

fn studies(timer: &Timer) {
    let generator = &mut Generator::new(1);
    let values = Normal { mean: 0.0, sd: 0.5 };
    let population =
        Population { negatives: values, positives: Normal { mean: 1.0, ..values }, prevalence: 0.3 };
    let spectrum = Spectrum { values, limit: 0.5, noise_sd: 0.2 };
    timer.time("simulate/population-expected", 1, || black_box(population).expected(Rule::Above, 0.75));
    timer.time("simulate/spectrum-expected", 1, || black_box(spectrum).expected(Rule::Above, 0.75));
    for size in [10, 2048, 1_000_000] {
        timer.time(&format!("simulate/population-study/{size}"), size, || {
            population.study(generator, Rule::Above, 0.75, size as u64).unwrap()
        });
        timer.time(&format!("simulate/spectrum-study/{size}"), size, || {
            spectrum.study(generator, Rule::Above, 0.75, size as u64).unwrap()
        });
    }
}

fn splits(timer: &Timer) {
    let (generator, mut random) = (&mut Generator::new(2), Random::new(2));
    for rows in [1000, 1_000_000] {
        let mut subsets = vec![Subset::None; rows];
        timer.time(&format!("simulate/split/{rows}"), rows, || split(generator, 0.2, &mut subsets).unwrap());
        for classes in [2, 10, 256] {
            let labels: Vec<_> = (0..rows).map(|_| random.below(classes) as u8).collect();
            timer.time(&format!("simulate/split-stratified/{rows}/{classes}"), rows, || {
                split_stratified(generator, 0.2, &labels, &mut subsets).unwrap()
            });
        }
    }
}

fn scalers(timer: &Timer) {
    let mut random = Random::new(3);
    let values: Vec<_> = (0..1_200_000).map(|_| random.normal()).collect();
    let narrow: Vec<_> = values.iter().map(|&value| value as f32).collect();
    for features in [1, 2, 30, 200] {
        let mut scaler = Scaler::new(0, vec![Moments::EMPTY; features]);
        let case = |name: &str| format!("simulate/scaler-{name}/{features}");
        timer.time(&case("f64"), values.len(), || scaler.record_batch(&values).unwrap());
        timer.time(&case("f32"), narrow.len(), || scaler.record_batch(&narrow).unwrap());
        let (other, mut bytes) = (scaler.clone(), vec![0; scaler.snapshot_len()]);
        timer.time(&case("merge"), features, || scaler.merge(&other).unwrap());
        timer.time(&case("save-load"), features, || {
            other.save(&mut bytes).and_then(|_| scaler.load(&bytes)).unwrap()
        });
    }
}
