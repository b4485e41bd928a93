//! The statistics of a 2x2 table, against caret, epiR, mpmath and published figures.

mod support;

use dxkit::Error;
use dxkit::confusion::{
    Confusion, ConfusionSummary, Correction, Counts, Projection, Statistic, SummaryOptions,
    post_test_probability,
};
use dxkit::stats::{Estimate, Interval, Level, Method};
use serde_json::Value;
use support::tolerance::STATISTIC;
use support::{Random, assert_close, expected, number, numbers};

fn table([true_positives, false_positives, false_negatives, true_negatives]: [u64; 4]) -> Confusion {
    let counts =
        Counts { true_positives, false_positives, false_negatives, true_negatives, ..Counts::default() };
    Confusion::from_counts(0, &counts)
}

fn summary(cells: [u64; 4], interval: Interval, correction: Correction) -> ConfusionSummary {
    table(cells).summary(SummaryOptions { interval, correction, ..SummaryOptions::default() }).unwrap()
}

fn plain(cells: [u64; 4]) -> ConfusionSummary {
    table(cells).summary(SummaryOptions::default()).unwrap()
}

/// Each reference table's name and cells, and its entries in the two files.
fn references() -> Vec<(String, [u64; 4], Value, Value)> {
    let (file, more) = (expected("confusion"), expected("tables"));
    let tables = file["tables"].as_object().unwrap();
    assert_eq!(tables.len(), 16);
    let cells = |entry: &Value| ["tp", "fp", "fn", "tn"].map(|cell| entry[cell].as_u64().unwrap());
    tables
        .iter()
        .map(|(name, entry)| (name.clone(), cells(entry), entry.clone(), more["two_by_two"][name].clone()))
        .collect()
}

/// NaN or null in the reference means undefined.
#[track_caller]
fn check_value(estimate: Estimate, reference: &Value, what: &str) {
    if reference.is_null() || number(reference).is_nan() {
        assert_eq!(estimate.get(), Err(Error::Undefined), "{what}");
        assert_eq!(estimate.value.to_bits(), f64::NAN.to_bits(), "{what}");
    } else {
        assert_close(estimate.get().expect(what), number(reference), STATISTIC, what);
    }
}

/// Null, or a single point, in the reference means no interval.
#[track_caller]
fn check_limits(estimate: Estimate, [lower, upper]: [&Value; 2], method: Method, what: &str) {
    if lower.is_null() || lower == upper || !estimate.defined {
        assert_eq!(estimate.interval(), Err(Error::Undefined), "{what}");
    } else {
        assert_eq!(estimate.method, method, "{what}");
        assert_close(estimate.lower, number(lower), STATISTIC, what);
        assert_close(estimate.upper, number(upper), STATISTIC, what);
    }
}

#[track_caller]
fn check_entry(estimate: Estimate, entry: &Value, limits: &str, method: Method, what: &str) {
    check_value(estimate, &entry["estimate"], what);
    check_limits(estimate, [&entry[limits][0], &entry[limits][1]], method, what);
}

#[track_caller]
fn check_triple(estimate: Estimate, triple: &Value, method: Method, what: &str) {
    check_value(estimate, &triple[0], what);
    check_limits(estimate, [&triple[1], &triple[2]], method, what);
}

fn percent(estimate: Estimate) -> String {
    format!("{:.1} ({:.1}, {:.1})", 100.0 * estimate.value, 100.0 * estimate.lower, 100.0 * estimate.upper)
}

#[test]
fn proportions_and_their_intervals_agree_with_mpmath() {
    let kinds = [
        (Interval::Wilson, "wilson", Method::Wilson),
        (Interval::Exact, "clopper_pearson", Method::ClopperPearson),
    ];
    for (name, cells, entry, _) in references() {
        for (interval, limits, method) in kinds {
            let it = summary(cells, interval, Correction::None);
            let fields = [
                ("sensitivity", it.sensitivity),
                ("sensitivity", it.positive_agreement),
                ("specificity", it.specificity),
                ("specificity", it.negative_agreement),
                ("ppv", it.ppv),
                ("npv", it.npv),
                ("accuracy", it.accuracy),
                ("prevalence", it.prevalence),
            ];
            for (key, field) in fields {
                check_entry(field, &entry["exact"][key], limits, method, &format!("{name} {key} {limits}"));
            }
        }
    }
}

