//! Scoring, converting and storing logistic models.

use crate::Timer;
use crate::support::Random;
use dxkit::inputs::{Interaction, Range, quantise};
use dxkit::logistic::{Coefficients, Logistic, ProbabilityQ15};
use dxkit::snapshot::Save;

pub fn run(timer: &Timer) {
    for inputs in [2, 7, 30, 200] {
        let mut random = Random::new(inputs as u64);
        let mut normals = |count: usize| -> Vec<f64> { (0..count).map(|_| random.normal()).collect() };
        let all_rows: Vec<f32> = normals(100_000 * inputs).iter().map(|&value| value as f32).collect();
        let (centres, ranges) = (normals(inputs), vec![Range { min: -8.0, max: 8.0 }; inputs]);
        let pairs: Vec<_> = (1..inputs as u16).map(|input| Interaction::pair(input - 1, input)).collect();
        let weights = normals(3 * inputs);

        let plain = Coefficients::new(&[0.5], &weights[..inputs]);
        let checked = Coefficients { centres: &centres, ranges: &ranges, ..plain };
        let crossed = Coefficients { weights: &weights[..2 * inputs - 1], interactions: &pairs, ..checked };
        for (name, coefficients) in [("plain", plain), ("ranges", checked), ("interactions", crossed)] {
            float(timer, &format!("{name}-{inputs}"), &coefficients, &all_rows);
        }
        integer(timer, &checked, &all_rows);

        let mut storage = vec![0; 10 * inputs];
        let three = Coefficients { intercepts: &[0.0; 3], weights: &weights, ..checked };
        let (model, _) = three.to_softmax(&mut storage).unwrap();
        let mut scores = vec![0.0; 300_000];
        timer.time(&format!("logistic-softmax-one-{inputs}"), 1, || {
            model.probabilities(&all_rows[..inputs], &mut scores)
        });
        timer.time(&format!("logistic-softmax-batch-{inputs}"), 100_000, || {
            model.probabilities_batch(&all_rows, &mut scores)
        });
    }
    for inputs in [10, 30, 100] {
        let pairs: Vec<_> = (0..inputs).flat_map(|a| (0..a).map(move |b| Interaction::pair(b, a))).collect();
        let weights = vec![0.1; usize::from(inputs) + pairs.len()];
        let coefficients = Coefficients { interactions: &pairs, ..Coefficients::new(&[0.5], &weights) };
        let mut storage = vec![0; coefficients.words()];
        timer.time(&format!("logistic-convert-all-pairs-{inputs}"), weights.len(), || {
            coefficients.to_logistic(&mut storage).is_ok()
        });
    }
}

fn float(timer: &Timer, name: &str, coefficients: &Coefficients<'_>, all_rows: &[f32]) {
    let (inputs, mut storage) = (coefficients.input_count(), vec![0; coefficients.words()]);
    timer
        .time(&format!("logistic-convert-{name}"), inputs, || coefficients.to_logistic(&mut storage).is_ok());
    let (model, _) = coefficients.to_logistic(&mut storage).unwrap();
    timer.time(&format!("logistic-one-{name}"), 1, || {
        model.probability(std::hint::black_box(&all_rows[..inputs]))
    });
    for count in [10, 1000, 100_000] {
        let (rows, mut scores) = (&all_rows[..count * inputs], vec![0.0; count]);
        timer.time(&format!("logistic-batch-{name}-x{count}"), count, || {
            model.probability_batch(rows, &mut scores)
        });
    }
    let (mut bytes, mut other) = (vec![0; model.snapshot_len()], vec![0; coefficients.words()]);
    timer.time(&format!("logistic-save-and-load-{name}"), inputs, || {
        model.save(&mut bytes).and_then(|_| Logistic::from_snapshot(&bytes, &mut other)).is_ok()
    });
}

fn integer(timer: &Timer, coefficients: &Coefficients<'_>, rows: &[f32]) {
    let (inputs, mut storage) = (coefficients.input_count(), vec![0; coefficients.words()]);
    let (model, _) = coefficients.to_logistic_i16(&mut storage).unwrap();
    let (count, mut codes) = (rows.len() / inputs, vec![0; rows.len()]);
    timer.time(&format!("logistic-quantise-{inputs}"), count, || {
        let mut samples = rows.chunks(inputs).zip(codes.chunks_mut(inputs));
        samples.try_for_each(|(sample, codes)| quantise(model.ranges, sample, codes))
    });
    let mut scores = vec![ProbabilityQ15::INVALID; count];
    timer.time(&format!("logistic-i16-batch-{inputs}"), count, || {
        model.probability_batch(&codes, &mut scores)
    });
}
