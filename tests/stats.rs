//! Proportions, odds and distributions, against mpmath and published figures.

mod support;

use dxkit::stats::*;
use dxkit::{Error, Result};
use support::tolerance::{DISTRIBUTION, STATISTIC};
use support::{Random, assert_close, rows};

/// Near underflow a double has too few digits for a relative tolerance.
#[track_caller]
fn check(actual: Result<f64>, expected: f64, row: &[f64]) {
    let actual = actual.unwrap_or_else(|error| panic!("{row:?}: {error}"));
    if actual.abs() > 1e-300 || expected.abs() > 1e-300 {
        assert_close(actual, expected, DISTRIBUTION, &format!("{row:?}"));
    }
}

fn limits(successes: u64, trials: u64, level: f64, interval: Interval) -> [f64; 2] {
    let counts = Proportion::new(successes, trials).unwrap();
    counts.interval(Level::new(level).unwrap(), interval).unwrap().interval().unwrap()
}

#[test]
fn normal_functions_agree_with_mpmath() {
    for row @ [x, cdf] in rows("special", "normal_cdf") {
        check(normal_cdf(x), cdf, &row);
    }
    for row @ [p, x] in rows("special", "normal_quantile") {
        check(normal_quantile(p), x, &row);
    }
    for row @ [x, cdf, p, quantile] in rows("stats", "normal") {
        check(normal_cdf(x), cdf, &row);
        check(normal_sf(-x), cdf, &row);
        check(normal_quantile(p), quantile, &row);
        if x < 0.0 {
            check(two_sided_p(x), 2.0 * cdf, &row);
            check(two_sided_p(-x), 2.0 * cdf, &row);
        }
    }
}

#[test]
fn beta_functions_agree_with_mpmath() {
    for row @ [a, b, x, cdf] in rows("special", "beta_inc") {
        check(beta_cdf(a, b, x), cdf, &row);
    }
    for row @ [a, b, p, x] in rows("special", "beta_inc_inverse") {
        check(beta_quantile(a, b, p), x, &row);
    }
    for row @ [a, b, x, cdf, sf] in rows("stats", "beta") {
        check(beta_cdf(a, b, x), cdf, &row);
        check(beta_sf(a, b, x), sf, &row);
    }
    for row @ [a, b, p, quantile, inverse_sf] in rows("stats", "beta_quantile") {
        check(beta_quantile(a, b, p), quantile, &row);
        check(beta_inverse_sf(a, b, p), inverse_sf, &row);
    }
}

#[test]
fn chi_square_functions_agree_with_mpmath() {
    for row @ [df, x, sf] in rows("special", "chi2_sf") {
        check(chi_square_sf(df, x), sf, &row);
    }
    for row @ [df, p, x] in rows("special", "chi2_quantile") {
        check(chi_square_quantile(df, p), x, &row);
    }
    for row @ [df, sf, x] in rows("special", "chi2_inverse_sf") {
        check(chi_square_inverse_sf(df, sf), x, &row);
    }
    for row @ [df, x, cdf, sf] in rows("stats", "chi_square") {
        check(chi_square_cdf(df, x), cdf, &row);
        check(chi_square_sf(df, x), sf, &row);
    }
    for row @ [df, p, quantile, inverse_sf] in rows("stats", "chi_square_quantile") {
        check(chi_square_quantile(df, p), quantile, &row);
        check(chi_square_inverse_sf(df, p), inverse_sf, &row);
    }
}

#[test]
fn intervals_agree_with_mpmath_at_any_level_and_count() {
    for row @ [successes, trials, level, ..] in rows::<7>("stats", "interval") {
        let both = [Interval::Wilson, Interval::Exact]
            .map(|interval| limits(successes as u64, trials as u64, level, interval));
        for (&limit, &expected) in both.as_flattened().iter().zip(&row[3..]) {
            check(Ok(limit), expected, &row);
        }
    }
}

#[test]
fn the_binomial_likelihood_and_test_agree_with_mpmath() {
    for row @ [successes, trials, p, likelihood, probability, upper_tail] in rows("stats", "binomial") {
        let counts = Proportion::new(successes as u64, trials as u64).unwrap();
        check(counts.log_likelihood(p), likelihood, &row);
        check(counts.log_probability(p), probability, &row);
        check(counts.upper_tail(p), upper_tail, &row);
    }
}

