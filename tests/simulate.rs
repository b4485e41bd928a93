//! Simulated populations and splits.

mod support;

use core::convert::Infallible;
use dxkit::simulate::*;
use dxkit::{Cutoff, Error, Rule, Truth};
use support::tolerance::{SAMPLING, STATISTIC};
use support::{Random, Split, assert_close, rows};

const POPULATION: Population = Population {
    negatives: Normal { mean: 0.0, sd: 0.5 },
    positives: Normal { mean: 1.0, sd: 0.5 },
    prevalence: 0.25,
};
const SPECTRUM: Spectrum = Spectrum { values: Normal { mean: 135.0, sd: 15.0 }, limit: 150.0, noise_sd: 8.0 };

#[track_caller]
fn check_figures(simulation: &impl Simulation, threshold: f64, figures: &[f64]) {
    let &[tp, fp, fn_, tn, auc, reversed_auc] = figures else { panic!("six figures") };
    for (rule, [tp, fp, fn_, tn, auc]) in
        [(Rule::Above, [tp, fp, fn_, tn, auc]), (Rule::AtMost, [fn_, tn, tp, fp, reversed_auc])]
    {
        let exact = simulation.expected(rule, threshold).unwrap();
        let (positives, negatives) = (tp + fn_, fp + tn);
        let pairs = [
            (exact.true_positives, tp),
            (exact.false_positives, fp),
            (exact.false_negatives, fn_),
            (exact.true_negatives, tn),
            (exact.prevalence, positives),
            (exact.accuracy, tp + tn),
            (exact.sensitivity, tp / positives),
            (exact.specificity, tn / negatives),
            (exact.auc, auc),
            (exact.ppv.value, tp / (tp + fp)),
            (exact.npv.value, tn / (tn + fn_)),
            (exact.lr_positive.value, (tp / positives) / (fp / negatives)),
            (exact.lr_negative.value, (fn_ / positives) / (tn / negatives)),
            (exact.odds_ratio.value, (tp / fn_) / (fp / tn)),
        ];
        for (field, (actual, expected)) in pairs.into_iter().enumerate() {
            assert_close(actual, expected, STATISTIC, &format!("field {field} at {threshold}, {rule:?}"));
        }
    }
}

#[track_caller]
fn assert_frequency(count: u64, trials: u64, chance: f64) {
    let (mean, error) = (trials as f64 * chance, (trials as f64 * chance * (1.0 - chance)).sqrt());
    assert!((count as f64 - mean).abs() <= SAMPLING * error, "{count} of {trials}, expected {mean}");
}

fn count_positives(subjects: impl Iterator<Item = Subject>) -> u64 {
    subjects.filter(|subject| subject.truth == Truth::Positive).count() as u64
}

#[test]
fn a_population_has_the_figures_that_scipy_gives() {
    for [mean, sd, positive_mean, positive_sd, prevalence, threshold, figures @ ..] in
        rows::<12>("simulate", "population")
    {
        let positives = Normal { mean: positive_mean, sd: positive_sd };
        check_figures(
            &Population { negatives: Normal { mean, sd }, positives, prevalence },
            threshold,
            &figures,
        );
    }
}

#[test]
fn a_spectrum_has_the_figures_that_direct_integration_gives() {
    for [limit, noise_sd, threshold, figures @ ..] in rows::<9>("simulate", "spectrum") {
        check_figures(
            &Spectrum { values: Normal { mean: 0.0, sd: 1.0 }, limit, noise_sd },
            threshold,
            &figures,
        );
        let values = Normal { mean: 3.0, sd: 8.0 };
        let in_units = Spectrum { values, limit: 3.0 + 8.0 * limit, noise_sd: 8.0 * noise_sd };
        check_figures(&in_units, 3.0 + 8.0 * threshold, &figures);
    }
}

#[test]
fn a_seed_gives_the_same_subjects_in_every_release() {
    let subjects: Vec<_> = POPULATION.subjects(&mut Generator::new(2024), 20).unwrap().collect();
    let expected = rows("simulate", "seeded_sample");
    assert_eq!(subjects.len(), expected.len());
    for (subject, [score, truth]) in subjects.iter().zip(expected) {
        assert_close(subject.score, score, STATISTIC, "score");
        assert_eq!(subject.truth, Truth::from(truth == 1.0));
    }
}

