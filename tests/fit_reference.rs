//! Fits and their inference against R and scikit-learn.

mod support;

use dxkit::fit::{Design, Fit, FitPenalty, FitTerm, FitTest, FitWeights, Fitted, Recalibration, Rows};
use dxkit::inputs::{Range, quantise};
use dxkit::logistic::Logistic;
use dxkit::stats::{Estimate, Level, Method};
use dxkit::{Error, Truth};
use serde_json::Value;
use support::fit::{assert_all_close, started};
use support::tolerance::{FIT, PROBABILITY_F32};
use support::{Split, assert_close, expected, number, numbers};

/// Radius, texture, concavity and symmetry.
const FOUR: [usize; 4] = [0, 1, 6, 8];
const MAINS: [FitTerm; 4] = [FitTerm::input(0), FitTerm::input(1), FitTerm::input(2), FitTerm::input(3)];

fn wisconsin(columns: &[usize]) -> (Vec<f64>, Vec<Truth>) {
    let train = Split::load("wdbc", "train");
    (train.columns(columns), train.truths())
}

fn design(name: &str) -> Design<'static> {
    const CROSSED: [FitTerm; 3] = [MAINS[0], MAINS[1], FitTerm::pair(0, 1)];
    let terms = match name {
        "null" => &[][..],
        "radius" => &MAINS[..1],
        "radius_texture" => &MAINS[..2],
        "interaction" => &CROSSED,
        _ => &MAINS,
    };
    Design::with_terms(4, terms)
}

fn limits(intervals: &[Estimate]) -> Vec<f64> {
    intervals.iter().flat_map(|interval| interval.interval().unwrap()).collect()
}

fn assert_errors(fitted: &Fitted, model: &Value) {
    let count = fitted.coefficients().len();
    let errors: Vec<_> = (0..count).map(|index| fitted.coefficient(index).unwrap().standard_error).collect();
    let mut covariance = vec![0.0; count * count];
    fitted.covariance(&mut covariance).unwrap();
    assert_all_close(fitted.coefficients(), model, "coef");
    assert_all_close(&errors, model, "se");
    assert_all_close(&covariance, model, "cov");
}

fn assert_wald(fitted: &Fitted, model: &Value) -> Vec<Estimate> {
    assert_errors(fitted, model);
    let indices = 0..fitted.coefficients().len();
    let table: Vec<_> = indices.clone().map(|index| fitted.coefficient(index).unwrap()).collect();
    assert_all_close(&table.iter().map(|line| line.z).collect::<Vec<_>>(), model, "z");
    assert_all_close(&table.iter().map(|line| line.p_value).collect::<Vec<_>>(), model, "p");
    let wald: Vec<_> = indices.map(|index| fitted.wald_interval(index, Level::default()).unwrap()).collect();
    assert_all_close(&limits(&wald), model, "wald_ci");
    wald
}

fn profiles(fit: &mut Fit, rows: &Rows, level: Level) -> Vec<Estimate> {
    let count = fit.result().unwrap().coefficients().len();
    (0..count).map(|index| fit.profile_interval(index, level, rows).unwrap()).collect()
}

fn assert_glm(fit: &mut Fit, rows: &Rows, model: &Value) {
    let fitted = fit.run(rows).unwrap();
    let (wald, summary) = (assert_wald(&fitted, model), fitted.summary());
    for (key, value) in [
        ("deviance", summary.deviance),
        ("null_deviance", summary.null_deviance),
        ("log_lik", summary.log_likelihood),
        ("aic", summary.aic),
        ("df_residual", summary.residual_df as f64),
        ("df_null", summary.null_df as f64),
    ] {
        assert_all_close(&[value], model, key);
    }
    let profile = profiles(fit, rows, Level::default());
    assert_all_close(&limits(&profile), model, "profile_ci");
    assert!(profile.iter().all(|interval| interval.method == Method::Profile));
    for (key, intervals) in [("odds_ratio_wald_ci", wald), ("odds_ratio_profile_ci", profile)] {
        let ratios: Vec<_> = intervals.iter().map(|interval| interval.odds_ratio(1.0).unwrap()).collect();
        assert_all_close(&ratios.iter().map(|ratio| ratio.value).collect::<Vec<_>>(), model, "odds_ratio");
        assert_all_close(&limits(&ratios), model, key);
    }
}

