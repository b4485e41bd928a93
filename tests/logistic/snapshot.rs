//! Logistic and softmax models' checksums and snapshots.

use crate::support::snapshot::{check_golden, refusal, resealed, saved};
use dxkit::Error;
use dxkit::inputs::{Interaction, Range};
use dxkit::logistic::*;
use dxkit::snapshot::Load;

const RANGES: &[Range] = &[Range { min: 5.0, max: 30.0 }, Range { min: 9.0, max: 40.0 }];
const PAIR: &[Interaction] = &[Interaction::pair(0, 1)];
const FLOAT: Logistic = Logistic {
    intercept: -0.75,
    weights: &[1.125, 0.25, 0.046875],
    centres: &[14.0, 19.0],
    ranges: RANGES,
    interactions: PAIR,
    checksum: 0,
};
const INTEGER: LogisticI16 = LogisticI16 {
    intercept: -4096,
    shift: 5,
    weights: &[30000, -2, 7],
    ranges: RANGES,
    interactions: PAIR,
    checksum: 0,
};
const SOFTMAX: Softmax = Softmax { centres: &[3.0], ..Softmax::new(&[1.0, 0.0, -1.0], &[-2.0, 0.5, 1.5]) };

/// Where the payload's six counts start, and its first part.
const COUNTS: usize = 12;
const PARTS: usize = COUNTS + 24;

fn sealed() -> Logistic<'static> {
    Logistic { checksum: FLOAT.compute_checksum(), ..FLOAT }
}

fn edited(mut bytes: Vec<u8>, at: usize, value: u32) -> Vec<u8> {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    resealed(bytes)
}

#[test]
fn golden_snapshots_open_and_damaged_ones_do_not() {
    let mut float = OwnedLogistic::<{ words(1, 2, 1) }>::new();
    check_golden("logistic", &sealed(), &mut float);
    assert_eq!((float.model(), float.model().verify()), (sealed(), Ok(())));

    let mut integer = OwnedLogisticI16::<{ words(1, 2, 1) }>::new();
    let model = LogisticI16 { checksum: INTEGER.compute_checksum(), ..INTEGER };
    check_golden("logistic_i16", &model, &mut integer);
    assert_eq!((integer.model(), integer.model().verify()), (model, Ok(())));

    let mut softmax = OwnedSoftmax::<{ words(3, 1, 0) }>::new();
    check_golden("softmax", &SOFTMAX, &mut softmax);
    assert_eq!((softmax.model(), softmax.model().verify()), (SOFTMAX, Err(Error::Checksum)));
}

#[test]
fn the_checksum_is_the_crc_of_the_documented_fields() {
    // Python: zlib.crc32(struct.pack("<6I2f", 1, 1, 0, 0, 0, 0, -3, 1))
    assert_eq!(Logistic::new(-3.0, &[1.0]).compute_checksum(), 0x82CD_FADB);
}

#[test]
fn verifying_finds_a_change_in_any_part() {
    assert_eq!(sealed().verify(), Ok(()));
    for model in [
        Logistic { intercept: 0.75, ..sealed() },
        Logistic { weights: &[1.125, 0.25, 0.047], ..sealed() },
        Logistic { centres: &[], ..sealed() },
        Logistic { ranges: &[Range::ANY; 2], ..sealed() },
        Logistic { interactions: &[Interaction::pair(1, 1)], ..sealed() },
    ] {
        assert_eq!(model.verify(), Err(Error::Checksum));
        // Saving it does not make it sound.
        assert_eq!(refusal(&mut OwnedLogistic::<32>::new(), &saved(&model)), Error::Checksum);
    }
    assert_eq!(
        LogisticI16 { shift: 6, checksum: INTEGER.compute_checksum(), ..INTEGER }.verify(),
        Err(Error::Checksum)
    );
}

#[test]
fn impossible_contents_are_refused() {
    let mut float = OwnedLogistic::<32>::new();
    float.load(&saved(&sealed())).unwrap();
    let counts = [(0, 0), (0, 2), (1, 0), (1, 3), (1, u32::MAX), (2, u32::MAX), (3, 1), (4, 0), (5, 1)];
    let (nan, infinity, past_max) = (f32::NAN.to_bits(), f32::INFINITY.to_bits(), 31_f32.to_bits());
    // By word: the intercept, a centre, a range's lower end, an order, a factor, a weight.
    let parts = [(0, nan), (1, infinity), (3, nan), (3, past_max), (7, 1), (7, 8), (8, 2), (13, nan)];
    let edits = counts.map(|(word, value)| (COUNTS + 4 * word, value));
    for (at, value) in edits.into_iter().chain(parts.map(|(word, value)| (PARTS + 4 * word, value))) {
        assert_eq!(
            refusal(&mut float, &edited(saved(&FLOAT), at, value)),
            Error::SnapshotContents,
            "byte {at}"
        );
    }
    for (at, value) in [(COUNTS + 20, 32), (COUNTS + 20, 261), (PARTS + 8, infinity)] {
        let bytes = edited(saved(&INTEGER), at, value);
        assert_eq!(refusal(&mut OwnedLogisticI16::<32>::new(), &bytes), Error::SnapshotContents);
    }
    let one_class = saved(&Softmax::new(&[0.0], &[1.0]));
    assert_eq!(refusal(&mut OwnedSoftmax::<32>::new(), &one_class), Error::SnapshotContents);
}

#[test]
fn a_snapshot_loads_from_any_address_into_storage_that_is_large_enough() {
    let bytes = [&[0][..], &saved(&FLOAT)].concat();
    let mut storage = [7; words(1, 2, 1)];
    assert_eq!(Logistic::from_snapshot(&bytes[1..], &mut storage[1..]), Err(Error::BufferTooShort));
    assert!(storage.iter().all(|&word| word == 7));
    assert_eq!(Logistic::from_snapshot(&bytes[1..], &mut storage), Ok(FLOAT));
}