#[test]
fn odds_and_logits_keep_their_digits() {
    for row @ [p, log_odds, x, inverse] in rows("stats", "logit") {
        check(logit(p), log_odds, &row);
        check(odds(p), log_odds.exp(), &row);
        check(inverse_logit(x), inverse, &row);
    }
    assert_close(odds_ratio(0.75, 0.25).unwrap(), 9.0, STATISTIC, "3 to 1, over 1 to 3");
}

#[test]
fn published_intervals_are_reproduced() {
    // FDA 510(k) summaries K142965 and K071101, then the two ends of the scale.
    for (successes, trials, interval, digits, published) in [
        (72, 83, Interval::Wilson, 3, "0.778 0.924"),
        (72, 79, Interval::Wilson, 3, "0.828 0.956"),
        (12, 13, Interval::Exact, 3, "0.640 0.998"),
        (100, 107, Interval::Exact, 3, "0.870 0.973"),
        (0, 12, Interval::Wilson, 4, "0.0000 0.2425"),
        (12, 12, Interval::Wilson, 4, "0.7575 1.0000"),
        (0, 12, Interval::Exact, 4, "0.0000 0.2646"),
        (12, 12, Interval::Exact, 4, "0.7354 1.0000"),
    ] {
        let [lower, upper] = limits(successes, trials, 0.95, interval);
        assert_eq!(format!("{lower:.digits$} {upper:.digits$}"), published);
    }
}

#[test]
fn an_interval_holds_its_estimate_and_is_never_a_point() {
    let mut random = Random::new(1);
    let levels = [5e-324, 1e-300, 1e-17, 1e-6, 0.5, 0.95, 1.0 - 1e-10, 1.0_f64.next_down()];
    for round in 0..40_000 {
        let [successes, failures] = [(); 2].map(|()| (64.0 * random.unit() - 1.0).exp2() as u64);
        let trials = (successes + failures).max(1);
        let (level, interval) = (levels[round % 8], [Interval::Wilson, Interval::Exact][round / 8 % 2]);
        let [lower, upper] = limits(successes, trials, level, interval);
        let value = Proportion::new(successes, trials).unwrap().estimate().unwrap();
        let is_sound = 0.0 <= lower && lower <= value && value <= upper && upper <= 1.0 && lower < upper;
        assert!(is_sound, "{successes}/{trials} at {level}: {lower} {upper}");
        assert_eq!(lower == 0.0, successes == 0);
    }
}

#[test]
fn exact_intervals_cover_at_least_their_level() {
    for trials in [1, 7, 40] {
        let intervals: Vec<_> =
            (0..=trials).map(|successes| limits(successes, trials, 0.9, Interval::Exact)).collect();
        for p in (1..200).map(|step| f64::from(step) / 200.0) {
            let (mut chance, mut coverage) = ((1.0 - p).powi(trials as i32), 0.0);
            for (successes, [lower, upper]) in (0..).zip(&intervals) {
                coverage += if (*lower..=*upper).contains(&p) { chance } else { 0.0 };
                chance *= (trials - successes) as f64 / (successes + 1) as f64 * p / (1.0 - p);
            }
            assert!(coverage >= 0.9, "{trials} trials at {p}: {coverage}");
        }
    }
}

/// Whether `p` lies between the tails just either side of the quantile `x`.
fn brackets(tail: impl Fn(f64) -> Result<f64>, x: f64, top: f64, p: f64) -> bool {
    let below = if x < 1e-290 { 0.0 } else { x * (1.0 - DISTRIBUTION) };
    let [one, other] = [below, (x * (1.0 + DISTRIBUTION)).max(1e-290).min(top)].map(|x| tail(x).unwrap());
    one.min(other) <= p * (1.0 + DISTRIBUTION) && p * (1.0 - DISTRIBUTION) <= one.max(other)
}

#[test]
fn every_accepted_shape_converges_and_quantiles_invert_tails() {
    let mut random = Random::new(2);
    for round in 0..60_000 {
        let [a, b] = [(); 2].map(|()| 10_f64.powf([4.0, 8.0, 32.0][random.below(3)] * random.unit() - 2.0));
        let small = 10_f64.powf([-1.0, -16.0, -307.0][round % 3] * random.unit());
        let p = if round % 5 == 0 { 1.0 - small } else { small };
        let what = format!("{a:e} {b:e} {p:e}");
        let df = 2.0 * a;
        assert!(brackets(|x| beta_cdf(a, b, x), beta_quantile(a, b, p).expect(&what), 1.0, p), "{what}");
        assert!(brackets(|x| beta_sf(a, b, x), beta_inverse_sf(a, b, p).expect(&what), 1.0, p), "{what}");
        assert!(
            brackets(|x| chi_square_cdf(df, x), chi_square_quantile(df, p).expect(&what), f64::MAX, p),
            "{what}"
        );
        assert!(
            brackets(|x| chi_square_sf(df, x), chi_square_inverse_sf(df, p).expect(&what), f64::MAX, p),
            "{what}"
        );
    }
}