#[test]
fn the_four_wisconsin_models_and_their_predictions_agree_with_r() {
    let (x, truths) = wisconsin(&FOUR);
    let rows = Rows::new(&x, &truths);
    for (name, model) in expected("glm")["models"].as_object().unwrap() {
        let mut fit = started(&design(name));
        assert_glm(&mut fit, &rows, model);

        let (fitted, wanted) = (fit.result().unwrap(), &model["predictions"]);
        let at_estimate = design(name).log_likelihood(&numbers(&model["coef"]), &rows).unwrap();
        assert_all_close(&[at_estimate], model, "log_lik");
        let predict = |sample: &Value| {
            let mut sample = numbers(sample);
            // Inputs in no term are not read.
            sample.resize(4, f64::NAN);
            fitted.predict(&sample, Level::default()).unwrap()
        };
        let all: Vec<_> = wanted["x"].as_array().unwrap().iter().map(predict).collect();
        let probabilities: Vec<_> = all.iter().map(|one| one.probability).collect();
        assert_all_close(&all.iter().map(|one| one.logit.value).collect::<Vec<_>>(), wanted, "link");
        assert_all_close(&all.iter().map(|one| one.standard_error).collect::<Vec<_>>(), wanted, "link_se");
        assert_all_close(&probabilities.iter().map(|one| one.value).collect::<Vec<_>>(), wanted, "prob");
        assert_all_close(&limits(&probabilities), wanted, "prob_ci");
    }
}

fn assert_test(test: FitTest, wanted: &Value, key: &str) {
    assert_eq!(f64::from(test.degrees_of_freedom), number(&wanted["df"]));
    assert_all_close(&[test.statistic], wanted, key);
    assert_all_close(&[test.p_value], wanted, &format!("{key}_p"));
}

#[test]
fn nested_tests_agree_with_r() {
    let (x, truths) = wisconsin(&FOUR);
    let rows = Rows::new(&x, &truths);
    for wanted in expected("glm")["nested"].as_array().unwrap() {
        let [mut small, mut large] =
            ["small", "large"].map(|key| started(&design(wanted[key].as_str().unwrap())));
        let small = small.run(&rows).unwrap();
        assert_test(large.run(&rows).unwrap().likelihood_ratio_test(&small).unwrap(), wanted, "lrt");
        assert_test(large.score_test(&small, &rows).unwrap(), wanted, "score");
        if wanted["df"] == 1 {
            assert_test(large.term_test(small.coefficients().len(), &rows).unwrap(), wanted, "lrt");
        }
    }
}

#[test]
fn frequency_weights_agree_with_r() {
    let (x, truths) = wisconsin(&[0, 1]);
    let weights: Vec<_> = (0..truths.len()).map(|row| (row % 4) as f64).collect();
    let mut fit = started(&Design { weights: FitWeights::Frequency, ..Design::new(2) });
    assert_glm(&mut fit, &Rows::new(&x, &truths).weighted(&weights), &expected("glm")["weighted"]["integer"]);
}

#[test]
fn firth_estimates_and_errors_agree_with_brglm2() {
    let iris = ["train", "test"].map(|split| Split::load("iris", split));
    for (name, model) in
        expected("glm")["firth"].as_object().unwrap().iter().filter(|(_, model)| model.is_object())
    {
        let (x, classes): (Vec<f64>, Vec<u8>) = if name == "iris_setosa" {
            let rows = iris.iter().flat_map(|split| split.rows.iter().zip(&split.labels));
            rows.map(|(row, &species)| (row[2], u8::from(species == 0))).unzip()
        } else {
            (numbers(&model["x"]), numbers(&model["y"]).iter().map(|&y| y as u8).collect())
        };
        let mut fit = started(&Design { penalty: FitPenalty::Firth, ..Design::new(1) });
        let fitted = fit.run(&Rows::with_classes(&x, &classes)).unwrap();
        assert_errors(&fitted, model);
        assert_all_close(&[fitted.summary().deviance], model, "deviance");
        assert_all_close(&[fitted.summary().penalised_log_likelihood], model, "penalised_log_lik");
        assert!(fitted.coefficient(1).unwrap().p_value.is_nan(), "Wald's p is not offered");
    }
}

#[test]
fn the_thirty_wisconsin_features_are_separated() {
    let (x, truths) = wisconsin(&(0..30).collect::<Vec<_>>());
    assert_eq!(expected("glm")["separation"]["completely_separated"], true);
    let mut fit = started(&Design::new(30));
    assert_eq!(fit.run(&Rows::new(&x, &truths)).err(), Some(Error::Separation));
    assert_eq!(fit.result().err(), Some(Error::Separation));
}