#[test]
fn studies_scatter_around_their_expected_values() {
    const SIZE: u64 = 100_000;
    let (generator, mut studies) = (&mut Random::new(1).0, [Study::EMPTY; 9]);
    POPULATION.sweep(generator, Rule::Above, 0.75, SIZE, &[0.0, 0.01, 0.5, 1.0], &mut studies).unwrap();
    SPECTRUM.sweep(generator, Rule::AtLeast, 147.0, SIZE, &[110.0, 150.0, 170.0], &mut studies[4..]).unwrap();
    studies[7] = POPULATION.study(generator, Rule::Below, -1.5, SIZE).unwrap();
    studies[8] = SPECTRUM.study(generator, Rule::Below, 160.0, SIZE).unwrap();
    for Study { table, expected } in studies {
        let counts = table.counts();
        assert_frequency(counts.true_positives, SIZE, expected.true_positives);
        assert_frequency(counts.false_positives, SIZE, expected.false_positives);
        assert_frequency(counts.false_negatives, SIZE, expected.false_negatives);
        assert_frequency(counts.true_negatives, SIZE, expected.true_negatives);
    }
}

#[test]
fn a_study_counts_the_subjects_that_its_seed_draws() {
    let (cutoff, mut table) = (Cutoff::new(Rule::Above, 140.0).unwrap(), Study::EMPTY.table);
    for subject in SPECTRUM.subjects(&mut Generator::new(3), 500).unwrap() {
        table.record_score(&cutoff, subject.score, subject.truth).unwrap();
    }
    assert_eq!(SPECTRUM.study(&mut Generator::new(3), Rule::Above, 140.0, 500).unwrap().table, table);
}

#[test]
fn prevalence_moves_only_the_predictive_values_unless_the_spectrum_moves() {
    let (generator, mut studies) = (&mut Generator::new(4), [Study::EMPTY; 2]);
    POPULATION.sweep(generator, Rule::Above, 0.75, 0, &[0.05, 0.95], &mut studies).unwrap();
    let [rare, common] = studies.map(|study| study.expected);
    let steady =
        |of: Expected| [of.sensitivity, of.specificity, of.lr_positive.value, of.lr_negative.value, of.auc];
    assert_eq!(steady(rare), steady(common));
    assert_eq!(
        format!("{:.4} {:.4} {:.4}", rare.sensitivity, rare.specificity, rare.auc),
        "0.6915 0.9332 0.9214"
    );
    assert!(rare.ppv.value < common.ppv.value && rare.npv.value > common.npv.value);

    SPECTRUM.sweep(generator, Rule::Above, 150.0, 0, &[125.0, 165.0], &mut studies).unwrap();
    let [rare, common] = studies.map(|study| study.expected);
    assert!(rare.sensitivity < common.sensitivity && rare.specificity > common.specificity);
    assert!(
        rare.lr_positive.value > common.lr_positive.value
            && rare.lr_negative.value > common.lr_negative.value
    );
}

#[test]
fn a_sample_holds_its_share_of_positives_even_when_it_is_small() {
    let generator = &mut Generator::new(5);
    let mut positives = |prevalence, size| {
        count_positives(Population { prevalence, ..POPULATION }.subjects(generator, size).unwrap())
    };
    // 0.29 * 100 and 0.07 * 100 round to either side of a whole number.
    assert_eq!(
        [(0.5, 8192), (0.29, 100), (0.07, 100), (0.0, 9), (1.0, 9)].map(|(p, n)| positives(p, n)),
        [4096, 29, 7, 0, 9]
    );
    assert_frequency((0..20_000).map(|_| positives(0.01, 16)).sum(), 20_000, 0.16);

    let mut at_each_place = [0; 8];
    for _ in 0..20_000 {
        for (count, subject) in at_each_place.iter_mut().zip(POPULATION.subjects(generator, 8).unwrap()) {
            *count += subject.truth as u64;
        }
    }
    at_each_place.into_iter().for_each(|count| assert_frequency(count, 20_000, 0.25));
}

