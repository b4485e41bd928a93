//! Against pROC, R and scikit-learn.

use crate::samples::*;
use crate::support::tolerance::STATISTIC;
use crate::support::{assert_close, expected, number, numbers};
use dxkit::roc::{AucInterval, Criterion, Curve, Figure, GridScale, compare_paired};
use dxkit::stats::{Interval, Level, Method};
use dxkit::{Error, Truth};
use serde_json::Value;

#[track_caller]
fn close<const N: usize>(actual: [f64; N], expected: &[&Value], what: &str) {
    let expected: Vec<_> = expected.iter().flat_map(|value| numbers(value)).collect();
    assert_eq!(expected.len(), N);
    actual
        .iter()
        .zip(expected)
        .for_each(|(&actual, expected)| assert_close(actual, expected, STATISTIC, what));
}

fn items(value: &Value) -> &[Value] {
    let items = value.as_array().unwrap();
    assert!(!items.is_empty());
    items
}

fn columns(set: &Value) -> (Vec<f64>, Vec<Truth>) {
    (numbers(&set["score"]), numbers(&set["y"]).iter().map(|&y| Truth::from(y == 1.0)).collect())
}

fn named(name: &Value) -> (Vec<f64>, Vec<Truth>) {
    columns(&expected("roc")["sets"][name.as_str().unwrap()])
}

fn curve_named(name: &Value) -> Curve<'static> {
    let (scores, truths) = named(name);
    exact(&scores, &truths, HIGHER)
}

/// Everything but the thresholds, which depend on the source's scale.
fn check_analysis(curve: &Curve<'_>, set: &Value, name: &str) {
    let level = Level::default();
    let auc = curve.auc().unwrap();
    close([auc.lower, auc.value, auc.upper], &[&set["auc"]; 3], name);
    close([curve.auc_variance().unwrap()], &[&set["delong_var"]], name);
    match curve.auc_interval(level, AucInterval::Plain) {
        Ok(plain) => close([plain.lower, plain.upper], &[&set["delong_ci"]], name),
        Err(error) => assert_eq!((error, number(&set["delong_var"])), (Error::Undefined, 0.0)),
    }

    let counts =
        curve.points().unwrap().map(|point| (point.true_positives as f64, point.false_positives as f64));
    assert_eq!(counts.unzip(), (numbers(&set["curve"]["tp"]), numbers(&set["curve"]["fp"])), "{name}");

    let check_figure = |figure, expected: &Value| {
        let actual = curve.figure(figure).unwrap();
        assert_eq!([actual.lower, actual.upper], [actual.value; 2]);
        close([actual.value], &[expected], &format!("{name} {figure:?}"));
    };
    check_figure(Figure::AveragePrecision, &set["average_precision"]);
    check_figure(Figure::PartialAuc(1.0), &set["auc"]);
    for row in items(&set["sens_at_spec"]) {
        check_figure(Figure::SensitivityAt(number(&row["specificity"])), &row["step"]);
        check_figure(Figure::InterpolatedSensitivityAt(number(&row["specificity"])), &row["interpolated"]);
        let best =
            curve.best_cutoff(Criterion::Specificity(number(&row["specificity"])), level, Interval::Wilson);
        close([best.unwrap().point.sensitivity], &[&row["step"]], name);
    }
    for row in items(&set["partial_auc"]) {
        check_figure(Figure::PartialAuc(number(&row["max_fpr"])), &row["raw"]);
        // pROC gives none below chance.
        if row["mcclish"].is_number() {
            check_figure(Figure::StandardisedPartialAuc(number(&row["max_fpr"])), &row["mcclish"]);
        }
    }

    // pROC lists tied points by rising threshold.
    let youden = items(&set["youden"]);
    let best = curve.best_cutoff(Criterion::Youden, level, Interval::Wilson).unwrap();
    let strictest = youden.last().unwrap();
    close(
        [best.sensitivity.value, best.specificity.value],
        &[&strictest["sensitivity"], &strictest["specificity"]],
        name,
    );
    assert_eq!((best.ties + 1, best.optimistic), (youden.len(), true));
}