#[test]
fn ratios_indices_and_tests_agree_with_mpmath() {
    for (name, cells, entry, more) in references() {
        let (it, exact) = (plain(cells), &entry["exact"]);
        for (key, field) in
            [("lr_positive", it.lr_positive), ("lr_negative", it.lr_negative), ("dor", it.odds_ratio)]
        {
            check_entry(field, &exact[key], "log_ci", Method::Log, &format!("{name} {key}"));
        }
        for (key, field) in [("youden", it.youden), ("f1", it.f1), ("mcc", it.mcc), ("kappa", it.kappa)] {
            check_value(field, &exact[key], &format!("{name} {key}"));
        }
        check_value(it.no_information_p, &more["no_information_p"], &format!("{name} no-information p"));
        check_value(it.mcnemar_corrected_p, &more["mcnemar_p"], &format!("{name} McNemar"));
    }
}

#[test]
fn the_summary_has_what_caret_prints() {
    // caret loses digits on the huge tables.
    for (name, cells, entry, _) in references().into_iter().filter(|(name, ..)| !name.starts_with("huge")) {
        let it = plain(cells);
        let fields = [
            ("AccuracyNull", it.no_information_rate),
            ("AccuracyPValue", it.no_information_p),
            ("McnemarPValue", it.mcnemar_corrected_p),
            ("Detection Rate", it.detection_rate),
            ("Detection Prevalence", it.detection_prevalence),
            ("Balanced Accuracy", it.balanced_accuracy),
        ];
        for (key, field) in fields {
            check_value(field, &entry["caret"][key], &format!("{name} {key}"));
        }
    }
}

#[test]
fn half_is_added_only_when_asked_and_is_flagged() {
    for (name, cells, entry, more) in references() {
        let (it, uncorrected) = (summary(cells, Interval::Wilson, Correction::AddHalf), plain(cells));
        if uncorrected.youden.defined {
            check_entry(
                it.odds_ratio,
                &entry["exact"]["dor_plus_half"],
                "log_ci",
                Method::CorrectedLog,
                &name,
            );
            check_triple(it.lr_positive, &more["lr_positive_plus_half"], Method::CorrectedLog, &name);
            check_triple(it.lr_negative, &more["lr_negative_plus_half"], Method::CorrectedLog, &name);
        } else {
            assert!(!it.odds_ratio.defined && !it.lr_positive.defined && !it.lr_negative.defined);
        }
        assert_eq!(it.accuracy, uncorrected.accuracy);
    }
    let it = plain([8, 0, 2, 10]);
    assert_eq!(
        [it.lr_positive.value, it.odds_ratio.value, it.lr_negative.value],
        [f64::INFINITY, f64::INFINITY, 0.2]
    );
    let odds = summary([8, 0, 2, 10], Interval::Wilson, Correction::AddHalf).odds_ratio;
    assert_eq!(format!("{:.1} {:.6} {:.3}", odds.value, odds.lower, odds.upper), "71.4 3.004555 1696.744");
}

#[test]
fn classes_and_cells_are_not_swapped() {
    let it = table([2, 1, 6, 4]);
    assert_eq!([it.sensitivity(), it.specificity(), it.ppv(), it.npv()], [0.25, 0.8, 2.0 / 3.0, 0.4].map(Ok));
    assert_eq!([it.accuracy(), it.prevalence()], [6.0 / 13.0, 8.0 / 13.0].map(Ok));
    assert_eq!([it.lr_positive(), it.lr_negative(), it.odds_ratio()], [1.25, 0.9375, 4.0 / 3.0].map(Ok));
}