#[test]
fn standardised_l2_agrees_with_scikit_learn_and_offers_no_inference() {
    let (x, truths) = wisconsin(&(0..30).collect::<Vec<_>>());
    let (rows, model) = (Rows::new(&x, &truths), &expected("glm")["l2"]);
    let mut fit = started(&Design { penalty: FitPenalty::L2, lambda: 1.0, ..Design::new(30) });
    let fitted = fit.run(&rows).unwrap();
    let standardised: Vec<_> =
        fitted.coefficients()[1..].iter().zip(numbers(&model["sd"])).map(|(b, sd)| b * sd).collect();
    assert_all_close(&standardised, model, "coef");
    assert_all_close(&[fitted.logit(&numbers(&model["mean"])).unwrap()], model, "intercept");
    assert_all_close(&[fitted.summary().log_likelihood], model, "log_lik");
    assert_all_close(&[-fitted.summary().penalised_log_likelihood], model, "objective");
    let test = Split::load("wdbc", "test");
    let predict = |row: &Vec<f64>| fitted.predict(row, Level::default()).unwrap().probability;
    assert_all_close(&test.rows.iter().map(|row| predict(row).value).collect::<Vec<_>>(), model, "test_prob");

    assert_eq!(predict(&test.rows[0]).method, Method::None);
    assert!(fitted.coefficient(1).unwrap().standard_error.is_nan() && fitted.summary().aic.is_nan());
    assert_eq!(fitted.wald_interval(1, Level::default()), Err(Error::NoInference));
    assert_eq!(fitted.covariance(&mut [0.0; 961]), Err(Error::NoInference));
    assert_eq!(fitted.likelihood_ratio_test(&fitted), Err(Error::NoInference));
    assert_eq!(fit.profile_interval(1, Level::default(), &rows), Err(Error::NoInference));
    assert_eq!(fit.term_test(1, &rows), Err(Error::NoInference));
}

#[test]
fn raw_l2_softmax_agrees_with_scikit_learn() {
    let (train, model) = (Split::load("iris", "train"), &expected("glm")["multinomial_l2"]);
    let mut fit =
        started(&Design { penalty: FitPenalty::L2Raw, lambda: 1.0, softmax_classes: 3, ..Design::new(4) });
    let fitted = fit.run(&Rows::with_classes(&train.rows.concat(), &train.labels)).unwrap();
    let classes = || fitted.coefficients().chunks(5);
    assert_all_close(&classes().map(|class| class[0]).collect::<Vec<_>>(), model, "intercept");
    assert_all_close(&classes().flat_map(|class| class[1..].to_vec()).collect::<Vec<_>>(), model, "coef");
    assert_close(fitted.summary().log_likelihood, number(&model["log_lik"]), FIT, "log likelihood");
    assert_all_close(&[-fitted.summary().penalised_log_likelihood], model, "objective");
    let shares = |row: &Vec<f64>| {
        let mut shares = [0.0; 3];
        fitted.class_probabilities(row, &mut shares).unwrap();
        shares
    };
    let all: Vec<_> = Split::load("iris", "test").rows.iter().flat_map(shares).collect();
    assert_all_close(&all, model, "test_prob");
}

#[test]
fn firth_p_values_and_intervals_agree_with_logistf() {
    for model in expected("fit")["firth"].as_object().unwrap().values() {
        let (x, weights) = (numbers(&model["x"]), numbers(&model["weights"]));
        let classes: Vec<_> = numbers(&model["y"]).iter().map(|&y| y as u8).collect();
        let (rows, inputs) = (Rows::with_classes(&x, &classes).weighted(&weights), x.len() / classes.len());
        let design =
            Design { penalty: FitPenalty::Firth, weights: FitWeights::Frequency, ..Design::new(inputs) };
        let mut fit = started(&design);
        assert_all_close(fit.run(&rows).unwrap().coefficients(), model, "coef");
        let intervals = profiles(&mut fit, &rows, Level::default());
        assert_all_close(&limits(&intervals), model, "profile_ci");
        assert_eq!(intervals[0].method, Method::PenalisedProfile);
        let p: Vec<_> = (0..=inputs).map(|index| fit.term_test(index, &rows).unwrap().p_value).collect();
        assert_all_close(&p, model, "p");
    }
}

#[test]
fn sampling_weights_get_sandwich_errors_and_no_likelihood_tests() {
    let (x, truths) = wisconsin(&[0, 1]);
    for (name, model) in expected("fit")["sandwich"].as_object().unwrap() {
        let weights = numbers(&model["weights"]);
        let rows = Rows::new(&x, &truths).weighted(&weights);
        let mut fit = started(&Design { weights: FitWeights::Sampling, ..Design::new(2) });
        let fitted = fit.run(&rows).unwrap();
        assert_eq!(assert_wald(&fitted, model)[1].method, Method::Sandwich);
        if name == "balanced" {
            let glm = &expected("glm")["weighted"]["balanced"];
            assert_all_close(fitted.coefficients(), glm, "coef");
            assert_all_close(&[fitted.summary().deviance], glm, "deviance");
            assert_all_close(&[fitted.summary().null_deviance], glm, "null_deviance");
        }
        assert!(fitted.summary().aic.is_nan());
        assert_eq!(fitted.likelihood_ratio_test(&fitted), Err(Error::NoInference));
        assert_eq!(fit.profile_interval(1, Level::default(), &rows), Err(Error::NoInference));
    }
}

