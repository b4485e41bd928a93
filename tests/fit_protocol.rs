//! Passes, requests and each named error of a fit.

mod support;

use dxkit::fit::{Design, Fit, FitPenalty, FitTerm, FitWeights, Progress, Rows};
use dxkit::stats::Level;
use dxkit::{Error, self_test};
use support::fit::started;
use support::tolerance::FIT;
use support::{Random, Split, assert_close};

const X: [f64; 6] = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
const MIXED: [u8; 6] = [0, 0, 1, 0, 1, 1];

fn failure(design: &Design, rows: &Rows) -> (Error, Option<u64>) {
    let mut fit = started(design);
    let error = fit.run(rows).unwrap_err();
    assert_eq!((fit.result().err(), fit.end_pass().err()), (Some(error), Some(error)), "the error stays");
    (error, fit.culprit())
}

#[test]
fn the_self_test_passes() {
    assert_eq!(self_test::fit::run(), Ok(()));
}

#[test]
fn no_penalty_applies_unasked() {
    let mut fit = started(&Design::new(1));
    let fitted = fit
        .run(&Rows::with_classes(&[0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], &[1, 0, 0, 0, 1, 1, 1, 0]))
        .unwrap();
    assert_close(fitted.coefficients()[0], -3_f64.ln(), FIT, "intercept");
    assert_close(fitted.coefficients()[1], 9_f64.ln(), FIT, "slope");
    let per_unit = fitted.wald_interval(1, Level::default()).unwrap();
    let (up, down) = (per_unit.odds_ratio(1.0).unwrap(), per_unit.odds_ratio(-2.0).unwrap());
    assert_close(down.value, 1.0 / 81.0, FIT, "two units down");
    assert_close(down.lower, up.upper.powi(-2), FIT, "its lower limit");
}

#[test]
fn each_fault_has_its_own_error() {
    let (one, two, split) = (Design::new(1), Design::new(2), [0, 0, 0, 1, 1, 1]);
    let of = |design: &Design, x: &[f64], classes: &[u8]| failure(design, &Rows::with_classes(x, classes));
    let beside = |other: fn(f64) -> f64| X.map(|x| [x, other(x)]).concat();
    assert_eq!(of(&one, &X, &split), (Error::Separation, None));
    assert_eq!(of(&one, &[1.0, 2.0, 3.0, 3.0, 4.0, 5.0], &split), (Error::QuasiSeparation, None));
    for other in [|x| 2.0 * x, |_| 0.1, |_| 0.0, |x| 1e9 + 0.1 * x] {
        assert_eq!(of(&two, &beside(other), &MIXED), (Error::Collinear, Some(2)));
    }
    assert_eq!(of(&one, &X, &[1; 6]), (Error::SingleClass, None));
    assert_eq!(of(&two, &X, &[0, 1, 0]), (Error::TooFewRows, None));
    assert_eq!(of(&one, &[], &[]), (Error::Empty, None));
    assert_eq!(of(&one, &X[..5], &MIXED), (Error::Length, None));
    assert_eq!(of(&one, &X, &[0, 1, 0, 2, 0, 1]), (Error::InvalidChoice, Some(3)));
    for bad in [f64::NAN, f64::INFINITY] {
        assert_eq!(of(&one, &[1.0, 2.0, bad, 4.0, 5.0, 6.0], &MIXED), (Error::NotFinite, Some(2)));
    }
    assert_eq!(of(&Design { iteration_limit: 2, ..one }, &X, &MIXED), (Error::IterationLimit, None));
    let softmax = Design { penalty: FitPenalty::L2, lambda: 1.0, softmax_classes: 3, ..one };
    assert_eq!(of(&softmax, &X, &MIXED), (Error::TooFewRows, None));

    let (counted, rows) = (Design { weights: FitWeights::Frequency, ..one }, Rows::with_classes(&X, &MIXED));
    for (bad, error) in
        [(0.5, Error::InvalidArgument), (-1.0, Error::InvalidArgument), (f64::NAN, Error::NotFinite)]
    {
        assert_eq!(failure(&counted, &rows.weighted(&[1.0, bad, 1.0, 1.0, 1.0, 1.0])), (error, Some(1)));
    }
    assert_eq!(failure(&counted, &rows).0, Error::Length);
    assert_eq!(failure(&one, &rows.weighted(&X)).0, Error::Length, "weights must be named");
}

#[test]
fn the_term_that_is_not_collinear_fits_alone() {
    let mut fit = started(&Design::with_terms(2, &[FitTerm::input(0)]));
    let fitted = fit.run(&Rows::with_classes(&X.map(|x| [x, 2.0 * x]).concat(), &MIXED)).unwrap();
    assert_eq!(format!("{:.6?}", fitted.coefficients()), "[-4.249097, 1.214028]");
}