#[test]
fn one_class_leaves_only_some_statistics_undefined() {
    let it = table([0, 0, 0, 3]);
    assert_eq!([it.specificity(), it.npv()], [Ok(1.0); 2]);
    assert_eq!([it.sensitivity(), it.ppv(), it.statistic(Statistic::Mcc)], [Err(Error::Undefined); 3]);
    assert_eq!(table([0; 4]).summary(SummaryOptions::default()), Err(Error::Empty));
}

#[test]
fn limits_stay_within_zero_and_one() {
    for (interval, expected) in
        [(Interval::Wilson, "0 0.2425 0.7575 1"), (Interval::Exact, "0 0.2646 0.7354 1")]
    {
        let ConfusionSummary { sensitivity: none, specificity: all, .. } =
            summary([0, 0, 12, 12], interval, Correction::None);
        assert_eq!(format!("{} {:.4} {:.4} {}", none.lower, none.upper, all.lower, all.upper), expected);
    }
}

#[test]
fn figures_from_fda_submissions_are_reproduced() {
    let k142965 = plain([72, 7, 11, 72]);
    assert_eq!(percent(k142965.positive_agreement), "86.7 (77.8, 92.4)");
    assert_eq!(percent(k142965.negative_agreement), "91.1 (82.8, 95.6)");
    let mut pooled = table([72, 7, 11, 72]);
    pooled.merge(&table([107, 1, 1, 50])).and_then(|()| pooled.merge(&table([68, 0, 6, 82]))).unwrap();
    assert_eq!(pooled, table([247, 8, 18, 204]));

    let k071101 = summary([12, 7, 1, 100], Interval::Exact, Correction::None);
    assert_eq!(percent(k071101.sensitivity), "92.3 (64.0, 99.8)");
    assert_eq!(percent(k071101.specificity), "93.5 (87.0, 97.3)");
}

#[test]
fn equivocal_and_invalid_results_are_reported_both_ways() {
    let neither = Counts {
        equivocal_positives: 5,
        equivocal_negatives: 6,
        invalid_positives: 7,
        invalid_negatives: 8,
        ..Counts::default()
    };
    let mut whole = Confusion::from_counts(0, &neither);
    let undecided = whole.summary(SummaryOptions::default()).unwrap();
    assert_eq!([undecided.indeterminate_rate.value, undecided.worst_case_sensitivity.value], [1.0, 0.0]);
    assert!(!undecided.accuracy.defined && !undecided.no_information_p.defined);

    whole.merge(&table([40, 3, 10, 21])).unwrap();
    let (it, without) = (whole.summary(SummaryOptions::default()).unwrap(), plain([40, 3, 10, 21]));
    assert_eq!(
        [it.sensitivity, it.specificity, it.odds_ratio],
        [without.sensitivity, without.specificity, without.odds_ratio]
    );
    assert_eq!(
        [it.equivocal_rate.value, it.invalid_rate.value, it.indeterminate_rate.value],
        [0.11, 0.15, 0.26]
    );
    let as_wrong = plain([40, 3 + 6 + 8, 10 + 5 + 7, 21]);
    assert_eq!(
        [it.worst_case_sensitivity, it.worst_case_specificity],
        [as_wrong.sensitivity, as_wrong.specificity]
    );
}

#[test]
fn any_counts_give_figures_inside_their_limits() {
    let mut random = Random::new(1);
    for round in 0..600 {
        let cells = [(); 4].map(|()| [0, 1, u64::MAX, u64::MAX >> random.below(64)][random.below(4)]);
        let level = Level::new([0.5, 0.95, 0.999_999][round % 3]).unwrap();
        let options = SummaryOptions {
            level,
            interval: [Interval::Wilson, Interval::Exact][round % 2],
            ..Default::default()
        };
        if cells == [0; 4] {
            continue;
        }
        let it = table(cells).summary(options).unwrap_or_else(|error| panic!("{cells:?}: {error}"));
        let mut estimates =
            vec![it.sensitivity, it.npv, it.accuracy, it.lr_positive, it.lr_negative, it.odds_ratio];
        if it.youden.defined {
            let projection = table(cells).project(random.unit(), 1, level).unwrap();
            estimates.extend([projection.ppv, projection.npv]);
        }
        for estimate in estimates.iter().filter(|estimate| estimate.interval().is_ok()) {
            assert!((estimate.lower..=estimate.upper).contains(&estimate.value), "{cells:?}: {estimate:?}");
        }
        for index in [it.youden, it.kappa, it.mcc, it.f1, it.no_information_p, it.mcnemar_corrected_p] {
            assert!(!index.defined || index.value.abs() <= 1.0, "{cells:?}: {index:?}");
        }
    }
}

