//! Scoring with logistic and softmax models, against R, scikit-learn and `f64` arithmetic.

mod support;

use dxkit::inputs::{Interaction, Range, quantise};
use dxkit::logistic::*;
use dxkit::{Batch, Call, Cutoff, Error, Rule};
use support::tolerance::{PROBABILITY_F32, PROBABILITY_I16, SMALL_PROBABILITY_F32};
use support::{Random, Split, assert_close, expected, number, numbers};

const UNIT: Logistic = Logistic::new(0.0, &[1.0]);

fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

fn narrow(values: &[f64]) -> Vec<f32> {
    values.iter().map(|&value| value as f32).collect()
}

fn widen(values: &[f32]) -> Vec<f64> {
    values.iter().map(|&value| value.into()).collect()
}

/// What the coefficients mean, worked out directly.
fn exact_logit(coefficients: &Coefficients<'_>, class: usize, sample: &[f64]) -> f64 {
    let z = |input: usize| {
        (sample[input] - coefficients.means.get(input).unwrap_or(&0.0))
            / coefficients.scales.get(input).unwrap_or(&1.0)
    };
    let product = |term: &Interaction| term.factors().unwrap().iter().map(|&input| z(input.into())).product();
    let terms: Vec<f64> =
        (0..sample.len()).map(z).chain(coefficients.interactions.iter().map(product)).collect();
    let weights = &coefficients.weights[class * terms.len()..];
    coefficients.intercepts[class]
        + terms.iter().zip(weights).map(|(term, weight)| term * weight).sum::<f64>()
}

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

#[test]
fn extreme_logits_do_not_overflow() {
    assert_eq!([-800.0, 0.0, 800.0].map(|logit| UNIT.probability(&[logit]).unwrap().0), [0.0, 0.5, 1.0]);
    assert_eq!([f32::MIN, f32::MAX].map(|logit| UNIT.probability(&[logit]).unwrap().0), [0.0, 1.0]);
    assert_close(
        UNIT.probability(&[-20.0]).unwrap().0.into(),
        2.061_154e-9,
        SMALL_PROBABILITY_F32,
        "p at -20",
    );
    assert_eq!([-800.0, 800.0].map(|logit| UNIT.log_probability(&[logit]).unwrap()), [-800.0, 0.0]);
}

#[test]
fn the_sigmoid_and_its_logarithm_keep_their_stated_errors() {
    for step in -1_000_000..1_000_000 {
        let logit = Logit(step as f32 * 1.1e-4);
        let (probability, exact) = (f64::from(logit.probability().unwrap().0), sigmoid(logit.0.into()));
        assert!((probability - exact).abs() <= 2.5e-7, "{logit:?}");
        if logit.0.abs() < 83.0 {
            assert_close(probability, exact, SMALL_PROBABILITY_F32, "probability");
            let logarithm = -(-f64::from(logit.0)).exp().ln_1p();
            assert_close(
                logit.log_probability().unwrap().into(),
                logarithm,
                SMALL_PROBABILITY_F32,
                "logarithm",
            );
        }
    }
}

fn integer_model<'a>(intercept: i32, weights: &'a [i16], interactions: &'a [Interaction]) -> LogisticI16<'a> {
    LogisticI16 { intercept, shift: 0, weights, ranges: &[], interactions, checksum: 0 }
}

#[test]
fn the_integer_sigmoid_rises_and_keeps_its_stated_error() {
    let mut previous = ProbabilityQ15(0);
    for logit in [i32::MIN].into_iter().chain(-70_000..70_000).chain([i32::MAX]) {
        let probability = integer_model(logit, &[0], &[]).probability(&[0]).unwrap();
        assert!((f64::from(probability.0) / 32768.0 - sigmoid(f64::from(logit) / 4096.0)).abs() <= 2.4e-4);
        assert!(probability >= previous);
        previous = probability;
    }
    assert_eq!(previous, ProbabilityQ15::ONE);
}

#[test]
fn the_integer_sum_cannot_wrap() {
    let squares = [Interaction::pair(0, 0); 255];
    let weights = [[i16::MIN; 255], [i16::MAX; 255]].concat();
    let sum = (255_i64 << 30) + 255 * 32767 * 32768;
    assert_eq!(integer_model(0, &weights, &squares).logit(&[i16::MIN; 255]), Ok(LogitQ12((sum >> 8) as i32)));
    assert_eq!(integer_model(i32::MAX, &[256], &[]).logit(&[1]), Err(Error::NumericRange));
    assert_eq!(integer_model(0, &[1; 256], &[]).logit(&[1; 256]), Err(Error::InvalidObject));
}