#[test]
fn degenerate_tests_have_exact_or_undefined_figures() {
    let perfect = Spectrum { noise_sd: 0.0, ..SPECTRUM }.expected(Rule::Above, 150.0).unwrap();
    assert_eq!([perfect.sensitivity, perfect.specificity, perfect.auc], [1.0; 3]);
    assert_eq!([perfect.lr_positive.get(), perfect.lr_negative.get()], [Ok(f64::INFINITY), Ok(0.0)]);

    for silent in
        [POPULATION.expected(Rule::Above, f64::INFINITY), SPECTRUM.expected(Rule::Below, f64::NEG_INFINITY)]
    {
        let silent = silent.unwrap();
        assert_eq!([silent.sensitivity, silent.specificity], [0.0, 1.0]);
        assert_eq!([silent.ppv.get(), silent.lr_positive.get()], [Err(Error::Undefined); 2]);
    }
}

#[test]
fn any_accepted_settings_give_shares_and_finite_scores() {
    let mut random = Random::new(6);
    let mut size = move || 10_f64.powf([3.0, 29.9][random.below(2)] * (2.0 * random.unit() - 1.0));
    for round in 0..1500 {
        let (values, threshold) = (Normal { mean: 0.0, sd: size().min(1e28) }, size() - size());
        let limit = values.sd * (f64::from(round % 40) - 19.5);
        let spectrum = Spectrum { values, limit, noise_sd: size() };
        let population = Population {
            negatives: values,
            positives: Normal { mean: -size(), sd: size() },
            prevalence: 0.3,
        };
        let generator = &mut Generator::new(7);
        for study in [
            spectrum.study(generator, Rule::Above, threshold, 4),
            population.study(generator, Rule::Above, threshold, 4),
        ] {
            let of = study.unwrap().expected;
            let total = of.true_positives + of.false_positives + of.false_negatives + of.true_negatives;
            assert_close(total, 1.0, STATISTIC, "the four shares");
            assert!(
                [of.accuracy, of.sensitivity, of.specificity, of.auc]
                    .iter()
                    .all(|share| (0.0..=1.0).contains(share))
            );
        }
        assert!(spectrum.subjects(generator, 4).unwrap().all(|subject| (subject.score as f32).is_finite()));
    }
}

#[test]
fn a_bad_setting_gets_a_named_error_and_draws_nothing() {
    let (generator, mut studies) = (&mut Generator::new(8), [Study::EMPTY; 2]);
    let with = |mean, sd| Population { positives: Normal { mean, sd }, ..POPULATION };
    for (population, error) in [
        (with(f64::NAN, 1.0), Error::NotFinite),
        (with(0.0, f64::INFINITY), Error::NotFinite),
        (with(0.0, 0.0), Error::InvalidArgument),
        (with(-1e31, 1.0), Error::InvalidArgument),
        (Population { prevalence: 1.01, ..POPULATION }, Error::InvalidProbability),
    ] {
        assert_eq!(population.study(generator, Rule::Above, 0.5, 9), Err(error));
        assert_eq!(population.subjects(generator, 9).err(), Some(error));
    }
    for spectrum in [Spectrum { noise_sd: -1.0, ..SPECTRUM }, Spectrum { limit: 500.0, ..SPECTRUM }] {
        assert_eq!(spectrum.study(generator, Rule::Above, 0.5, 9), Err(Error::InvalidArgument));
    }
    assert_eq!(SPECTRUM.expected(Rule::Above, f64::NAN), Err(Error::NotFinite));
    let mut sweep = |points: &[f64]| POPULATION.sweep(generator, Rule::Above, 0.5, 9, points, &mut studies);
    assert_eq!(sweep(&[0.5, -0.5]), Err(Error::InvalidProbability));
    assert_eq!(sweep(&[0.5; 3]), Err(Error::BufferTooShort));
    assert_eq!(*generator, Generator::new(8));
}

struct Stuck(u64);

impl rand_core::TryRng for Stuck {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0 as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.fill(self.0 as u8);
        Ok(())
    }
}

