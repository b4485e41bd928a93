//! Inputs on which other tools went wrong, and bad input.

use crate::samples::*;
use dxkit::Error;
use dxkit::Truth::{Negative, Positive};
use dxkit::roc::{
    AucInterval, Bounded, Criterion, Curve, Figure, Grid, GridScale, Roc, RocBin, compare_paired,
};
use dxkit::stats::{Interval, Level};

fn exactly(value: f64) -> dxkit::Result<Bounded> {
    Ok(Bounded { value, lower: value, upper: value })
}

/// Runs `check` on the two sources that need no range.
fn on_both(positives: &[f32], negatives: &[f32], check: impl Fn(Curve<'_>)) {
    let samples = Samples::of(positives, negatives);
    check(samples.exact(HIGHER));
    check(samples.roc(256).curve());
}

#[track_caller]
fn assert_auc(positives: &[f32], negatives: &[f32], auc: f64) {
    on_both(positives, negatives, |curve| assert_eq!(curve.auc(), exactly(auc)));
}

#[test]
fn clustered_scores_keep_their_order() {
    assert_auc(&[0.0003, 0.0004], &[0.0001, 0.0002], 1.0);
    assert_auc(&[0.9998, 0.9999], &[0.9996, 0.9997], 1.0);
}

#[test]
fn scores_are_never_transformed() {
    assert_auc(&[41.0, 43.0], &[40.0, 42.0], 0.75);
    assert_auc(&[0.9, 3.0], &[-2.0, 0.2, 1.5], 5.0 / 6.0);
}

#[test]
fn the_direction_is_never_guessed() {
    assert_auc(&[1.0, 2.0, 4.0], &[3.0, 5.0, 6.0], 1.0 / 9.0);
}

#[test]
fn minus_zero_is_zero() {
    assert_auc(&[0.0], &[-0.0], 0.5);
    assert_eq!(Samples::of(&[0.0], &[-0.0]).grid(HIGHER, 0.0, 1.0, 4).bins()[0], [1, 1]);
}

#[test]
fn the_variance_allows_for_ties() {
    on_both(&[2.0, 3.0, 3.0, 4.0], &[1.0, 2.0, 2.0, 3.0], |curve| {
        assert_eq!((curve.auc(), curve.auc_variance()), (exactly(0.8125), Ok(0.0234375)));
    });
}

#[test]
fn scores_that_are_not_finite_are_refused_and_counted() {
    for bad in [f32::NAN, -f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let samples = Samples::of(&[0.7, bad], &[0.2]);
        let (mut roc, mut grid) = (samples.roc(4), samples.grid(HIGHER, 0.0, 1.0, 4));
        assert_eq!([roc.record(bad, Negative), grid.record(bad, Negative)], [Err(Error::NotFinite); 2]);
        assert_eq!([roc.refused(), grid.refused()], [2; 2]);
        let mut scratch = [0; 3];
        let (curve, batch) = Curve::exact(&samples.scores, &samples.truths, HIGHER, &mut scratch).unwrap();
        assert_eq!((batch.refused, batch.first_refused), (1, 1));
        assert_eq!([roc.curve().auc(), grid.curve().auc(), curve.auc()], [exactly(1.0); 3]);
    }
}

#[test]
fn no_samples_or_one_class_is_an_error() {
    on_both(&[], &[], |curve| assert_eq!(curve.auc(), Err(Error::Empty)));
    on_both(&[0.3, 0.6], &[], |curve| {
        assert_eq!([curve.auc(), curve.figure(Figure::AveragePrecision)], [Err(Error::Undefined); 2]);
        assert_eq!(curve.points().err(), Some(Error::Undefined));
        assert_eq!(curve.size().map(|size| (size.positives, size.negatives, size.points)), Ok((2, 0, 3)));
    });
    on_both(&[2.0], &[1.0, 3.0], |curve| assert_eq!(curve.auc_variance(), Err(Error::Undefined)));
}

#[test]
fn shards_pool_their_samples_not_their_areas() {
    let mut roc = Samples::of(&[2.0], &[1.0]).roc(4);
    roc.merge(&Samples::of(&[8.0], &[7.0]).roc(4)).unwrap();
    assert_eq!(roc.curve().auc(), exactly(0.75));
}

#[test]
fn both_ends_of_a_grid_are_in_its_range() {
    let grid = Samples::of(&[1.0, 1.0_f32.next_up()], &[0.0, -1e-45]).grid(HIGHER, 0.0, 1.0, 2);
    assert_eq!(grid.bins(), [[1, 0], [0, 1]]);
    assert_eq!(grid.curve().size().unwrap().points, 5);
}

#[test]
fn zero_variance_gives_no_interval_and_no_test() {
    for positives in [[3.0, 4.0], [1.0, 1.0], [-1.0, 0.0]] {
        on_both(&positives, &[1.0, 1.0], |curve| {
            for scale in [AucInterval::Logit, AucInterval::Plain] {
                assert_eq!(curve.auc_interval(Level::default(), scale), Err(Error::Undefined));
            }
            assert_eq!(curve.compare_unpaired(&curve, Level::default()), Err(Error::Undefined));
        });
    }
    let Samples { scores, truths } = Samples::of(&[1.0, 3.0, 4.0], &[2.0, 3.0, 0.0]);
    let cubes: Vec<_> = scores.iter().map(|score| score.powi(3)).collect();
    let alike = compare_paired((&scores, HIGHER), (&cubes, HIGHER), &truths, Level::default(), &mut [0; 12]);
    assert_eq!(alike, Err(Error::Undefined));
}

#[test]
fn scores_beyond_the_range_count_in_the_bounds() {
    for samples in [Samples::of(&[3.0, 4.0], &[1.5, 2.0]), Samples::of(&[-3.0], &[-3.0])] {
        let mut roc = empty_roc(HIGHER, 256);
        roc.set_range(0.0, 1.0).unwrap();
        for curve in [samples.fill_roc(roc).curve(), samples.grid(HIGHER, 0.0, 1.0, 256).curve()] {
            assert_eq!(curve.auc(), Err(Error::TooCoarse));
            assert_eq!(curve.figure(Figure::PartialAuc(0.01)), Err(Error::TooCoarse));
            assert_eq!(curve.auc_bounds(), Ok(Bounded { value: 0.5, lower: 0.0, upper: 1.0 }));
        }
    }
}

#[test]
fn bounds_of_exactly_five_hundredths_pass_and_wider_ones_fail() {
    let auc = |ordered: usize| {
        let positives = [vec![0.9; ordered], vec![0.1]].concat();
        Samples::of(&positives, &[0.2]).grid(HIGHER, 0.0, 1.0, 2).curve().auc()
    };
    assert_eq!(auc(9), Ok(Bounded { value: 0.95, lower: 0.9, upper: 1.0 }));
    assert_eq!(auc(8), Err(Error::TooCoarse));
}

#[test]
fn a_points_threshold_is_called_positive() {
    on_both(&[0.5, 0.9], &[0.5, 0.1], |curve| {
        let point = curve.points().unwrap().find(|point| point.threshold == 0.5).unwrap();
        assert_eq!((point.true_positives, point.false_positives), (2, 1));
    });
}

#[test]
fn bad_requests_get_named_errors() {
    let curve = Samples::of(&[2.0, 4.0], &[1.0, 3.0]).exact(HIGHER);
    let best = |criterion| curve.best_cutoff(criterion, Level::default(), Interval::Wilson).err();
    let cost = |false_positive, false_negative, prevalence| {
        best(Criterion::Cost { false_positive, false_negative, prevalence })
    };
    for rate in [-0.1, 1.1, f64::NAN] {
        let errors = [
            curve.figure(Figure::PartialAuc(rate)).err(),
            curve.figure(Figure::SensitivityAt(rate)).err(),
            best(Criterion::Sensitivity(rate)),
            cost(1.0, 1.0, rate),
        ];
        assert_eq!(errors, [Some(Error::InvalidProbability); 4]);
    }
    assert_eq!(curve.figure(Figure::StandardisedPartialAuc(0.0)), Err(Error::Undefined));
    assert_eq!(best(Criterion::SensitivityLimit(0.9)), Some(Error::Unattainable));
    assert_eq!(
        [cost(0.0, 1.0, 0.5), cost(1.0, 0.0, 0.5), cost(-1.0, -1.0, 0.5)],
        [Some(Error::InvalidArgument); 3]
    );
    assert_eq!(cost(f64::INFINITY, 1.0, 0.5), Some(Error::NotFinite));
    assert_eq!(Curve::exact(&[1.0], &[], HIGHER, &mut [0]).err(), Some(Error::Length));
    assert_eq!(Curve::exact(&[1.0], &[Positive], HIGHER, &mut []).err(), Some(Error::BufferTooShort));
}

#[test]
fn a_cost_of_nothing_does_not_choose_a_needlessly_bad_point() {
    let curve = Samples::of(&[3.0, 4.0], &[1.0, 2.0]).exact(HIGHER);
    for prevalence in [0.0, 1.0] {
        let criterion = Criterion::Cost { false_positive: 1.0, false_negative: 1.0, prevalence };
        assert_eq!(
            curve.best_cutoff(criterion, Level::default(), Interval::Wilson).unwrap().point.threshold,
            3.0
        );
    }
}

#[test]
fn bad_settings_get_named_errors() {
    let floats = |lower, upper| Grid::<4>::new(0, HIGHER, GridScale::Floats { lower, upper });
    assert_eq!(floats(0.0, f32::NAN).err(), Some(Error::NotFinite));
    assert_eq!([floats(1.0, 0.0).err(), floats(-0.0, 0.0).err()], [Some(Error::InvalidArgument); 2]);
    assert_eq!([floats(f32::MIN, f32::MAX).err(), floats(0.0, 1e-45).err()], [Some(Error::NumericRange); 2]);
    assert_eq!(floats(0.0, 1.0).unwrap().record_code(0, Positive), Err(Error::WrongScoreType));
    let mut codes = Grid::<4>::new(0, HIGHER, GridScale::Codes { lower: 0, upper: 3 }).unwrap();
    assert_eq!(codes.record(0.0, Positive), Err(Error::WrongScoreType));

    assert_eq!(AnyRoc::with_storage(0, HIGHER, vec![RocBin::EMPTY; 2]).err(), Some(Error::InvalidArgument));
    let mut roc = Roc::<4>::new(0, HIGHER);
    assert_eq!(roc.set_range(1.0, 1.0), Err(Error::InvalidArgument));
    assert_eq!(roc.record_batch(&[1.0], &[]), Err(Error::Length));
    roc.record(1.0, Positive).unwrap();
    assert_eq!(roc.set_range(0.0, 1.0), Err(Error::WrongState));
}

#[test]
fn the_self_test_passes() {
    assert_eq!(dxkit::self_test::roc::run(), Ok(()));
}