/// Random coefficients, some with products of up to seven inputs and without the products within them.
struct Drawn {
    numbers: [Vec<f64>; 5],
    interactions: Vec<Interaction>,
    ranges: Vec<Range>,
}

impl Drawn {
    fn new(random: &mut Random, classes: usize) -> Self {
        let inputs = 1 + random.below(40);
        let interactions: Vec<_> = (0..random.below(4))
            .map(|_| {
                let order = [2, 2, 3, 4, 7][random.below(5)];
                Interaction::new(&Vec::from_iter((0..order).map(|_| random.below(inputs.min(5)) as u16)))
                    .unwrap()
            })
            .collect();
        let scales: Vec<_> = (0..inputs).map(|_| (3.0 * random.normal()).exp()).collect();
        let means: Vec<_> = scales.iter().map(|scale| scale * 30.0 * random.normal()).collect();
        let mut around = |by: f64| -> Vec<f64> {
            means.iter().zip(&scales).map(|(mean, scale)| mean + scale * (by + random.unit() - 0.5)).collect()
        };
        let (low, centres, high) = (around(-1.0), around(0.0), around(1.0));
        let ranges =
            low.iter().zip(high).map(|(&min, max)| Range { min: min as f32, max: max as f32 }).collect();
        let mut normals = |count| (0..count).map(|_| 0.4 * random.normal()).collect();
        let numbers =
            [normals(classes), normals(classes * (inputs + interactions.len())), means, scales, centres];
        Self { numbers, interactions, ranges }
    }

    fn coefficients(&self) -> Coefficients<'_> {
        let [intercepts, weights, means, scales, centres] = &self.numbers;
        Coefficients {
            intercepts,
            weights,
            interactions: &self.interactions,
            means,
            scales,
            centres,
            ranges: &self.ranges,
        }
    }

    /// Half of the measurements are at an end of their range.
    fn sample(&self, random: &mut Random) -> Vec<f32> {
        let within = |range: &Range| range.min + (range.max - range.min) * (2.0 * random.unit() - 0.5) as f32;
        self.ranges
            .iter()
            .map(within)
            .zip(&self.ranges)
            .map(|(value, range)| value.clamp(range.min, range.max))
            .collect()
    }
}

#[test]
fn two_class_conversions_keep_the_errors_that_they_state() {
    let (mut random, mut tightest) = (Random::new(2), [0.0_f64; 2]);
    for _ in 0..200 {
        let drawn = Drawn::new(&mut random, 1);
        let coefficients = drawn.coefficients();
        let (mut storage, mut other) = (vec![0; coefficients.words()], vec![0; coefficients.words()]);
        let (float, float_bound) = coefficients.to_logistic(&mut storage).unwrap();
        let (integer, integer_bound) = coefficients.to_logistic_i16(&mut other).unwrap();
        assert_eq!((float.verify(), integer.verify()), (Ok(()), Ok(())));
        for _ in 0..50 {
            let (sample, mut codes) = (drawn.sample(&mut random), vec![0; float.input_count()]);
            quantise(integer.ranges, &sample, &mut codes).unwrap();
            let exact = exact_logit(&coefficients, 0, &widen(&sample));
            let logits = [
                float.logit(&sample).unwrap().0.into(),
                f64::from(integer.logit(&codes).unwrap().0) / 4096.0,
            ];
            let in_integers = f64::from(integer.probability(&codes).unwrap().0) / 32768.0;
            let probabilities = [float.probability(&sample).unwrap().0.into(), in_integers];
            for (kind, bound) in [float_bound, integer_bound].iter().enumerate() {
                tightest[kind] = tightest[kind].max((logits[kind] - exact).abs() / bound.logit);
                assert!((probabilities[kind] - sigmoid(exact)).abs() <= bound.probability);
            }
            let quantised: Vec<_> =
                drawn.ranges.iter().zip(&codes).map(|(range, &code)| range.value(code)).collect();
            assert!(
                (in_integers - sigmoid(exact_logit(&coefficients, 0, &quantised))).abs()
                    <= integer_bound.probability_on_codes
            );
        }
    }
    // The bounds hold, and are not idle.
    assert!(tightest.iter().all(|share| (0.1..=1.0).contains(share)), "{tightest:?}");
}

