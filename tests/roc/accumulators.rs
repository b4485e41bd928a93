//! Order, batching and merging change nothing.

use crate::samples::*;
use crate::support::Random;
use crate::support::snapshot::saved;
use dxkit::Truth::{Negative, Positive};
use dxkit::roc::{Grid, GridScale, Roc};
use dxkit::snapshot::Load;
use dxkit::{Batch, Error};

fn with_bad_scores(random: &mut Random, count: usize) -> Samples {
    let mut samples = Samples::random(random, count);
    for _ in 0..random.below(4) {
        samples.scores[random.below(count)] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][random.below(3)];
    }
    samples
}

fn report_for(scores: &[f32]) -> dxkit::Result<Batch> {
    let bad = || (0..scores.len()).filter(|&at| !scores[at].is_finite());
    Ok(Batch { refused: bad().count(), first_refused: bad().next().unwrap_or(0) })
}

fn roc_for(round: usize, capacity: usize) -> AnyRoc {
    let mut roc = empty_roc(HIGHER, capacity);
    if round.is_multiple_of(5) {
        roc.set_range(-1.0, 0.75).unwrap();
    }
    roc
}

#[test]
fn batches_in_any_order_equal_single_calls() {
    let random = &mut Random::new(1);
    for round in 0..300 {
        let (count, capacity) = (2 + random.below(5000), 3 + random.below([10, 300, 3000][round % 3]));
        let samples = with_bad_scores(random, count);
        let mut order: Vec<_> = samples.iter().collect();
        match round % 4 {
            0 => order.sort_by(|a, b| a.0.total_cmp(&b.0)),
            1 => order.sort_by(|a, b| b.0.total_cmp(&a.0)),
            _ => random.shuffle(&mut order),
        }
        let mut roc = roc_for(round, capacity);
        let mut grid = empty_grid(HIGHER, GridScale::Floats { lower: -0.7, upper: 1.0 }, capacity);
        for chunk in order.chunks(1 + random.below(count)) {
            let Samples { scores, truths } = chunk.iter().copied().collect();
            assert_eq!(roc.record_batch(&scores, &truths), report_for(&scores));
            assert_eq!(grid.record_batch(&scores, &truths), report_for(&scores));
        }
        assert_eq!(roc, samples.fill_roc(roc_for(round, capacity)));
        assert_eq!(grid, samples.grid(HIGHER, -0.7, 1.0, capacity));
    }
}

#[test]
fn each_code_goes_to_its_bin_singly_and_in_batches() {
    let random = &mut Random::new(2);
    for _ in 0..400 {
        let reach = 1_i64 << random.below(32);
        let mut draw = || (random.below(2 * reach as usize) as i64 - reach) as i32;
        let (first, second) = (draw(), draw());
        let (lower, upper) = (first.min(second), first.max(second));
        let codes: Vec<_> = (0..700).map(|_| draw()).chain([lower, upper, i32::MIN, i32::MAX]).collect();
        if lower == upper {
            continue;
        }
        let (truths, bins) = (Samples::random(random, codes.len()).truths, 2 + random.below(300));
        let mut single = empty_grid(HIGHER, GridScale::Codes { lower, upper }, bins);
        let (mut batched, mut expected) = (single.clone(), vec![[0; 2]; bins]);
        let width = (u64::from(upper.abs_diff(lower)) + 1).div_ceil(bins as u64);
        for (&code, &truth) in codes.iter().zip(&truths) {
            single.record_code(code, truth).unwrap();
            if (lower..=upper).contains(&code) {
                expected[(u64::from(code.abs_diff(lower)) / width) as usize][truth as usize] += 1;
            }
        }
        assert_eq!(batched.record_code_batch(&codes, &truths), Ok(Batch::COMPLETE));
        assert_eq!(single.bins(), expected);
        assert_eq!(batched, single);
    }
}

#[test]
fn a_fleet_of_snapshots_pools_to_one_pass_at_the_smallest_capacity() {
    let random = &mut Random::new(3);
    for round in 0..400 {
        let count = 2 + random.below(1500);
        let samples = with_bad_scores(random, count);
        let all: Vec<_> = samples.iter().collect();
        let mut shards: Vec<Samples> =
            all.chunks(1 + random.below(count)).map(|it| it.iter().copied().collect()).collect();
        random.shuffle(&mut shards);

        let (mut pooled, mut smallest) = (roc_for(round, 200), 200);
        let mut pooled_grid = Samples::of(&[], &[]).grid(HIGHER, 0.0, 1.0, 20);
        let (mut loaded, mut loaded_grid) = (empty_roc(LOWER, 300), samples.grid(LOWER, 5.0, 6.0, 30));
        for shard in shards {
            let capacity = 3 + random.below(298);
            smallest = smallest.min(capacity);
            loaded.load(&saved(&shard.fill_roc(roc_for(round, capacity)))).unwrap();
            pooled.merge(&loaded).unwrap();
            loaded_grid.load(&saved(&shard.grid(HIGHER, 0.0, 1.0, 20))).unwrap();
            pooled_grid.merge(&loaded_grid).unwrap();
        }
        let one_pass = samples.fill_roc(roc_for(round, smallest));
        assert_eq!(pooled, one_pass);
        assert_eq!(pooled_grid, samples.grid(HIGHER, 0.0, 1.0, 20));
        assert_eq!(samples.fill_roc(pooled), samples.fill_roc(one_pass));
    }
}