#[test]
fn a_stuck_generator_still_ends_with_the_right_counts() {
    for word in [0, u64::MAX] {
        let subjects: Vec<_> = POPULATION.subjects(&mut Stuck(word), 100).unwrap().collect();
        assert!(subjects.iter().all(|subject| subject.score.abs() < 5.2));
        assert_eq!(count_positives(subjects.into_iter()), 25);
        let mut subsets = [Subset::None; 100];
        assert_eq!(split(&mut Stuck(word), 0.3, &mut subsets), Ok(30));
        assert_eq!(count(&subsets, Subset::Test), 30);
    }
}

fn count(subsets: &[Subset], wanted: Subset) -> usize {
    subsets.iter().filter(|&&subset| subset == wanted).count()
}

#[test]
fn a_split_has_the_nearest_size_and_no_empty_side() {
    for (rows, share, test_rows) in
        [(569, 0.2, 114), (30, 0.1, 3), (100, 0.29, 29), (2, 1e-9, 1), (9, 0.999, 8)]
    {
        let mut subsets = vec![Subset::Test; rows];
        assert_eq!(split(&mut Generator::new(9), share, &mut subsets), Ok(test_rows));
        assert_eq!(
            [count(&subsets, Subset::Test), count(&subsets, Subset::Train)],
            [test_rows, rows - test_rows]
        );
    }
}

#[test]
fn every_split_is_as_likely_as_any_other() {
    let (generator, mut seen) = (&mut Generator::new(10), std::collections::BTreeMap::new());
    for _ in 0..30_000 {
        let mut subsets = [Subset::None; 6];
        split(generator, 0.5, &mut subsets).unwrap();
        *seen.entry(subsets.map(|subset| subset as u8)).or_insert(0) += 1;
    }
    assert_eq!(seen.len(), 20);
    seen.into_values().for_each(|times| assert_frequency(times, 30_000, 0.05));
}

#[test]
fn a_stratified_split_keeps_each_class_share_whatever_the_labels_are_called() {
    let mut labels = Split::load("wdbc", "train").labels;
    labels.extend([7, 200, 7]);
    Random::new(11).shuffle(&mut labels);
    let mut subsets = vec![Subset::None; labels.len()];
    let test_rows = split_stratified(&mut Generator::new(12), 0.2, &labels, &mut subsets).unwrap();
    assert_eq!([count(&subsets, Subset::Test), count(&subsets, Subset::None)], [test_rows, 0]);
    // Of 282, 173, 2 and 1 rows.
    for (class, expected) in [(0, 56), (1, 35), (7, 1), (200, 0)] {
        let members: Vec<_> =
            subsets.iter().zip(&labels).filter(|row| *row.1 == class).map(|row| *row.0).collect();
        assert_eq!(count(&members, Subset::Test), expected, "class {class}");
    }

    let names: Vec<_> = labels.iter().map(|label| (255 - label).to_string()).collect();
    let mut again = subsets.clone();
    split_stratified(&mut Generator::new(12), 0.2, &names, &mut again).unwrap();
    assert_eq!(again, subsets);
    split_stratified(&mut Generator::new(13), 0.2, &names, &mut again).unwrap();
    assert_ne!(again, subsets);
}

#[test]
fn a_failed_split_leaves_no_rows_assigned() {
    let generator = &mut Generator::new(14);
    for (share, labels, error) in [
        (0.0, &[1, 1, 1][..], Error::InvalidProbability),
        (1.0, &[1, 1, 1], Error::InvalidProbability),
        (f64::NAN, &[1, 1, 1], Error::InvalidProbability),
        (0.5, &[1, 2, 3], Error::TooFewRows),
        (0.5, &[1, 1], Error::Length),
    ] {
        let mut subsets = [Subset::Test; 3];
        assert_eq!(split_stratified(generator, share, labels, &mut subsets), Err(error));
        assert_eq!(subsets, [Subset::None; 3]);
    }
    assert_eq!(split(generator, 0.5, &mut []), Err(Error::TooFewRows));
    assert_eq!(*generator, Generator::new(14));
}

#[test]
fn the_self_test_passes() {
    assert_eq!(dxkit::self_test::simulate::run(), Ok(()));
}