#[test]
fn projections_agree_with_mpmath() {
    for (name, cells, _, more) in references() {
        let Some(projections) = more["projections"].as_array() else {
            assert_eq!(table(cells).project(0.1, 1000, Level::default()), Err(Error::Undefined));
            continue;
        };
        let method = if cells.contains(&0) { Method::ExactLimits } else { Method::Mercaldo };
        for reference in projections {
            let it = table(cells).project(number(&reference["prevalence"]), 1000, Level::default()).unwrap();
            check_triple(it.ppv, &reference["ppv"], method, &format!("{name} PPV"));
            check_triple(it.npv, &reference["npv"], method, &format!("{name} NPV"));
            let counts = [it.true_positives, it.false_positives, it.false_negatives, it.true_negatives];
            for (count, expected) in counts.into_iter().zip(numbers(&reference["per_1000"])) {
                assert_close(count, expected, STATISTIC, &name);
            }
        }
    }
}

#[test]
fn predictive_values_from_counts_rates_and_ratios_agree_with_caret() {
    let it = table([2868, 268, 1228, 3828]);
    for reference in expected("confusion")["two_normal_at_prevalence"].as_array().unwrap() {
        let prevalence = number(&reference["Prevalence"]);
        let from_rates = Projection::from_rates(2868.0 / 4096.0, 3828.0 / 4096.0, prevalence, 1).unwrap();
        for projection in [it.project(prevalence, 1, Level::default()).unwrap(), from_rates] {
            check_value(projection.ppv, &reference["Pos Pred Value"], "PPV");
            check_value(projection.npv, &reference["Neg Pred Value"], "NPV");
        }
        let after_positive = post_test_probability(prevalence, it.lr_positive().unwrap()).unwrap();
        assert_close(after_positive, number(&reference["Pos Pred Value"]), STATISTIC, "post-test");
    }
}

#[test]
fn certainty_and_bad_input_in_projections_are_named() {
    let it = table([8, 1, 2, 10]);
    let nobody = it.project(0.0, 11, Level::default()).unwrap();
    assert_eq!([nobody.ppv.value, nobody.npv.value, nobody.false_positives], [0.0, 1.0, 1.0]);
    assert_eq!([nobody.ppv.interval(), nobody.npv.interval()], [Err(Error::Undefined); 2]);
    assert_eq!(table([0; 4]).project(0.1, 1, Level::default()), Err(Error::Empty));
    for bad in [-0.1, 1.1, f64::NAN] {
        assert_eq!(it.project(bad, 1, Level::default()), Err(Error::InvalidProbability));
        assert_eq!(Projection::from_rates(bad, 0.5, 0.5, 1), Err(Error::InvalidProbability));
        assert_eq!(Projection::from_rates(0.5, bad, 0.5, 1), Err(Error::InvalidProbability));
        assert_eq!(post_test_probability(bad, 2.0), Err(Error::InvalidProbability));
    }
    assert_eq!(
        [post_test_probability(0.2, f64::INFINITY), post_test_probability(0.2, 0.0)],
        [Ok(1.0), Ok(0.0)]
    );
    assert_eq!(
        [post_test_probability(0.0, f64::INFINITY), post_test_probability(1.0, 0.0)],
        [Err(Error::Undefined); 2]
    );
    assert_eq!(
        [post_test_probability(0.2, -1.0), post_test_probability(0.2, f64::NAN)],
        [Err(Error::InvalidArgument); 2]
    );
}