#[test]
fn every_source_agrees_with_proc_and_scikit_learn() {
    for (name, set) in expected("roc")["sets"].as_object().unwrap() {
        let (scores, truths) = columns(set);
        let curve = exact(&scores, &truths, HIGHER);
        check_analysis(&curve, set, name);
        let thresholds: Vec<_> = curve.points().unwrap().map(|point| point.threshold).collect();
        assert_eq!(thresholds, numbers(&set["curve"]["threshold"]));

        let negated: Vec<_> = scores.iter().map(|score| -score).collect();
        check_analysis(&exact(&negated, &truths, LOWER), set, name);

        let samples: Samples = scores.iter().map(|&score| score as f32).zip(truths.clone()).collect();
        check_analysis(&samples.exact(HIGHER), set, name);
        check_analysis(&samples.roc(256).curve(), set, name);

        let rank = |score: &f64| scores.iter().filter(|&other| other < score).count() as i32;
        let mut grid = empty_grid(HIGHER, GridScale::Codes { lower: 0, upper: 127 }, 128);
        grid.record_code_batch(&scores.iter().map(rank).collect::<Vec<_>>(), &truths)
            .unwrap()
            .complete()
            .unwrap();
        check_analysis(&grid.curve(), set, name);
    }
}

#[test]
fn the_logit_interval_agrees_with_r() {
    for row in items(&expected("roc_tests")["logit_intervals"]) {
        let level = Level::new(number(&row["level"])).unwrap();
        let auc = curve_named(&row["set"]).auc_interval(level, AucInterval::default()).unwrap();
        close([auc.lower, auc.upper], &[&row["ci"]], "logit");
        assert_eq!(auc.method, Method::DelongLogit);
    }
}

#[test]
fn the_paired_test_agrees_with_proc() {
    for row in items(&expected("roc")["paired"]) {
        let ((mut first, mut truths), (second, _)) = (named(&row["a"]), named(&row["b"]));
        let mut second: Vec<_> = second.iter().map(|score| -score).collect();
        // A subject that lacks either score must leave both curves.
        first.extend([0.01, f64::NAN]);
        second.extend([f64::INFINITY, -0.99]);
        truths.extend([Truth::Positive, Truth::Negative]);
        let scratch = &mut vec![0; 2 * truths.len()];
        let (test, batch) =
            compare_paired((&first, HIGHER), (&second, LOWER), &truths, Level::default(), scratch).unwrap();
        assert_eq!((batch.refused, batch.first_refused), (2, 114));
        let actual = [
            test.difference.value,
            test.statistic,
            test.p_value,
            test.difference.lower,
            test.difference.upper,
        ];
        close(actual, &[&row["difference"], &row["z"], &row["p"], &row["ci"]], "paired");
    }
}

#[test]
fn the_unpaired_test_agrees_with_proc() {
    for row in items(&expected("roc_tests")["unpaired"]) {
        let test =
            curve_named(&row["a"]).compare_unpaired(&curve_named(&row["b"]), Level::default()).unwrap();
        let difference = test.difference;
        let actual = [
            difference.value,
            test.statistic,
            test.degrees_of_freedom,
            test.p_value,
            difference.lower,
            difference.upper,
        ];
        close(actual, &[&row["difference"], &row["t"], &row["df"], &row["p"], &row["ci"]], "unpaired");
    }
}

#[test]
fn cutoffs_by_cost_and_by_lower_limit_agree_with_r() {
    let rates = |row: &Value, criterion, interval| {
        let point =
            curve_named(&row["set"]).best_cutoff(criterion, Level::default(), interval).unwrap().point;
        [point.sensitivity, point.specificity]
    };
    let reference = expected("roc_tests");
    for row in items(&reference["cheapest"]) {
        let (false_negative, prevalence) = (3.0 * number(&row["cost"]), number(&row["prevalence"]));
        let criterion = Criterion::Cost { false_positive: 3.0, false_negative, prevalence };
        close(rates(row, criterion, Interval::Wilson), &[&row["sensitivity"], &row["specificity"]], "cost");
    }
    for row in items(&reference["required_limits"]) {
        let interval = if row["method"] == "exact" { Interval::Exact } else { Interval::Wilson };
        let target = number(&row["target"]);
        close(rates(row, Criterion::SensitivityLimit(target), interval), &[&row["for_sensitivity"]], "limit");
        close(rates(row, Criterion::SpecificityLimit(target), interval), &[&row["for_specificity"]], "limit");
    }
}
