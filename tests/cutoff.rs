//! Cut-offs: rules, bands and refusals.

use dxkit::Call::{Equivocal as E, Negative as N, Positive as P};
use dxkit::{Call, Cutoff, Error, Rule};

#[test]
fn each_rule_decides_its_own_threshold() {
    let cases = [
        (Rule::AtLeast, [N, P, P]),
        (Rule::Above, [N, N, P]),
        (Rule::AtMost, [P, P, N]),
        (Rule::Below, [P, N, N]),
    ];
    for (rule, calls) in cases {
        let cutoff = Cutoff::new(rule, 0.7).unwrap();
        assert_eq!([0.7_f32.next_down(), 0.7, 0.7_f32.next_up()].map(|s| cutoff.call(s).unwrap()), calls);
        assert_eq!([0.7_f64.next_down(), 0.7, 0.7_f64.next_up()].map(|s| cutoff.call(s).unwrap()), calls);
        assert_eq!([-8, -7, -6].map(|code| Cutoff::for_codes(rule, -7).call(code).unwrap()), calls);
    }
}

#[test]
fn a_band_applies_the_rule_at_its_positive_end() {
    let cases = [
        (Rule::AtLeast, [N, E, E, P, P]),
        (Rule::Above, [N, E, E, E, P]),
        (Rule::AtMost, [P, P, E, E, N]),
        (Rule::Below, [P, E, E, E, N]),
    ];
    for (rule, calls) in cases {
        let floats = Cutoff::with_band(rule, 0.9, 1.1).unwrap();
        assert_eq!([0.8_f32, 0.9, 1.0, 1.1, 1.2].map(|score| floats.call(score).unwrap()), calls);
        let codes = Cutoff::for_codes_with_band(rule, 9, 11).unwrap();
        assert_eq!([8, 9, 10, 11, 12].map(|code| codes.call(code).unwrap()), calls);
    }
}

#[test]
fn minus_zero_is_zero() {
    assert_eq!(Cutoff::new(Rule::AtLeast, 0.0).unwrap().call(-0.0_f32), Ok(P));
    assert_eq!(Cutoff::new(Rule::Above, -0.0).unwrap().call(0.0_f64), Ok(N));
}

#[test]
fn bad_input_is_named() {
    assert_eq!(Cutoff::new(Rule::AtLeast, f64::NAN), Err(Error::NotFinite));
    assert_eq!(Cutoff::with_band(Rule::AtLeast, 1.0, 1.0), Err(Error::InvalidArgument));
    let cutoff = Cutoff::new(Rule::AtLeast, 0.5).unwrap();
    assert_eq!(cutoff.call(f32::INFINITY), Err(Error::NotFinite));
    assert_eq!(cutoff.call(1), Err(Error::WrongScoreType));

    let mut calls = [P; 3];
    let batch = cutoff.call_batch(&[0.1, f64::NAN, 0.9], &mut calls).unwrap();
    assert_eq!((calls, batch.refused, batch.first_refused), ([N, Call::Invalid, P], 1, 1));
}
