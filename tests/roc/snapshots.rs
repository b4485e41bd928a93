//! Snapshots of both accumulators.

use crate::samples::*;
use crate::support::snapshot::{check_golden, refusal, resealed, saved};
use dxkit::roc::GridScale;
use dxkit::snapshot::Load;
use dxkit::{Error, Truth};

// Where fields start in a snapshot.
const DIRECTION: usize = 24;
const FORM: usize = 25;
const LOWER_END: usize = 26;
const UPPER_END: usize = 30;
const CAPACITY: usize = 34;
const ROC_BINS: usize = 42;
const GRID_UNDER: usize = 38;
const GRID_BINS: usize = 70;

fn samples() -> Samples {
    Samples::of(&[0.6, 0.9, 0.99, 7.0, f32::NAN], &[-3.0, 0.1, 0.11, 0.6, 0.3])
}

/// Its bins start with -3 alone, then 0.1 to 0.3.
fn roc() -> AnyRoc {
    let mut roc = AnyRoc::with_storage(0x1234_5678, LOWER, vec![Default::default(); 5]).unwrap();
    roc.set_range(0.0, 1.0).unwrap();
    samples().fill_roc(roc)
}

fn code_grid(lower: i32, upper: i32) -> AnyGrid {
    let mut grid = empty_grid(HIGHER, GridScale::Codes { lower, upper }, 4);
    for code in [-9, -2, 0, 1, 1, 5, 6] {
        grid.record_code(code, Truth::from(code > 0)).unwrap();
    }
    grid
}

#[track_caller]
fn assert_impossible(object: &(impl Load + Clone), at: usize, field: &[u8]) {
    let mut bytes = saved(object);
    bytes[at..at + field.len()].copy_from_slice(field);
    assert_eq!(refusal(&mut object.clone(), &resealed(bytes)), Error::SnapshotContents, "{at}: {field:?}");
}

#[test]
fn golden_files_open_and_damage_is_refused() {
    check_golden("roc", &roc(), &mut samples().roc(8));
    check_golden("grid", &samples().grid(LOWER, 0.0, 1.0, 4), &mut code_grid(0, 3));
    check_golden("grid_codes", &code_grid(-2, 5), &mut samples().grid(LOWER, 0.0, 1.0, 9));
}

#[test]
fn too_little_room_is_refused() {
    assert_eq!(refusal(&mut samples().roc(4), &saved(&roc())), Error::BufferTooShort);
    assert_eq!(
        refusal(&mut samples().grid(LOWER, 0.0, 1.0, 3), &saved(&code_grid(0, 3))),
        Error::BufferTooShort
    );
}

#[test]
fn impossible_self_ranging_contents_are_refused() {
    let (roc, second_bin) = (roc(), ROC_BINS + 24);
    let shift = saved(&roc)[FORM];
    for (at, byte) in
        [(DIRECTION, 0), (FORM, 0), (FORM, shift + 1), (FORM, 200), (CAPACITY, 2), (CAPACITY, 20)]
    {
        assert_impossible(&roc, at, &[byte]);
    }
    let scores = [
        (LOWER_END, -0.0),
        (LOWER_END, 2.0),
        (UPPER_END, f32::INFINITY),
        (ROC_BINS, f32::NAN),
        (ROC_BINS, -4.0),
        (ROC_BINS, -2.0),
        (second_bin, -1.0),
        (second_bin + 4, 0.95),
    ];
    for (at, score) in scores {
        assert_impossible(&roc, at, &f32::to_le_bytes(score));
    }
    for negatives in [0, u64::MAX] {
        assert_impossible(&roc, ROC_BINS + 8, &negatives.to_le_bytes());
    }
    assert_impossible(&empty_roc(HIGHER, 4), FORM, &[1]);
    assert_impossible(&empty_roc(HIGHER, 4), CAPACITY, &65_537_u32.to_le_bytes());
}

#[test]
fn impossible_grid_contents_are_refused() {
    let grid = samples().grid(HIGHER, 0.0, 1.0, 4);
    for (at, byte) in [(DIRECTION, 3), (FORM, 0), (CAPACITY, 3), (CAPACITY, 0), (CAPACITY + 3, 0xFF)] {
        assert_impossible(&grid, at, &[byte]);
    }
    for end in [f32::NAN, 1.0, -0.0] {
        assert_impossible(&grid, LOWER_END, &end.to_le_bytes());
    }
    // Counts where no code can fall.
    assert_impossible(&code_grid(0, 2), GRID_BINS + 3 * 16, &[1]);
    assert_impossible(&code_grid(i32::MIN, 2), GRID_UNDER, &[1]);
    assert_impossible(&code_grid(0, i32::MAX), GRID_UNDER + 16, &[1]);
}
