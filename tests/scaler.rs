//! Scalers, and their snapshots.

mod support;

use dxkit::simulate::{Moments, Scale, Scaler, Scaling};
use dxkit::snapshot::Load;
use dxkit::{Batch, Error};
use support::snapshot::{check_golden, refusal, resealed, saved};
use support::tolerance::SCALER;
use support::{Random, Split, assert_close, rows};

type Owned = Scaler<Vec<Moments>>;

fn fitted(features: usize, values: &[f64]) -> Owned {
    let mut scaler = Scaler::new(7, vec![Moments::EMPTY; features]);
    assert_eq!(scaler.record_batch(values), Ok(Batch::COMPLETE));
    scaler
}

/// The snapshot with `bytes` written at `offset` in its payload.
fn edited(scaler: &Owned, offset: usize, bytes: [u8; 8]) -> Vec<u8> {
    let mut snapshot = saved(scaler);
    snapshot[12 + offset..][..8].copy_from_slice(&bytes);
    resealed(snapshot)
}

#[test]
fn scalers_agree_with_scikit_learn_in_any_order_or_merging() {
    let (mut data, mut random) = (Split::load("wdbc", "train").rows, Random::new(1));
    let expected = rows("simulate", "scalers");
    for shard_rows in [455, 100, 7, 1] {
        let mut pooled = fitted(30, &[]);
        for shard in data.chunks(shard_rows) {
            pooled.merge(&fitted(30, &shard.concat())).unwrap();
            pooled.merge(&fitted(30, &[])).unwrap();
        }
        assert_eq!(pooled.rows(), 455);
        for (feature, &[min, range, mean, sd, sample_sd]) in expected.iter().enumerate() {
            let scaling = |scale| pooled.scaling(scale, feature).unwrap();
            assert_eq!(scaling(Scale::MinMax), Scaling { centre: min, divisor: range });
            assert_close(scaling(Scale::Standard).centre, mean, SCALER, "mean");
            assert_close(scaling(Scale::Standard).divisor, sd, SCALER, "sd");
            assert_close(scaling(Scale::SampleStandard).divisor, sample_sd, SCALER, "sample sd");
        }
        random.shuffle(&mut data);
    }
}

#[test]
fn a_large_offset_or_a_wild_first_value_costs_no_digits() {
    // The whole numbers below n have variance (n^2 - 1) / 12.
    let mut values: Vec<_> = (0..100_000).map(|step| 1e15 + f64::from(step)).collect();
    Random::new(2).shuffle(&mut values);
    let mut scaler = fitted(1, &values[..30_000]);
    scaler.merge(&fitted(1, &values[30_000..])).unwrap();
    let sd = scaler.scaling(Scale::Standard, 0).unwrap().divisor;
    assert_close(sd, ((1e10 - 1.0) / 12.0_f64).sqrt(), SCALER, "offset");

    values.fill(0.0);
    values[0] = 1e9;
    let scaling = fitted(1, &values).scaling(Scale::SampleStandard, 0).unwrap();
    assert_close(scaling.centre, 1e4, SCALER, "mean with a wild value");
    assert_close(scaling.divisor, 1e9 / 1e5_f64.sqrt(), SCALER, "sd with a wild value");
}

#[test]
fn a_constant_feature_scales_to_zero() {
    let scaler = fitted(1, &[0.1; 1000]);
    for scale in [Scale::MinMax, Scale::Standard, Scale::SampleStandard] {
        assert_eq!(scaler.scaling(scale, 0), Ok(Scaling { centre: 0.1, divisor: 1.0 }));
    }
}

#[test]
fn a_bad_row_is_refused_whole_and_a_batch_equals_single_calls() {
    let values = [1.0, 2.0, 50.0, f64::NAN, 3.0, 8.0, 1e141, 0.0, f64::NEG_INFINITY, 1.0];
    let (mut batched, mut single) = (fitted(2, &[]), fitted(2, &[]));
    assert_eq!(batched.record_batch(&values), Ok(Batch { refused: 3, first_refused: 1 }));
    let errors: Vec<_> = values.chunks(2).filter_map(|row| single.record(row).err()).collect();
    assert_eq!(errors, [Error::NotFinite, Error::NumericRange, Error::NotFinite]);
    assert_eq!(saved(&batched), saved(&single));
    assert_eq!((single.rows(), single.refused()), (2, 3));
    assert_eq!(single.scaling(Scale::MinMax, 0), Ok(Scaling { centre: 1.0, divisor: 2.0 }));

    single.reset();
    assert_eq!(saved(&single), saved(&fitted(2, &[])));
    single.record(&[4.0_f32, 5.5]).unwrap();
    assert_eq!(saved(&single), saved(&fitted(2, &[4.0, 5.5])));
}

