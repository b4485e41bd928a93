//! Times cut-offs, 2x2 tables and N x N tables.

use crate::Timer;
use crate::support::Random;
use dxkit::confusion::{Actual, Confusion, Counts, Multiclass, Predicted, SummaryOptions};
use dxkit::snapshot::{Load, Save};
use dxkit::stats::{Interval, Level};
use dxkit::{Call, Cutoff, Rule, Score, Truth};
use std::hint::black_box;

pub fn run(timer: &Timer) {
    for samples in [10, 1000, 1_000_000] {
        recording(timer, samples);
    }
    for scale in [1, 1000, 1_000_000_000_000] {
        reports(timer, scale);
    }
    for classes in [3, 30, 255] {
        multiclass(timer, classes);
    }
}

fn recording(timer: &Timer, samples: usize) {
    let mut random = Random::new(1);
    let wide: Vec<_> = (0..samples).map(|_| random.normal()).collect();
    let truths: Vec<_> = wide.iter().map(|&score| Truth::from(score > random.normal())).collect();
    let narrow: Vec<_> = wide.iter().map(|&score| score as f32).collect();
    let gaps: Vec<_> =
        narrow.iter().map(|&score| if random.below(10) == 0 { f32::NAN } else { score }).collect();
    let codes: Vec<_> = wide.iter().map(|&score| (score * 1000.0) as i32).collect();
    let cutoff = Cutoff::with_band(Rule::AtLeast, 0.0, 0.1).unwrap();
    scores(timer, "f32", &cutoff, &narrow, &truths);
    scores(timer, "f32-tenth-nan", &cutoff, &gaps, &truths);
    scores(timer, "f64", &cutoff, &wide, &truths);
    scores(timer, "codes", &Cutoff::for_codes(Rule::AtLeast, 0), &codes, &truths);

    let calls: Vec<_> = narrow.iter().map(|&score| cutoff.call(score).unwrap()).collect();
    let mut table = Confusion::new(0);
    timer.time(&format!("confusion/batch/{samples}"), samples, || table.record_batch(&calls, &truths));
    timer.time(&format!("confusion/singly/{samples}"), samples, || {
        calls.iter().zip(&truths).try_for_each(|(&call, &truth)| black_box(&mut table).record(call, truth))
    });
}

fn scores<S: Score>(timer: &Timer, kind: &str, cutoff: &Cutoff, scores: &[S], truths: &[Truth]) {
    let (samples, mut table) = (scores.len(), Confusion::new(0));
    let mut calls = vec![Call::Invalid; samples];
    timer.time(&format!("confusion/scores/{kind}/{samples}"), samples, || {
        table.record_score_batch(cutoff, scores, truths)
    });
    timer.time(&format!("confusion/cutoff/{kind}/{samples}"), samples, || {
        cutoff.call_batch(scores, &mut calls)
    });
}

fn reports(timer: &Timer, scale: u64) {
    let [true_positives, false_positives, false_negatives, true_negatives] =
        [26, 5, 13, 70].map(|count| count * scale);
    let counts =
        Counts { true_positives, false_positives, false_negatives, true_negatives, ..Counts::default() };
    let table = Confusion::from_counts(0, &counts);
    for interval in [Interval::Wilson, Interval::Exact] {
        let options = SummaryOptions { interval, ..SummaryOptions::default() };
        timer.time(&format!("confusion/summary/{interval:?}/x{scale}"), 1, || {
            black_box(&table).summary(options)
        });
    }
    timer.time(&format!("confusion/project/x{scale}"), 1, || {
        black_box(&table).project(0.01, 1000, Level::default())
    });
}

fn multiclass(timer: &Timer, classes: usize) {
    const SAMPLES: usize = 1_000_000;
    let (mut random, cells) = (Random::new(2), classes * classes);
    let [predicted, actual] =
        [(); 2].map(|()| (0..SAMPLES).map(|_| random.below(classes) as u8).collect::<Vec<_>>());
    let mut table = Multiclass::with_storage(0, classes, vec![0; cells]).unwrap();
    let mut other = table.clone();
    let case = |name: &str| format!("confusion/multiclass/{name}/{classes}");
    _ = table.record_batch(Predicted(&predicted), Actual(&actual));
    timer.time(&case("batch"), SAMPLES, || other.record_batch(Predicted(&predicted), Actual(&actual)));
    timer.time(&case("summary"), cells, || table.summary(Level::default(), Interval::Wilson));
    timer.time(&case("merge"), cells, || other.merge(&table));
    let mut bytes = vec![0; table.snapshot_len()];
    timer.time(&case("save-and-load"), cells, || table.save(&mut bytes).and_then(|_| other.load(&bytes)));
}