#[test]
fn the_ends_of_each_scale_are_exact() {
    const INFINITY: f64 = f64::INFINITY;
    for shape in [0.01, 1.0, 600.0, 1e30] {
        for end in [0.0, 1.0] {
            assert_eq!([beta_cdf(shape, 3.0, end), beta_sf(3.0, shape, 1.0 - end)], [Ok(end); 2]);
            assert_eq!(
                [beta_quantile(shape, 3.0, end), beta_inverse_sf(3.0, shape, 1.0 - end)],
                [Ok(end); 2]
            );
        }
        let df = 2.0 * shape;
        let tails = [-INFINITY, -1.0, 0.0, f64::MAX, INFINITY].map(|x| chi_square_sf(df, x));
        assert_eq!(tails, [1.0, 1.0, 1.0, 0.0, 0.0].map(Ok));
        assert_eq!([0.0, 1.0].map(|p| chi_square_quantile(df, p)), [0.0, INFINITY].map(Ok));
    }
    assert_eq!([0.0, 0.5, 1.0].map(normal_quantile), [-INFINITY, 0.0, INFINITY].map(Ok));
    assert_eq!([0.0, 0.5, 1.0].map(logit), [-INFINITY, 0.0, INFINITY].map(Ok));
    assert_eq!(
        [-INFINITY, -800.0, 0.0, 800.0, INFINITY].map(inverse_logit),
        [0.0, 0.0, 0.5, 1.0, 1.0].map(Ok)
    );
    assert_eq!([odds(1.0), odds_ratio(0.5, 0.0), odds_ratio(0.5, -0.0)], [Ok(INFINITY); 3]);

    let (none, some) = (Proportion::new(0, 5).unwrap(), Proportion::new(2, 5).unwrap());
    assert_eq!([0.0, 1.0].map(|p| none.log_probability(p)), [0.0, -INFINITY].map(Ok));
    assert_eq!([0.0, 1.0].map(|p| some.log_probability(p)), [Ok(-INFINITY); 2]);
    assert_eq!([0.0, 1.0].map(|p| some.upper_tail(p)), [0.0, 1.0].map(Ok));
}

#[test]
fn bad_input_gets_a_named_error() {
    let counts = Proportion::new(2, 5).unwrap();
    for bad in [-0.1, 1.1, f64::NAN, f64::INFINITY] {
        let results = [
            odds(bad),
            odds_ratio(0.5, bad),
            logit(bad),
            normal_quantile(bad),
            beta_cdf(1.0, 1.0, bad),
            beta_quantile(1.0, 1.0, bad),
            chi_square_quantile(1.0, bad),
            counts.log_likelihood(bad),
            counts.log_probability(bad),
            counts.upper_tail(bad),
        ];
        assert_eq!(results, [Err(Error::InvalidProbability); 10]);
    }
    for level in [0.0, 1.0, 95.0, -0.5, f64::NAN] {
        assert_eq!(Level::new(level), Err(Error::InvalidLevel));
    }
    for shape in [0.0, -1.0, 1e31, f64::NAN] {
        let results = [beta_sf(shape, 1.0, 0.5), beta_quantile(1.0, shape, 0.5), chi_square_sf(shape, 1.0)];
        assert_eq!(results, [Err(Error::InvalidArgument); 3]);
    }
    let results = [normal_cdf(f64::NAN), inverse_logit(f64::NAN), chi_square_sf(1.0, f64::NAN)];
    assert_eq!(results, [Err(Error::NotFinite); 3]);
    assert_eq!(Proportion::new(6, 5), Err(Error::InvalidArgument));

    let empty = Proportion::new(0, 0).unwrap();
    assert_eq!([empty.estimate(), empty.upper_tail(0.5), odds_ratio(1.0, 1.0)], [Err(Error::Undefined); 3]);
    for interval in [Interval::Wilson, Interval::Exact] {
        assert_eq!(empty.interval(Level::default(), interval), Err(Error::Undefined));
    }
}

#[test]
fn the_self_test_passes() {
    assert_eq!(dxkit::self_test::stats::run(), Ok(()));
}
