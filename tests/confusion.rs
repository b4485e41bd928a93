//! The 2x2 table as an accumulator: recording, batches, merging and snapshots.

mod support;

use dxkit::confusion::{Confusion, Counts};
use dxkit::snapshot::Load;
use dxkit::{Batch, Call, Cutoff, Error, Rule, Score, Truth};
use support::Random;
use support::snapshot::{check_golden, saved};

const CALLS: [Call; 4] = [Call::Positive, Call::Negative, Call::Equivocal, Call::Invalid];
/// Around the edges of vectors and of blocks.
const LENGTHS: [usize; 12] = [0, 1, 63, 64, 65, 200, 2047, 2048, 2113, 8192, 8257, 40_000];

const ONE_TO_EIGHT: Counts = Counts {
    true_positives: 1,
    false_positives: 2,
    false_negatives: 3,
    true_negatives: 4,
    equivocal_positives: 5,
    equivocal_negatives: 6,
    invalid_positives: 7,
    invalid_negatives: 8,
};

fn with_true_positives(true_positives: u64) -> Confusion {
    Confusion::from_counts(0, &Counts { true_positives, ..Counts::default() })
}

fn truths(random: &mut Random, length: usize) -> Vec<Truth> {
    (0..length).map(|_| Truth::from(random.below(3) == 0)).collect()
}

#[test]
fn each_call_and_truth_has_its_own_named_cell() {
    let mut table = Confusion::new(0);
    let cells = CALLS.iter().flat_map(|&call| [(call, Truth::Positive), (call, Truth::Negative)]);
    for ((call, truth), times) in cells.zip(1..) {
        (0..times).for_each(|_| table.record(call, truth).unwrap());
    }
    assert_eq!(table.counts(), ONE_TO_EIGHT);
    assert_eq!(table, Confusion::from_counts(0, &ONE_TO_EIGHT));
}

#[test]
fn a_score_at_the_threshold_is_positive() {
    let mut table = Confusion::new(0);
    let cutoff = Cutoff::new(Rule::AtLeast, 0.5).unwrap();
    let truths = [true, true, false, false].map(Truth::from);
    table.record_score_batch(&cutoff, &[0.5_f32, 0.9, 0.5, 0.1], &truths).unwrap().complete().unwrap();
    let expected = Counts { true_positives: 2, false_positives: 1, true_negatives: 1, ..Counts::default() };
    assert_eq!(table.counts(), expected);
}

#[test]
fn counters_are_exact_and_never_wrap() {
    for start in [16_777_216, u64::from(u32::MAX), u64::MAX - 1] {
        let mut table = with_true_positives(start);
        table.record(Call::Positive, Truth::Positive).unwrap();
        assert_eq!(table, with_true_positives(start + 1));
    }
    let mut table = with_true_positives(u64::MAX);
    assert_eq!(table.record(Call::Positive, Truth::Positive), Err(Error::CounterFull));
    assert_eq!((table.counts(), table.refused()), (with_true_positives(u64::MAX).counts(), 1));
}

#[test]
fn a_batch_fills_a_counter_to_its_limit_and_refuses_the_rest() {
    let mut table = with_true_positives(u64::MAX - 9000);
    let batch = table.record_batch(&[Call::Positive; 20_000], &[Truth::Positive; 20_000]).unwrap();
    assert_eq!(batch, Batch { refused: 11_000, first_refused: 9000 });
    assert_eq!((table.counts().true_positives, table.refused()), (u64::MAX, 11_000));
}

#[test]
fn a_batch_of_calls_equals_single_calls() {
    let mut random = Random::new(1);
    for length in LENGTHS {
        let calls: Vec<_> = (0..length).map(|_| CALLS[random.below(4)]).collect();
        let truths = truths(&mut random, length);
        let (mut batched, mut single) = (Confusion::new(0), Confusion::new(0));
        assert_eq!(batched.record_batch(&calls, &truths), Ok(Batch::COMPLETE));
        calls.iter().zip(&truths).for_each(|(&call, &truth)| single.record(call, truth).unwrap());
        assert_eq!(batched, single);
    }
}

fn check_score_batch<S: Score>(cutoff: &Cutoff, scores: &[S], truths: &[Truth]) {
    let (mut batched, mut single) = (Confusion::new(0), Confusion::new(0));
    let refused: Vec<_> = (0..scores.len())
        .filter(|&at| single.record_score(cutoff, scores[at], truths[at]).is_err())
        .collect();
    let report = Batch { refused: refused.len(), first_refused: refused.first().copied().unwrap_or(0) };
    assert_eq!(batched.record_score_batch(cutoff, scores, truths), Ok(report));
    assert_eq!(batched, single);

    let mut calls = vec![Call::Positive; scores.len()];
    assert_eq!(cutoff.call_batch(scores, &mut calls), Ok(report));
    assert!(scores.iter().map(|&score| cutoff.call(score).unwrap_or(Call::Invalid)).eq(calls));
}