#[test]
fn a_softmax_conversion_keeps_the_error_that_it_states() {
    let mut random = Random::new(3);
    for classes in (2..8).cycle().take(60) {
        let drawn = Drawn::new(&mut random, classes);
        let (coefficients, mut scores) = (drawn.coefficients(), vec![0.0; classes]);
        let mut storage = vec![0; coefficients.words()];
        let (model, bound) = coefficients.to_softmax(&mut storage).unwrap();
        for _ in 0..20 {
            let sample = drawn.sample(&mut random);
            let exact: Vec<_> =
                (0..classes).map(|class| exact_logit(&coefficients, class, &widen(&sample))).collect();
            model.logits(&sample, &mut scores).unwrap();
            assert!(
                widen(&scores).iter().zip(&exact).all(|(logit, exact)| (logit - exact).abs() <= bound.logit)
            );
            model.probabilities(&sample, &mut scores).unwrap();
            for (probability, own) in widen(&scores).iter().zip(&exact) {
                let wanted = 1.0 / exact.iter().map(|other| (other - own).exp()).sum::<f64>();
                assert!((probability - wanted).abs() <= bound.probability);
            }
        }
    }
}

#[test]
fn centring_adds_each_product_within_an_interaction_once() {
    let listed = [&[0, 1, 2][..], &[2, 1], &[0, 0, 0]].map(|inputs| Interaction::new(inputs).unwrap());
    let coefficients =
        Coefficients { interactions: &listed, centres: &[1.0; 3], ..Coefficients::new(&[0.0], &[1.0; 6]) };
    let mut storage = [0; words(1, 3, 6)];
    assert_eq!(coefficients.words(), storage.len());
    let (model, accuracy) = coefficients.to_logistic(&mut storage).unwrap();
    let made: Vec<_> = model.interactions.iter().map(|term| term.factors().unwrap()).collect();
    assert_eq!(made, [&[0, 1][..], &[0, 2], &[1, 2], &[0, 1, 2], &[0, 0], &[0, 0, 0]]);
    assert_eq!(model.logit(&[2.0, 3.0, 5.0]), Ok(Logit(10.0 + 30.0 + 15.0 + 8.0)));
    assert_eq!(accuracy.logit, f64::INFINITY, "there are no ranges");
}

/// Asserts that a batch gave each row the bits of `single`, and reported its refusals.
fn check_batch(batch: Batch, scores: &[f32], single: impl Iterator<Item = Option<Vec<f32>>>, classes: usize) {
    let mut refused = Vec::new();
    for (row, (scores, wanted)) in scores.chunks(classes).zip(single).enumerate() {
        let wanted = wanted.unwrap_or_else(|| {
            refused.push(row);
            vec![f32::NAN; classes]
        });
        assert!(
            scores.iter().map(|score| score.to_bits()).eq(wanted.iter().map(|score| score.to_bits())),
            "row {row}"
        );
    }
    assert_eq!(batch, Batch { refused: refused.len(), first_refused: refused.first().copied().unwrap_or(0) });
}

#[test]
fn a_batch_equals_the_single_calls() {
    let mut random = Random::new(4);
    for round in 0..240 {
        let classes = [1, 1, 1, 2, 5][round % 5];
        let drawn = Drawn::new(&mut random, classes);
        let (inputs, count) = (drawn.ranges.len(), random.below(300));
        let mut rows: Vec<_> = (0..count).flat_map(|_| drawn.sample(&mut random)).collect();
        for _ in 0..random.below(8).min(count) {
            rows[random.below(count * inputs)] =
                [f32::NAN, f32::INFINITY, f32::MIN, random.any_f32()][random.below(4)];
        }
        let mut coefficients = drawn.coefficients();
        if round % 2 == 0 {
            coefficients.ranges = &[];
        }
        if round % 4 == 0 {
            (coefficients.means, coefficients.centres) = (&[], &[]);
        }
        let (mut storage, mut scores) = (vec![0; coefficients.words()], vec![0.0; count * classes]);
        if classes == 1 {
            let (model, _) = coefficients.to_logistic(&mut storage).unwrap();
            let logits = rows.chunks(inputs).map(|sample| Some(vec![model.logit(sample).ok()?.0]));
            check_batch(model.logit_batch(&rows, &mut scores).unwrap(), &scores, logits, 1);
            let probabilities =
                rows.chunks(inputs).map(|sample| Some(vec![model.probability(sample).ok()?.0]));
            check_batch(model.probability_batch(&rows, &mut scores).unwrap(), &scores, probabilities, 1);
        } else {
            let (model, _) = coefficients.to_softmax(&mut storage).unwrap();
            let single = rows.chunks(inputs).map(|sample| {
                let mut scores = vec![0.0; classes];
                model.probabilities(sample, &mut scores).ok().map(|_| scores)
            });
            check_batch(model.probabilities_batch(&rows, &mut scores).unwrap(), &scores, single, classes);
        }
    }
}

