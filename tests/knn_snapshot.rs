//! Snapshots of KNN models.

mod support;

use dxkit::Error;
use dxkit::inputs::Range;
use dxkit::knn::{Index, KnnScale, KnnScaleI16, Model, Store, index_len};
use dxkit::snapshot::Load;
use support::snapshot::{check_golden, refusal, resealed, saved};

const RANGES: [Range; 2] = [Range { min: -1.0, max: 1.0 }, Range { min: 900.0, max: 1100.0 }];

fn floats() -> Store<f32, 2, 3> {
    let scales = [KnnScale { centre: 0.5, gain: 10.0 }, KnnScale { centre: 1000.0, gain: 0.25 }];
    let mut store = Store::new(5, 2).with_inputs(&scales, &RANGES).unwrap();
    for (sample, label) in [([0.25, 1000.0], 2), ([1.0, 1010.0], 4), ([-0.5, 990.0], 2)] {
        store.push(&sample, label).unwrap();
    }
    store
}

fn integers() -> Store<i16, 2, 3> {
    let scales = [KnnScaleI16::NONE, KnnScaleI16 { centre: 100, gain: 16384, min: 0, max: 4095 }];
    let mut store = Store::new(2, 1).with_inputs(&scales, &RANGES).unwrap();
    store.push(&[-32768, 4095], 1).unwrap();
    store.push(&[7, 0], 0).unwrap();
    store
}

#[test]
fn golden_files_open_and_damage_is_refused() {
    let (mut float_copy, mut integer_copy) = (Store::<f32, 2, 9>::new(1, 1), Store::<i16, 2, 2>::new(1, 1));
    check_golden("knn", &floats(), &mut float_copy);
    check_golden("knn_i16", &integers().model(), &mut integer_copy);
    assert_eq!(float_copy.model(), floats().model());
    assert_eq!(integer_copy.model(), integers().model());
    float_copy.push(&[0.0, 950.0], 0).unwrap();
    assert_eq!(float_copy.model().verify(), Ok(()));
}

#[test]
fn impossible_contents_are_refused() {
    // Offsets from the snapshot's start, and what is written there.
    let nan = f32::NAN.to_bits();
    let both = [
        (12, 0),
        (12, 3),
        (12, !0),
        (16, 0),
        (16, 257),
        (16, 1),
        (20, 0),
        (24, 1),
        (28, 0),
        (48, nan),
        (52, nan),
    ];
    let more = [(48, 2.0_f32.to_bits()), (64, 1), (64, !0)];
    let edited = |mut bytes: Vec<u8>, (at, word): (usize, u32)| {
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
        resealed(bytes)
    };
    for edit in
        both.into_iter().chain(more).chain([(32, nan), (36, 0), (36, (-1.0_f32).to_bits()), (71, nan)])
    {
        assert_eq!(
            refusal(&mut floats(), &edited(saved(&floats()), edit)),
            Error::SnapshotContents,
            "{edit:?}"
        );
    }
    for edit in
        both.into_iter().chain(more).chain([(32, 0x8001_0000), (36, 1), (52, f32::INFINITY.to_bits())])
    {
        assert_eq!(
            refusal(&mut integers(), &edited(saved(&integers()), edit)),
            Error::SnapshotContents,
            "{edit:?}"
        );
    }
}

#[test]
fn a_store_takes_only_what_fits() {
    assert_eq!(refusal(&mut Store::<f32, 2, 2>::new(1, 1), &saved(&floats())), Error::BufferTooShort);
    assert_eq!(refusal(&mut Store::<f32, 3, 9>::new(1, 1), &saved(&floats())), Error::Incompatible);
    assert_eq!(refusal(&mut integers(), &saved(&floats())), Error::SnapshotKind);
    let (mut store, empty) = (floats(), Store::<f32, 2, 3>::new(2, 7));
    store.load(&saved(&empty)).unwrap();
    assert_eq!(store, empty);
}

/// Exported headers hold these numbers, so they must mean the same in every release.
#[test]
fn stored_checksums_and_indexes_stay_valid() {
    // By zlib's crc32: of the settings, then of each checksum so far with the next row and label.
    let model = Model::new(&[1_i16, 2, 30, 40, -500, 600], &[0, 1, 1], 2, 1).unwrap();
    assert_eq!(model.checksum, 0x5033_BE14);
    let words: [u32; index_len(3, 2)] = [
        826890308, 2021742817, 1345568276, 1065353216, 8, 1084652, 70, 3, 3, 4294967140, 50135721, 0, 0, 214,
        44694787, 0, 0, 6123, 9243, 0, 3, 0, 530654235, 536879104, 536879104, 2, 536745963, 536879104,
        536879104, 1, 542909430, 536879104, 536879104,
    ];
    assert_eq!(Index::new(model, &words).unwrap().query(&[25, 25], &mut [0; 6]).unwrap().counts(), [0, 1]);
}