#[test]
fn a_batch_of_scores_equals_single_calls() {
    let mut random = Random::new(2);
    for (length, rule) in
        LENGTHS.into_iter().zip([Rule::AtLeast, Rule::Above, Rule::AtMost, Rule::Below].repeat(3))
    {
        for one_bad_in in [3, 5000] {
            let truths = truths(&mut random, length);
            let codes: Vec<_> = (0..length).map(|_| random.below(9) as i32 - 4).collect();
            let mut score = |&code| match random.below(one_bad_in) {
                0 => [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][random.below(3)],
                _ => code as f32,
            };
            let narrow: Vec<_> = codes.iter().map(&mut score).collect();
            let wide: Vec<_> = narrow.iter().map(|&score| f64::from(score)).collect();
            let band = Cutoff::with_band(rule, -1.0, 2.0).unwrap();
            check_score_batch(&band, &narrow, &truths);
            check_score_batch(&band, &wide, &truths);
            check_score_batch(&Cutoff::for_codes_with_band(rule, -1, 2).unwrap(), &codes, &truths);
        }
    }
}

#[test]
fn a_wrong_argument_changes_nothing() {
    let mut table = Confusion::new(0);
    let cutoff = Cutoff::new(Rule::AtLeast, 0.5).unwrap();
    assert_eq!(table.record_batch(&[Call::Positive], &[]), Err(Error::Length));
    assert_eq!(table.record_score_batch(&cutoff, &[1.0_f32], &[]), Err(Error::Length));
    assert_eq!(table.record_score_batch(&cutoff, &[1], &[Truth::Positive]), Err(Error::WrongScoreType));
    assert_eq!(table.record_score(&cutoff, 1, Truth::Positive), Err(Error::WrongScoreType));
    assert_eq!(table, Confusion::new(0));
}

#[test]
fn a_fleets_snapshots_pool_to_one_pass_in_any_order() {
    let mut random = Random::new(3);
    let cutoff = Cutoff::with_band(Rule::AtLeast, 0.0, 0.5).unwrap();
    let (mut one_pass, mut devices) = (Confusion::new(9), [Confusion::new(9); 7]);
    for truth in truths(&mut random, 3000) {
        let score = if random.below(50) == 0 { f64::NAN } else { random.normal() };
        let device = &mut devices[random.below(7)];
        assert_eq!(device.record_score(&cutoff, score, truth), one_pass.record_score(&cutoff, score, truth));
    }
    assert!(one_pass.refused() > 0);
    for _ in 0..5 {
        random.shuffle(&mut devices);
        let (mut pooled, mut loaded) = (Confusion::new(9), Confusion::new(0));
        for device in &devices {
            loaded.load(&saved(device)).unwrap();
            pooled.merge(&loaded).unwrap();
        }
        assert_eq!(pooled, one_pass);
    }
}

#[test]
fn a_refused_merge_changes_nothing() {
    let before = Confusion::from_counts(0, &ONE_TO_EIGHT);
    let mut table = before;
    assert_eq!(table.merge(&Confusion::from_counts(1, &ONE_TO_EIGHT)), Err(Error::Incompatible));
    let full = Confusion::from_counts(0, &Counts { equivocal_positives: u64::MAX, ..ONE_TO_EIGHT });
    assert_eq!(table.merge(&full), Err(Error::CounterFull));
    assert_eq!(table, before);
}

#[test]
fn reset_keeps_only_the_tag() {
    let mut table = Confusion::from_counts(5, &ONE_TO_EIGHT);
    table.record_score(&Cutoff::new(Rule::Above, 0.0).unwrap(), f32::NAN, Truth::Positive).unwrap_err();
    table.reset();
    assert_eq!(table, Confusion::new(5));
}

#[test]
fn the_golden_snapshot_opens_and_damage_is_refused() {
    let mut table = Confusion::from_counts(0xA55A_0001, &Counts { true_negatives: 1 << 40, ..ONE_TO_EIGHT });
    table.record_score(&Cutoff::new(Rule::Above, 0.0).unwrap(), f32::NAN, Truth::Positive).unwrap_err();
    check_golden("confusion", &table, &mut with_true_positives(3));
}