#[test]
fn different_settings_do_not_merge() {
    let mut roc = Roc::<4>::new(1, HIGHER);
    let mut ranged = roc.clone();
    ranged.set_range(0.0, 1.0).unwrap();
    for mut other in [Roc::<4>::new(2, HIGHER), Roc::new(1, LOWER), ranged] {
        other.record(0.5, Positive).unwrap();
        assert_eq!(roc.merge(&other), Err(Error::Incompatible));
    }
    assert_eq!(roc, Roc::<4>::new(1, HIGHER));

    let unit = GridScale::Floats { lower: 0.0, upper: 1.0 };
    let same_bits = GridScale::Codes { lower: 0, upper: 1.0_f32.to_bits() as i32 };
    let wider = GridScale::Floats { lower: 0.0, upper: 2.0 };
    let mut grid = Grid::<4>::new(1, HIGHER, unit).unwrap();
    for (tag, direction, scale) in
        [(2, HIGHER, unit), (1, LOWER, unit), (1, HIGHER, wider), (1, HIGHER, same_bits)]
    {
        assert_eq!(grid.merge(&Grid::<4>::new(tag, direction, scale).unwrap()), Err(Error::Incompatible));
    }
    assert_eq!(grid.merge(&Grid::<5>::new(1, HIGHER, unit).unwrap()), Err(Error::Incompatible));
}

#[test]
fn counters_stop_with_an_error_and_areas_stay_right() {
    let samples = Samples::of(&[0.75], &[0.25, 0.75]);
    let (mut roc, mut grid) = (samples.roc(4), samples.grid(HIGHER, 0.0, 1.0, 4));
    for _ in 0..62 {
        roc.merge(&roc.clone()).unwrap();
        grid.merge(&grid.clone()).unwrap();
    }
    let (roc_before, grid_before) = (roc.clone(), grid.clone());
    assert_eq!([roc.merge(&roc_before), grid.merge(&grid_before)], [Err(Error::CounterFull); 2]);
    assert!(roc == roc_before && grid == grid_before);
    assert_eq!([roc.curve(), grid.curve()].map(|curve| curve.auc_bounds().unwrap().value), [0.75; 2]);

    // 1, 3, 7 and so on, up to 2^64 - 1.
    let one = Samples::of(&[0.75], &[]);
    let (mut roc, mut grid) = (one.roc(4), one.grid(HIGHER, 0.0, 1.0, 4));
    for _ in 0..63 {
        roc.merge(&roc.clone()).and(roc.record(0.75, Positive)).unwrap();
        grid.merge(&grid.clone()).and(grid.record(0.75, Positive)).unwrap();
    }
    assert_eq!([roc.record(0.75, Positive), grid.record(0.75, Positive)], [Err(Error::CounterFull); 2]);
    assert_eq!(roc.record_batch(&[0.75; 300], &[Positive; 300]).unwrap().refused, 300);
    assert_eq!(grid.record_batch(&[0.75; 300], &[Positive; 300]).unwrap().refused, 300);
    assert_eq!([roc.curve(), grid.curve()].map(|curve| curve.size().unwrap().positives), [u64::MAX; 2]);
    grid.record(0.25, Negative).unwrap();
    assert_eq!(grid.curve().auc(), Err(Error::CounterFull));
}

#[test]
fn copies_are_equal_and_a_reset_starts_afresh() {
    let samples = with_bad_scores(&mut Random::new(4), 100);
    let (roc, mut copy) = (samples.fill_roc(roc_for(0, 8)), empty_roc(LOWER, 16));
    assert_eq!(empty_roc(HIGHER, 7).copy_from(&roc), Err(Error::BufferTooShort));
    copy.copy_from(&roc).unwrap();
    assert_eq!(copy, roc);
    copy.reset();
    assert_eq!(copy, roc_for(0, 16));

    let (grid, mut copy) = (samples.grid(HIGHER, 0.0, 1.0, 8), samples.grid(LOWER, 0.0, 2.0, 16));
    assert_eq!(grid.clone().copy_from(&copy), Err(Error::BufferTooShort));
    copy.copy_from(&grid).unwrap();
    assert_eq!(copy, grid);
    copy.reset();
    assert_eq!(copy, Samples::of(&[], &[]).grid(HIGHER, 0.0, 1.0, 8));
}