#[test]
fn an_integer_batch_marks_a_logit_that_overflows() {
    let model = integer_model(i32::MAX - 1, &[256], &[]);
    let (mut logits, mut probabilities) = ([LogitQ12(0); 3], [ProbabilityQ15(0); 3]);
    assert_eq!(model.logit_batch(&[0, 2, 1], &mut logits), Ok(Batch { refused: 1, first_refused: 1 }));
    assert_eq!(logits, [LogitQ12(i32::MAX - 1), LogitQ12::INVALID, LogitQ12(i32::MAX)]);
    assert_eq!(model.probability_batch(&[0, 2, 1], &mut probabilities).unwrap().refused, 1);
    assert_eq!(probabilities, [ProbabilityQ15::ONE, ProbabilityQ15::INVALID, ProbabilityQ15::ONE]);
    assert_eq!(model.logit_batch(&[0; 4], &mut logits), Err(Error::BufferTooShort));
}

#[test]
fn a_bad_sample_gets_a_named_error() {
    let open = Logistic::new(0.0, &[0.0, 2.0]);
    let bounded = Logistic { ranges: &[Range { min: 1.0, max: 2.0 }, Range::ANY], ..open };
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(open.logit(&[bad, 0.0]), Err(Error::NotFinite), "even with a weight of 0");
        assert_eq!(bounded.logit(&[3.0, bad]), Err(Error::NotFinite));
    }
    assert_eq!(open.logit(&[0.0, f32::MAX]), Err(Error::NumericRange));
    assert_eq!(open.logit(&[0.0]), Err(Error::Length));
    assert_eq!([1.0, 2.0].map(|end| bounded.logit(&[end, 1.0])), [Ok(Logit(2.0)); 2]);
    assert_eq!(bounded.logit(&[2.0_f32.next_up(), 1.0]), Err(Error::OutOfRange));
    assert_eq!(open.logit_batch(&[0.0; 3], &mut [0.0; 2]), Err(Error::Length));
    assert_eq!(open.logit_batch(&[0.0; 4], &mut [0.0; 1]), Err(Error::BufferTooShort));

    let mut scores = [0.5; 2];
    assert_eq!(
        Softmax::new(&[0.0; 2], &[0.0, 2.0]).probabilities(&[f32::MAX], &mut scores),
        Err(Error::NumericRange)
    );
    assert!(scores.iter().all(|score| score.is_nan()));
}

#[test]
fn a_model_whose_parts_do_not_fit_is_refused() {
    let sound = Logistic::new(0.0, &[1.0; 3]);
    for model in [
        Logistic::new(0.0, &[]),
        Logistic { centres: &[0.0], ..sound },
        Logistic { ranges: &[Range::ANY], ..sound },
        Logistic { interactions: &[Interaction::pair(0, 2)], ..sound },
        Logistic { interactions: &[Interaction::default()], ..sound },
        Logistic { interactions: &[Interaction { order: 8, inputs: [0; 7] }], ..sound },
    ] {
        let rows = vec![1.0; 40 * model.input_count()];
        assert_eq!(model.logit(&rows[..model.input_count()]), Err(Error::InvalidObject));
        assert_eq!(model.logit_batch(&rows, &mut [0.0; 40]), Err(Error::InvalidObject));
        assert_eq!(model.verify(), Err(Error::InvalidObject));
    }
    for model in [Softmax::new(&[0.0], &[1.0]), Softmax::new(&[0.0; 2], &[1.0; 3])] {
        assert_eq!(model.logits(&[1.0], &mut [0.0; 2]), Err(Error::InvalidObject));
        assert_eq!(model.verify(), Err(Error::InvalidObject));
    }
    assert_eq!(OwnedLogistic::<4>::new().model().logit(&[1.0]), Err(Error::InvalidObject));
}