#[test]
fn misuse_gets_a_named_error_and_changes_nothing() {
    let mut scaler = fitted(2, &[1.0, 2.0]);
    let before = saved(&scaler);
    assert_eq!(scaler.record(&[1.0]), Err(Error::Length));
    assert_eq!(scaler.record_batch(&[1.0; 3]), Err(Error::Length));
    assert_eq!(scaler.merge(&fitted(1, &[1.0])), Err(Error::Incompatible));
    assert_eq!(scaler.copy_from(&fitted(1, &[1.0])), Err(Error::Incompatible));
    assert_eq!(scaler.merge(&Scaler::new(8, [Moments::EMPTY; 2])), Err(Error::Incompatible));
    assert_eq!(saved(&scaler), before);

    assert_eq!(scaler.scaling(Scale::MinMax, 2), Err(Error::Length));
    assert_eq!(scaler.scaling(Scale::SampleStandard, 0), Err(Error::Undefined));
    assert_eq!(fitted(1, &[]).scaling(Scale::MinMax, 0), Err(Error::Empty));
    assert_eq!(fitted(1, &[0.0, 1e-170]).scaling(Scale::Standard, 0), Err(Error::NumericRange));

    let scaling = Scaling { centre: 0.0, divisor: 1e-300 };
    assert_eq!(
        [scaling.apply(f64::NAN), scaling.apply(1e10)],
        [Err(Error::NotFinite), Err(Error::NumericRange)]
    );
    assert_eq!(Scaling { centre: 0.0, divisor: 0.0 }.apply(1.0), Err(Error::InvalidObject));
}

#[test]
fn the_count_of_rows_never_wraps() {
    let mut full = fitted(1, &[]);
    full.load(&edited(&fitted(1, &[1.0, 3.0]), 12, u64::MAX.to_le_bytes())).unwrap();
    assert_eq!(full.record(&[9.0]), Err(Error::CounterFull));
    assert_eq!(full.merge(&fitted(1, &[9.0])), Err(Error::CounterFull));
    assert_eq!((full.rows(), full.refused()), (u64::MAX, 1));
    assert_eq!(full.scaling(Scale::MinMax, 0), Ok(Scaling { centre: 1.0, divisor: 2.0 }));
}

#[test]
fn the_golden_snapshot_opens_and_damage_is_refused() {
    let mut scaler = fitted(2, &[1.0, -20.0, 3.0, 50.0, 8.0, 0.5]);
    assert_eq!(scaler.record(&[0.0, f64::NAN]), Err(Error::NotFinite));
    check_golden("scaler", &scaler, &mut fitted(2, &[4.0, 4.0]));
    assert_eq!(refusal(&mut fitted(1, &[1.0]), &saved(&scaler)), Error::BufferTooShort);
    assert_eq!(refusal(&mut fitted(3, &[1.0; 3]), &saved(&scaler)), Error::Incompatible);
}

#[test]
fn impossible_contents_are_refused() {
    let (scaler, mut destination) = (fitted(2, &[0.0, 1.0, 0.0, 3.0]), fitted(2, &[4.0, 4.0]));
    // The second feature's minimum, maximum, mean, residue of the mean, and sum of squares.
    for (field, impossible) in
        [[2.9, -1e200], [0.5, 1e200], [0.0, 4.0], [-2.0, 3.0], [0.0, 9.0]].into_iter().enumerate()
    {
        for value in impossible.into_iter().chain([f64::NAN, f64::INFINITY]) {
            let bytes = edited(&scaler, 64 + 8 * field, value.to_le_bytes());
            assert_eq!(refusal(&mut destination, &bytes), Error::SnapshotContents, "{field}: {value}");
        }
    }
    for rows in [0_u64, 1] {
        assert_eq!(
            refusal(&mut destination, &edited(&scaler, 12, rows.to_le_bytes())),
            Error::SnapshotContents
        );
    }
}

#[test]
fn every_reachable_state_reloads_and_resumes() {
    let mut random = Random::new(3);
    for _ in 0..5000 {
        let size = 10_f64.powf(459.0 * random.unit() - 322.0);
        let (centre, spread) = (size * random.below(2) as f64, size * 10_f64.powf(-17.0 * random.unit()));
        let values: Vec<_> = (0..2 + random.below(6)).map(|_| centre + spread * random.normal()).collect();
        let (early, late) = values.split_at(random.below(values.len()));
        let mut scaler = fitted(1, &[5.0]);
        scaler.load(&saved(&fitted(1, early))).unwrap();
        assert_eq!(scaler.record_batch(late), Ok(Batch::COMPLETE));
        assert_eq!(saved(&scaler), saved(&fitted(1, &values)));

        // Doubling, to the most rows that a scaler can count.
        scaler.merge(&fitted(1, late)).unwrap();
        while scaler.merge(&scaler.clone()).is_ok() {}
        assert_eq!(fitted(1, &[]).load(&saved(&scaler)), Ok(()), "{values:?}");
    }
}
