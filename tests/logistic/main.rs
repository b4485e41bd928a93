//! Logistic and softmax models, and what their tests share.

mod conversion;
mod reference;
mod scoring;
mod snapshot;
#[path = "../support/mod.rs"]
mod support;

use dxkit::inputs::{Interaction, Range, quantise};
use dxkit::logistic::*;
use dxkit::{Batch, Call, Cutoff, Error, Rule};
use support::tolerance::{PROBABILITY_F32, PROBABILITY_I16, SMALL_PROBABILITY_F32};
use support::{Random, Split, assert_close, expected, number, numbers};

fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

fn narrow(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn widen(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// What the coefficients mean, worked out directly.
fn exact_logit(coefficients: &Coefficients<'_>, class: usize, sample: &[f64]) -> f64 {
    let z = |input: usize| {
        (sample[input] - coefficients.means.get(input).unwrap_or(&0.0))
            / coefficients.scales.get(input).unwrap_or(&1.0)
    };
    let product = |term: &Interaction| term.factors().unwrap().iter().map(|&input| z(input.into())).product();
    let terms: Vec<f64> =
        (0..sample.len()).map(z).chain(coefficients.interactions.iter().map(product)).collect();
    let weights = &coefficients.weights[class * terms.len()..];
    coefficients.intercepts[class]
        + terms.iter().zip(weights).map(|(term, weight)| term * weight).sum::<f64>()
}

/// Random coefficients, some with products of up to seven inputs and without the products within them.
struct Drawn {
    numbers: [Vec<f64>; 5],
    interactions: Vec<Interaction>,
    ranges: Vec<Range>,
}

impl Drawn {
    fn new(random: &mut Random, classes: usize) -> Self {
        let inputs = 1 + random.below(40);
        let interactions: Vec<_> = (0..random.below(4))
            .map(|_| {
                let order = [2, 2, 3, 4, 7][random.below(5)];
                Interaction::new(&Vec::from_iter((0..order).map(|_| random.below(inputs.min(5)) as u16)))
                    .unwrap()
            })
            .collect();
        let scales: Vec<_> = (0..inputs).map(|_| (3.0 * random.normal()).exp()).collect();
        let means: Vec<_> = scales.iter().map(|scale| scale * 30.0 * random.normal()).collect();
        let mut around = |by: f64| -> Vec<f64> {
            means.iter().zip(&scales).map(|(mean, scale)| mean + scale * (by + random.unit() - 0.5)).collect()
        };
        let (low, centres, high) = (around(-1.0), around(0.0), around(1.0));
        let ranges =
            low.iter().zip(high).map(|(&min, max)| Range { min: min as f32, max: max as f32 }).collect();
        let mut normals = |count| (0..count).map(|_| 0.4 * random.normal()).collect();
        let numbers =
            [normals(classes), normals(classes * (inputs + interactions.len())), means, scales, centres];
        Self { numbers, interactions, ranges }
    }

    fn coefficients(&self) -> Coefficients<'_> {
        let [intercepts, weights, means, scales, centres] = &self.numbers;
        Coefficients {
            intercepts,
            weights,
            interactions: &self.interactions,
            means,
            scales,
            centres,
            ranges: &self.ranges,
        }
    }

    /// Half of the measurements are at an end of their range.
    fn sample(&self, random: &mut Random) -> Vec<f32> {
        let within = |range: &Range| range.min + (range.max - range.min) * (2.0 * random.unit() - 0.5) as f32;
        self.ranges
            .iter()
            .map(within)
            .zip(&self.ranges)
            .map(|(value, range)| value.clamp(range.min, range.max))
            .collect()
    }
}

#[test]
fn the_self_test_passes() {
    assert_eq!(dxkit::self_test::logistic::run(), Ok(()));
}
