//! Models from coefficients, and the errors that they state.

use super::*;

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
