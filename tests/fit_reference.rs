//! Fits and their inference against R and scikit-learn.

mod support;

use dxkit::fit::{Design, Fit, FitPenalty, FitTerm, FitTest, FitWeights, Fitted, Rows};
use dxkit::stats::{Estimate, Level, Method};
use dxkit::{Error, Truth};
use serde_json::Value;
use support::fit::{assert_all_close, started};
use support::tolerance::FIT;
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
    assert_all_close(&table.iter().map(|line| line.p).collect::<Vec<_>>(), model, "p");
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
    assert_eq!(f64::from(test.df), number(&wanted["df"]));
    assert_all_close(&[test.statistic], wanted, key);
    assert_all_close(&[test.p], wanted, &format!("{key}_p"));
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
        assert!(fitted.coefficient(1).unwrap().p.is_nan(), "Wald's p is not offered");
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
