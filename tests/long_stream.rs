//! 1e10 samples through the 2x2 table and both ROC accumulators. It takes a few minutes:
//!
//! `cargo test --release --test long_stream -- --ignored --nocapture`

mod support;

use dxkit::Direction::HigherIsPositive;
use dxkit::confusion::{Confusion, Counts};
use dxkit::roc::{Curve, Grid, GridScale, Roc};
use dxkit::{Cutoff, Rule, Truth};
use support::Random;

// Each class takes every one of `VALUES` whole scores equally often: the negatives from 0 up, and
// the positives from `SHIFT` up. Every count and the AUC then follow from arithmetic.
const VALUES: u64 = 1_000_000;
const SHIFT: u64 = 600_000;
const ROUNDS: u64 = 1000;
const POSITIVES_AT_EACH_VALUE: u64 = 2 * ROUNDS;
const NEGATIVES_AT_EACH_VALUE: u64 = 8 * ROUNDS;

/// 1 - (1 - SHIFT / VALUES)^2 / 2.
const AUC: f64 = 0.92;

fn counts_at(threshold: f64) -> Counts {
    let reaching = |first: u64| ((first + VALUES) as f64 - threshold.ceil()).clamp(0.0, VALUES as f64) as u64;
    Counts {
        true_positives: POSITIVES_AT_EACH_VALUE * reaching(SHIFT),
        false_positives: NEGATIVES_AT_EACH_VALUE * reaching(0),
        false_negatives: POSITIVES_AT_EACH_VALUE * (VALUES - reaching(SHIFT)),
        true_negatives: NEGATIVES_AT_EACH_VALUE * (VALUES - reaching(0)),
        ..Counts::default()
    }
}

fn check(name: &str, curve: &Curve<'_>) {
    let (size, auc) = (curve.size().unwrap(), curve.auc().unwrap());
    println!("{name}: {size:?} {auc:?}");
    assert_eq!(size.positives + size.negatives, 10_000_000_000);
    assert!(auc.lower <= AUC && AUC <= auc.upper);
    for point in curve.points().unwrap() {
        let counts = counts_at(point.threshold);
        assert_eq!(
            [point.true_positives, point.false_positives],
            [counts.true_positives, counts.false_positives]
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn ten_billion_samples_keep_exact_counts_and_true_bounds() {
    let sample = |at: u64| {
        let is_positive = at / VALUES < POSITIVES_AT_EACH_VALUE / ROUNDS;
        ((at % VALUES + if is_positive { SHIFT } else { 0 }) as f32, Truth::from(is_positive))
    };
    let mut random = Random::new(1);
    let mut round: Vec<_> = (0..10 * VALUES).map(sample).collect();
    random.shuffle(&mut round);
    let (scores, truths): (Vec<_>, Vec<_>) = round.into_iter().unzip();

    // Over 2^32 negatives fall below the ranges, so one counter of each kind passes 32 bits.
    let (lower, upper) = (SHIFT as f32, (SHIFT + VALUES) as f32);
    let cutoff = Cutoff::new(Rule::AtLeast, 750_000.0).unwrap();
    let mut table = Confusion::new(0);
    let mut grid = Grid::<256>::new(0, HigherIsPositive, GridScale::Floats { lower, upper }).unwrap();
    let mut rocs = [(); 2].map(|()| Roc::<256>::new(0, HigherIsPositive));
    rocs[1].set_range(lower, upper).unwrap();

    for _ in 0..ROUNDS {
        let singles = random.below(200_000);
        for (&score, &truth) in scores.iter().zip(&truths).take(singles) {
            table.record_score(&cutoff, score, truth).unwrap();
            grid.record(score, truth).unwrap();
            rocs.iter_mut().try_for_each(|roc| roc.record(score, truth)).unwrap();
        }
        let (scores, truths) = (&scores[singles..], &truths[singles..]);
        table.record_score_batch(&cutoff, scores, truths).unwrap().complete().unwrap();
        grid.record_batch(scores, truths).unwrap().complete().unwrap();
        rocs.iter_mut().try_for_each(|roc| roc.record_batch(scores, truths)?.complete()).unwrap();
    }

    assert_eq!(table.counts(), counts_at(750_000.0));
    check("grid", &grid.curve());
    check("self-ranging", &rocs[0].curve());
    check("self-ranging with a range", &rocs[1].curve());
}
