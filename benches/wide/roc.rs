//! Times `roc`.

use crate::Timer;
use crate::support::Random;
use dxkit::Direction::HigherIsPositive;
use dxkit::Truth;
use dxkit::roc::{
    AucInterval, Criterion, Curve, Figure, GridAccumulator, GridScale, RocAccumulator, RocBin, compare_paired,
};
use dxkit::snapshot::{Load, Save};
use dxkit::stats::{Interval, Level};

const UNIT: GridScale = GridScale::Floats { lower: 0.0, upper: 1.0 };

/// Probabilities with their truths, in one of the orders or shapes that could slow a source down.
fn stream(count: usize, shape: &str) -> (Vec<f32>, Vec<Truth>) {
    let mut random = Random::new(1);
    let sample = |at: usize| {
        let z = random.normal() + if at.is_multiple_of(3) { 0.75 } else { -0.75 };
        let score = (1.0 / (1.0 + (-2.0 * z).exp())) as f32;
        let score = match shape {
            "tied" => (score * 5.0).round() / 5.0,
            "logits" => z as f32,
            _ => score,
        };
        (score, Truth::from(at.is_multiple_of(3)))
    };
    let mut samples: Vec<_> = (0..count).map(sample).collect();
    match shape {
        "rising" => samples.sort_by(|a, b| a.0.total_cmp(&b.0)),
        "falling" => samples.sort_by(|a, b| b.0.total_cmp(&a.0)),
        _ => random.shuffle(&mut samples),
    }
    samples.into_iter().unzip()
}

fn new_roc(capacity: usize) -> RocAccumulator<Vec<RocBin>> {
    RocAccumulator::with_storage(0, HigherIsPositive, vec![RocBin::EMPTY; capacity]).unwrap()
}

fn new_grid(scale: GridScale, bins: usize) -> GridAccumulator<Vec<[u64; 2]>> {
    GridAccumulator::with_storage(0, HigherIsPositive, scale, vec![[0; 2]; bins]).unwrap()
}

fn recording(timer: &Timer, count: usize, shape: &str) {
    let (scores, truths) = stream(count, shape);
    for bins in [256, 4096, 65_536] {
        let mut roc = new_roc(bins);
        timer.time(&format!("roc/stream/batch/{count}/{shape}/{bins}"), count, || {
            roc.reset();
            roc.record_batch(&scores, &truths)
        });
        // Single calls move up to every bin for each new one.
        if bins <= 4096 {
            timer.time(&format!("roc/stream/single/{count}/{shape}/{bins}"), count, || {
                roc.reset();
                scores.iter().zip(&truths).try_for_each(|(&score, &truth)| roc.record(score, truth))
            });
        }
    }
    let mut grid = new_grid(UNIT, 256);
    timer.time(&format!("roc/grid/batch/{count}/{shape}"), count, || grid.record_batch(&scores, &truths));
    let codes: Vec<_> = scores.iter().map(|score| (score * 999.0) as i32).collect();
    let mut grid = new_grid(GridScale::Codes { lower: 0, upper: 999 }, 100);
    timer.time(&format!("roc/grid/codes/{count}/{shape}"), count, || grid.record_code_batch(&codes, &truths));
    let mut scratch = vec![0; count];
    timer.time(&format!("roc/exact/{count}/{shape}"), count, || {
        Curve::exact(&scores, &truths, HigherIsPositive, &mut scratch).is_ok()
    });
}

fn analysis(timer: &Timer, source: &str, curve: &Curve<'_>) {
    let (points, level) = (curve.size().unwrap().points, Level::default());
    let case = |name: &str| format!("roc/analysis/{source}/{name}");
    timer.time(&case("auc"), points, || curve.auc());
    timer.time(&case("interval"), points, || curve.auc_interval(level, AucInterval::Logit));
    timer.time(&case("points"), points, || {
        curve.points().unwrap().map(|it| it.threshold + it.sensitivity).sum::<f64>()
    });
    timer.time(&case("average-precision"), points, || curve.figure(Figure::AveragePrecision));
    timer.time(&case("youden"), points, || curve.best_cutoff(Criterion::Youden, level, Interval::Wilson));
    timer.time(&case("limit"), points, || {
        curve.best_cutoff(Criterion::SensitivityLimit(0.8), level, Interval::Exact)
    });
}

pub fn run(timer: &Timer) {
    for shape in ["shuffled", "rising", "falling", "tied", "logits"] {
        [100, 1000, 1_000_000].into_iter().for_each(|count| recording(timer, count, shape));
    }
    let (scores, truths) = stream(1_000_000, "shuffled");
    for bins in [256, 65_536] {
        let (mut roc, mut grid) = (new_roc(bins), new_grid(UNIT, bins));
        roc.record_batch(&scores, &truths).unwrap().complete().unwrap();
        grid.record_batch(&scores, &truths).unwrap().complete().unwrap();
        analysis(timer, &format!("stream-{bins}"), &roc.curve());
        analysis(timer, &format!("grid-{bins}"), &grid.curve());

        let (mut pooled, mut pooled_grid) = (roc.clone(), grid.clone());
        timer.time(&format!("roc/merge/stream/{bins}"), bins, || pooled.merge(&roc));
        timer.time(&format!("roc/merge/grid/{bins}"), bins, || pooled_grid.merge(&grid));
        let mut bytes = vec![0; 100 + 24 * bins];
        timer.time(&format!("roc/snapshot/stream/{bins}"), bins, || {
            roc.save(&mut bytes).and(pooled.load(&bytes))
        });
        timer.time(&format!("roc/snapshot/grid/{bins}"), bins, || {
            grid.save(&mut bytes).and(pooled_grid.load(&bytes))
        });
    }
    let mut scratch = vec![0; 2 * scores.len()];
    analysis(timer, "exact", &Curve::exact(&scores, &truths, HigherIsPositive, &mut scratch).unwrap().0);
    let others: Vec<_> = scores.iter().zip(scores.iter().rev()).map(|(score, noise)| score + noise).collect();
    for count in [100, scores.len()] {
        let [first, second] = [&scores, &others].map(|scores| (&scores[..count], HigherIsPositive));
        timer.time(&format!("roc/paired/{count}"), count, || {
            compare_paired(first, second, &truths[..count], Level::default(), &mut scratch)
        });
        let (left, right) = scratch.split_at_mut(count);
        let [first, second] = [(first.0, left), (second.0, right)].map(|(scores, words)| {
            Curve::exact(scores, &truths[..count], HigherIsPositive, words).unwrap().0
        });
        timer.time(&format!("roc/unpaired/{count}"), count, || {
            first.compare_unpaired(&second, Level::default()).unwrap()
        });
    }
}
