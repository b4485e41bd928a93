//! Scores against R, scikit-learn and `f64` arithmetic.

use super::*;

fn column_means(rows: &[f64], inputs: usize) -> Vec<f64> {
    let mean = |input| rows.iter().skip(input).step_by(inputs).sum::<f64>() / (rows.len() / inputs) as f64;
    (0..inputs).map(mean).collect()
}

fn column_ranges(rows: &[f32], inputs: usize) -> Vec<Range> {
    let column = |input| rows.iter().skip(input).step_by(inputs).copied();
    let range = |input| Range {
        min: column(input).fold(f32::MAX, f32::min),
        max: column(input).fold(f32::MIN, f32::max),
    };
    (0..inputs).map(range).collect()
}

/// Holds both two-class models to their tolerances on every row, with the columns' own means and ranges.
fn check_rows(name: &str, coefficients: &Coefficients<'_>, rows: &[f64]) {
    let (inputs, samples) = (coefficients.input_count(), narrow(rows));
    let (centres, ranges) = (column_means(rows, inputs), column_ranges(&samples, inputs));
    let coefficients = Coefficients { centres: &centres, ranges: &ranges, ..*coefficients };
    let (mut storage, mut other) = (vec![0; coefficients.words()], vec![0; coefficients.words()]);
    let (float, _) = coefficients.to_logistic(&mut storage).unwrap();
    let (integer, _) = coefficients.to_logistic_i16(&mut other).unwrap();
    let mut codes = vec![0; inputs];
    for sample in samples.chunks(inputs) {
        let error = f64::from(float.probability(sample).unwrap().0)
            - sigmoid(exact_logit(&coefficients, 0, &widen(sample)));
        assert!(error.abs() <= PROBABILITY_F32, "{name}: {error:e}");

        quantise(integer.ranges, sample, &mut codes).unwrap();
        let quantised: Vec<_> = ranges.iter().zip(&codes).map(|(range, &code)| range.value(code)).collect();
        let error = f64::from(integer.probability(&codes).unwrap().0) / 32768.0
            - sigmoid(exact_logit(&coefficients, 0, &quantised));
        assert!(error.abs() <= PROBABILITY_I16, "{name}, in integers: {error:e}");
    }
}

fn all_wisconsin_rows(columns: &[usize]) -> Vec<f64> {
    ["train", "test"].iter().flat_map(|split| Split::load("wdbc", split).columns(columns)).collect()
}

#[test]
fn the_wisconsin_models_agree_with_r() {
    let pair = [Interaction::pair(0, 1)];
    let models = [
        ("radius", &[0][..], &[][..]),
        ("radius_texture", &[0, 1], &[]),
        ("interaction", &[0, 1], &pair),
        ("four", &[0, 1, 6, 8], &[]),
    ];
    for (name, columns, interactions) in models {
        let reference = &expected("glm")["models"][name];
        let (fitted, rows) = (numbers(&reference["coef"]), all_wisconsin_rows(columns));
        let coefficients = Coefficients { interactions, ..Coefficients::new(&fitted[..1], &fitted[1..]) };
        check_rows(name, &coefficients, &rows);

        let (centres, mut storage) = (column_means(&rows, columns.len()), [0; words(1, 4, 1)]);
        let (model, _) =
            Coefficients { centres: &centres, ..coefficients }.to_logistic(&mut storage).unwrap();
        let samples = narrow(&numbers(&reference["predictions"]["x"]));
        for (sample, link) in samples.chunks(columns.len()).zip(numbers(&reference["predictions"]["link"])) {
            assert!(
                (f64::from(model.probability(sample).unwrap().0) - sigmoid(link)).abs() <= PROBABILITY_F32
            );
        }
    }
}

#[test]
fn thirty_standardised_features_agree_with_scikit_learn() {
    let reference = &expected("glm")["l2"];
    let [intercept, weights, means, scales] =
        ["intercept", "coef", "mean", "sd"].map(|key| numbers(&reference[key]));
    let coefficients =
        Coefficients { means: &means, scales: &scales, ..Coefficients::new(&intercept, &weights) };
    check_rows("l2", &coefficients, &all_wisconsin_rows(&Vec::from_iter(0..30)));

    let mut owned = OwnedLogistic::<{ words(1, 30, 0) }>::new();
    owned.set(&coefficients).unwrap();
    for (row, probability) in Split::load("wdbc", "test").rows.iter().zip(numbers(&reference["test_prob"])) {
        assert!(
            (f64::from(owned.model().probability(&narrow(row)).unwrap().0) - probability).abs()
                <= PROBABILITY_F32
        );
    }
}

#[test]
fn the_iris_softmax_agrees_with_scikit_learn() {
    let reference = &expected("glm")["multinomial_l2"];
    let (intercepts, weights) = (numbers(&reference["intercept"]), numbers(&reference["coef"]));
    let centres = column_means(&Split::load("iris", "train").columns(&[0, 1, 2, 3]), 4);
    let mut owned = OwnedSoftmax::<{ words(3, 4, 0) }>::new();
    owned.set(&Coefficients { centres: &centres, ..Coefficients::new(&intercepts, &weights) }).unwrap();
    for (row, wanted) in
        Split::load("iris", "test").rows.iter().zip(reference["test_prob"].as_array().unwrap())
    {
        let mut probabilities = [0.0; 3];
        let class = owned.model().probabilities(&narrow(row), &mut probabilities).unwrap();
        for (other, probability) in probabilities.into_iter().enumerate() {
            assert!((f64::from(probability) - number(&wanted[other])).abs() <= PROBABILITY_F32);
            assert!(number(&wanted[class]) >= number(&wanted[other]));
        }
    }
}

#[test]
fn a_large_offset_with_a_small_spread_keeps_its_digits() {
    let mut random = Random::new(1);
    let rows: Vec<_> = (0..3000).map(|_| 30000.0 + 20.0 * random.normal()).collect();
    check_rows("one input", &Coefficients::new(&[-3000.3], &[0.1]), &rows);
    // (a - 30000) (b - 30000) / 1000, multiplied out.
    let product = Coefficients::new(&[900_000.0], &[-30.0, -30.0, 0.001]);
    check_rows("a product", &Coefficients { interactions: &[Interaction::pair(0, 1)], ..product }, &rows);
}

#[test]
fn the_intercept_is_kept() {
    let probability = Logistic::new(-3.0, &[1.0]).probability(&[2.0]).unwrap();
    assert!((f64::from(probability.0) - 0.268_941_4).abs() <= PROBABILITY_F32);
}