#[test]
fn a_bad_design_is_refused_and_leaves_the_workspace_alone() {
    let (two, mut workspace) = (Design::new(2), [7.0; 400]);
    for (design, error) in [
        (Design::with_terms(2, &[FitTerm::input(2)]), Error::InvalidArgument),
        (Design::with_terms(2, &[FitTerm::pair(0, 1), FitTerm::pair(1, 0)]), Error::InvalidArgument),
        (Design { lambda: 1.0, ..two }, Error::InvalidArgument),
        (Design { penalty: FitPenalty::L2, ..two }, Error::InvalidArgument),
        (Design { softmax_classes: 3, ..two }, Error::InvalidArgument),
        (Design { penalty: FitPenalty::Firth, weights: FitWeights::Sampling, ..two }, Error::InvalidArgument),
        (Design::new(4096), Error::Length),
        (Design::new(usize::MAX), Error::Length),
        (Design::new(30), Error::BufferTooShort),
    ] {
        assert_eq!(Fit::new(&design, &mut workspace).err(), Some(error), "{design:?}");
        assert_eq!(workspace, [7.0; 400]);
    }
}

#[test]
fn passes_in_parts_of_any_size_give_the_bits_of_one_array() {
    let train = Split::load("wdbc", "train");
    let singles: Vec<_> =
        train.columns(&[0, 1, 4, 5, 6, 8, 9, 11]).iter().map(|&value| value as f32).collect();
    let doubles: Vec<_> = singles.iter().map(|&value| f64::from(value)).collect();
    let (rows, mut random) = (Rows::with_classes(&doubles, &train.labels), Random::new(1));
    let mut replay = |fit: &mut Fit| loop {
        let mut start = 0;
        while start < train.labels.len() {
            let end = train.labels.len().min(start + random.below(50));
            fit.record(&Rows::with_classes(&singles[8 * start..8 * end], &train.labels[start..end])).unwrap();
            start = end;
        }
        if fit.end_pass().unwrap() == Progress::Done {
            break;
        }
    };
    for penalty in [FitPenalty::None, FitPenalty::Firth] {
        let [mut whole, mut parts] = [(); 2].map(|()| started(&Design { penalty, ..Design::new(8) }));
        replay(&mut parts);
        assert_eq!(whole.run(&rows).unwrap().coefficients(), parts.result().unwrap().coefficients());
        parts.begin_profile_interval(3, Level::default()).unwrap();
        replay(&mut parts);
        assert_eq!(
            whole.profile_interval(3, Level::default(), &rows).unwrap(),
            parts.interval_result().unwrap()
        );
    }
}

#[test]
fn a_pass_over_other_rows_ends_a_fit_but_only_the_request_of_a_finished_one() {
    let rows = Rows::with_classes(&X, &MIXED);
    for other in [
        Rows::with_classes(&X[..5], &MIXED[..5]),
        Rows::with_classes(&X, &[0, 0, 1, 0, 1, 0]),
        Rows::with_classes(&[1.0, 2.0, 3.0, 4.0, 5.0, f64::NAN], &MIXED),
        Rows::with_classes(&[2.0, 1.0, 3.0, 4.0, 5.0, 6.0], &MIXED),
    ] {
        let mut fit = started(&Design::new(1));
        fit.record(&rows).unwrap();
        assert_eq!((fit.end_pass(), fit.result().err()), (Ok(Progress::Replay), Some(Error::WrongState)));
        assert_eq!(fit.run(&other).err(), Some(Error::DifferentRows));

        let mut fit = started(&Design::new(1));
        let line = fit.run(&rows).unwrap().coefficient(1);
        assert_eq!(fit.record(&rows), Err(Error::WrongState));
        let interval = fit.profile_interval(1, Level::default(), &rows).unwrap();
        assert_eq!(fit.test_result(), Err(Error::WrongState));
        assert_eq!(fit.profile_interval(1, Level::default(), &other), Err(Error::DifferentRows));
        assert_eq!(fit.interval_result(), Err(Error::WrongState));
        assert_eq!(fit.result().unwrap().coefficient(1), line);
        assert_eq!(fit.profile_interval(1, Level::default(), &rows), Ok(interval));
    }
}

#[test]
fn models_are_compared_only_if_nested_and_of_the_same_rows() {
    let train = Split::load("wdbc", "train");
    let fit = |columns: &[usize], skipped: usize| {
        let (mut fit, x) = (started(&Design::new(columns.len())), train.columns(columns));
        fit.run(&Rows::with_classes(&x[skipped * columns.len()..], &train.labels[skipped..])).unwrap();
        fit
    };
    let (mut large, x) = (fit(&[1, 0], 0), train.columns(&[1, 0]));
    let mut compare = |small: Fit| {
        let small = small.result().unwrap();
        let score = large.score_test(&small, &Rows::with_classes(&x, &train.labels));
        let ratio = large.result().unwrap().likelihood_ratio_test(&small);
        assert_eq!(score.err(), ratio.err());
        ratio.map(|test| format!("{:.2}", test.statistic))
    };
    assert_eq!(compare(fit(&[0], 0)).unwrap(), "32.86", "terms are matched by value, not by place");
    assert_eq!(compare(fit(&[6], 0)), Err(Error::NotNested));
    assert_eq!(compare(fit(&[0, 1], 0)), Err(Error::NotNested));
    assert_eq!(compare(fit(&[0, 1, 6], 0)), Err(Error::NotNested));
    assert_eq!(compare(fit(&[0], 1)), Err(Error::DifferentRows));
}