#[test]
fn tied_classes_go_to_the_first_and_far_logits_do_not_overflow() {
    let mut scores = [0.0; 3];
    assert_eq!(Softmax::new(&[-3e38, 3e38, 3e38], &[0.0; 3]).probabilities(&[1.0], &mut scores), Ok(1));
    assert_eq!(scores, [0.0, 0.5, 0.5]);
}

#[test]
fn a_call_applies_the_cut_off_to_the_probability() {
    let call = |rule, threshold| UNIT.call(&Cutoff::new(rule, threshold).unwrap(), &[0.0]);
    assert_eq!((call(Rule::AtLeast, 0.5), call(Rule::Above, 0.5)), (Ok(Call::Positive), Ok(Call::Negative)));
    assert_eq!((call(Rule::AtLeast, 0.0), call(Rule::Above, 1.0)), (Ok(Call::Positive), Ok(Call::Negative)));
    assert_eq!([-1.4, 2.0].map(|logit| call(Rule::AtLeast, logit)), [Err(Error::InvalidProbability); 2]);
    assert_eq!(UNIT.call(&Cutoff::with_band(Rule::AtLeast, 0.4, 0.6).unwrap(), &[0.0]), Ok(Call::Equivocal));
    assert_eq!(
        UNIT.call(&Cutoff::with_band(Rule::AtLeast, -0.4, 0.6).unwrap(), &[0.0]),
        Err(Error::InvalidProbability)
    );

    let call =
        |threshold| integer_model(0, &[1], &[]).call(&Cutoff::for_codes(Rule::AtLeast, threshold), &[0]);
    assert_eq!(
        [16384, 16385, -4096].map(call),
        [Ok(Call::Positive), Ok(Call::Negative), Err(Error::InvalidProbability)]
    );
    assert_eq!(UNIT.call(&Cutoff::for_codes(Rule::AtLeast, 1), &[0.0]), Err(Error::WrongScoreType));
}

#[test]
fn bad_coefficients_get_a_named_error_and_leave_the_model() {
    let sound = Coefficients { ranges: &[Range { min: 0.0, max: 1.0 }], ..Coefficients::new(&[0.0], &[1.0]) };
    let (mut float, mut integer) = (OwnedLogistic::<16>::new(), OwnedLogisticI16::<16>::new());
    let before = (
        float.set(&sound).map(|_| float.clone()).unwrap(),
        integer.set(&sound).map(|_| integer.clone()).unwrap(),
    );
    for (coefficients, error) in [
        (Coefficients { weights: &[], ..sound }, Error::Length),
        (Coefficients { intercepts: &[], ..sound }, Error::Length),
        (Coefficients { intercepts: &[0.0; 2], weights: &[1.0; 2], ..sound }, Error::Length),
        (Coefficients { means: &[0.0; 2], ..sound }, Error::Length),
        (Coefficients { weights: &[f64::NAN], ..sound }, Error::NotFinite),
        (Coefficients { scales: &[0.0], ..sound }, Error::InvalidArgument),
        (Coefficients { ranges: &[Range { min: 1.0, max: 0.0 }], ..sound }, Error::InvalidArgument),
        (
            Coefficients { weights: &[1.0; 2], interactions: &[Interaction::pair(0, 1)], ..sound },
            Error::InvalidArgument,
        ),
        (Coefficients { weights: &[1e39], ..sound }, Error::NumericRange),
        (Coefficients { intercepts: &[1e39], ..sound }, Error::NumericRange),
        (
            Coefficients { weights: &[1.0; 2], interactions: &[Interaction::new(&[0; 7]).unwrap()], ..sound },
            Error::BufferTooShort,
        ),
    ] {
        assert_eq!((float.set(&coefficients), integer.set(&coefficients)), (Err(error), Err(error)));
    }
    assert_eq!(float.set(&Coefficients { weights: &[1e-50], ..sound }), Err(Error::NumericRange));
    assert_eq!(integer.set(&Coefficients { weights: &[2049.0], ..sound }), Err(Error::NumericRange));
    assert_eq!(integer.set(&Coefficients { ranges: &[], ..sound }), Err(Error::Length));
    assert_eq!(integer.set(&Coefficients { ranges: &[Range::ANY], ..sound }), Err(Error::InvalidArgument));
    assert_eq!((float.model(), integer.model()), (before.0.model(), before.1.model()));
    assert!(integer.set(&Coefficients { weights: &[2047.0], ..sound }).is_ok());
}

#[test]
fn the_self_test_passes() {
    assert_eq!(dxkit::self_test::logistic::run(), Ok(()));
}