#[test]
fn products_with_and_without_their_margins_agree_with_r_and_become_device_models() {
    let (x, truths) = wisconsin(&[0, 1, 8]);
    let three_way: &[&[u16]] = &[&[0], &[1], &[2], &[0, 1], &[2, 0], &[1, 2], &[2, 0, 1]];
    let ranges = [(5.0, 30.0), (9.0, 40.0), (0.1, 0.31)].map(|(min, max)| Range { min, max });
    for (name, terms) in [("three_way", three_way), ("no_margins", &[&[1], &[0, 1]])] {
        let terms: Vec<_> = terms.iter().map(|inputs| FitTerm::product(inputs).unwrap()).collect();
        let mut fit = started(&Design::with_terms(3, &terms));
        assert_all_close(
            fit.run(&Rows::new(&x, &truths)).unwrap().coefficients(),
            &expected("fit")[name],
            "coef",
        );

        let (mut floats, mut integers) = ([0; 64], [0; 64]);
        let source = fit.device_coefficients(&ranges).unwrap();
        let (float, float_accuracy) = source.to_logistic(&mut floats).unwrap();
        let (integer, integer_accuracy) = source.to_logistic_i16(&mut integers).unwrap();
        assert!(float_accuracy.logit < 1e-3 && integer_accuracy.logit < 0.1);
        for row in x.as_chunks::<3>().0 {
            let (sample, mut codes) = (row.map(|value| value as f32), [0; 3]);
            let logit = fit.result().unwrap().logit(&sample).unwrap();
            quantise(&ranges, &sample, &mut codes).unwrap();
            assert!((f64::from(float.logit(&sample).unwrap().0) - logit).abs() <= float_accuracy.logit);
            assert!(
                (f64::from(integer.logit(&codes).unwrap().0) / 4096.0 - logit).abs()
                    <= integer_accuracy.logit
            );
        }
    }
}

#[test]
fn a_softmax_fit_becomes_a_device_model() {
    let train = Split::load("iris", "train");
    let mut fit =
        started(&Design { penalty: FitPenalty::L2Raw, lambda: 1.0, softmax_classes: 3, ..Design::new(4) });
    fit.run(&Rows::with_classes(&train.rows.concat(), &train.labels)).unwrap();
    let mut storage = [0; 64];
    let (model, _) = fit.device_coefficients(&[]).unwrap().to_softmax(&mut storage).unwrap();
    let wanted = numbers(&expected("glm")["multinomial_l2"]["test_prob"]);
    for (row, wanted) in Split::load("iris", "test").rows.iter().zip(wanted.chunks(3)) {
        let (sample, mut shares): (Vec<_>, _) = (row.iter().map(|&value| value as f32).collect(), [0.0; 3]);
        model.probabilities(&sample, &mut shares).unwrap();
        assert!(
            shares
                .iter()
                .zip(wanted)
                .all(|(&share, wanted)| (f64::from(share) - wanted).abs() <= PROBABILITY_F32)
        );
    }
}

#[test]
fn recalibration_agrees_with_r() {
    let (radii, truths) = wisconsin(&[0]);
    let logits: Vec<_> =
        radii.iter().map(|radius| ((64.0 * (1.5 * radius - 20.0)).round_ties_even() / 64.0) as f32).collect();
    let wanted = &expected("fit")["recalibration"];
    let shift = Recalibration::fit_intercept(&logits, &truths).unwrap();
    assert_all_close(&[shift.intercept], wanted, "intercept");
    assert_eq!(shift.slope, 1.0);
    let line =
        Recalibration::fit_intercept_and_slope(&logits, &truths, &mut [0.0; Recalibration::WORKSPACE_LEN])
            .unwrap();
    assert_all_close(&[line.intercept, line.slope], wanted, "line");

    let old = Logistic { centres: &[14.0], ..Logistic::new(1.0, &[1.5]) };
    let (mut workspace, mut storage) = ([0.0; 4], [0; 8]);
    let (new, _) = line.apply(&old, &mut workspace).unwrap().to_logistic(&mut storage).unwrap();
    assert!((f64::from(new.logit(&[16.0]).unwrap().0) - (line.intercept + line.slope * 4.0)).abs() < 1e-6);

    // Separated samples still have an intercept, midway between them, but no slope.
    let (apart, truths) = ([-100.0, 160.0], [Truth::Negative, Truth::Positive]);
    assert_close(Recalibration::fit_intercept(&apart, &truths).unwrap().intercept, -30.0, FIT, "midway");
    assert_eq!(Recalibration::fit_intercept(&apart, &[Truth::Positive; 2]), Err(Error::SingleClass));
    assert_eq!(Recalibration::fit_intercept(&[0.0, f32::NAN], &truths), Err(Error::NotFinite));
}
