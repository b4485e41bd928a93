//! The fixed-grid accumulator.

use super::curve::dxk_curve;
use super::dxk_direction;
use super::link::Link;
use crate::ffi::boundary::*;
use crate::ffi::cutoff::dxk_truth;
use crate::ffi::handle::{GridHandle, Storage, Trusted, try_quickly};
use crate::ffi::status::{OK, dxk_status};
use crate::roc::{Axis, GridAccumulator, GridBin, GridScale, GridScore, GridState};
use crate::snapshot::{Load, Save};
use crate::{Batch, Result};
use core::hint::assert_unchecked;

/// Streams float scores or integer codes into even bins over a known range, in constant time. Scores
/// below and above the range are kept in two more bins. The fields are private. It points to your
/// storage, so use dxk_grid_copy, not `=`.
#[repr(C)]
pub struct dxk_grid {
    private_words: [u64; 13],
}
const _: () = assert!(size_of::<GridHandle>() <= size_of::<dxk_grid>());

/// cbindgen:ignore
type Inner = GridAccumulator<Storage<GridBin>>;

/// Makes an empty grid for float scores from `lower` to `upper`, ends included, in DXK_GRID_WORDS(bins)
/// words that outlive it. The tag names your assay and model; only equal tags merge. Fails with
/// DXK_ERR_BUFFER_TOO_SHORT; DXK_ERR_NOT_FINITE; DXK_ERR_INVALID_ARGUMENT unless `lower < upper` and
/// there are 2 to 2^24 bins; or DXK_ERR_NUMERIC_RANGE if bins / (upper - lower) is beyond a float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_init(
    grid: *mut dxk_grid,
    tag: u32,
    direction: dxk_direction,
    lower: f32,
    upper: f32,
    bins: usize,
    storage: *mut u64,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        init(grid, tag, direction, &Axis::new(GridScale::Floats { lower, upper }, bins), storage, storage_len)
    }
}

/// As dxk_grid_init, for integer codes, without floats. Each bin takes the same number of codes: the
/// fewest that cover the range. With one code to a bin, nothing in the range is lost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_init_code(
    grid: *mut dxk_grid,
    tag: u32,
    direction: dxk_direction,
    lower: i32,
    upper: i32,
    bins: usize,
    storage: *mut u64,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        init(grid, tag, direction, &Axis::new(GridScale::Codes { lower, upper }, bins), storage, storage_len)
    }
}

/// Records one sample. Fails, and counts the refusal, with DXK_ERR_NOT_FINITE, DXK_ERR_INVALID_CHOICE or
/// DXK_ERR_COUNTER_FULL. A grid for codes gets DXK_ERR_WRONG_SCORE_TYPE.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_record(grid: *mut dxk_grid, score: f32, truth: dxk_truth) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { record(grid, score, truth) }
}

/// As dxk_grid_record, for an integer code, without floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_record_code(
    grid: *mut dxk_grid,
    code: i32,
    truth: dxk_truth,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { record(grid, code, truth) }
}

/// Records `count` scores, each with its truth. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_record_batch(
    grid: *mut dxk_grid,
    scores: *const f32,
    truths: *const dxk_truth,
    count: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { record_batch(grid, scores, truths, count, report) }
}

/// As dxk_grid_record_batch, for integer codes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_record_batch_code(
    grid: *mut dxk_grid,
    codes: *const i32,
    truths: *const dxk_truth,
    count: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { record_batch(grid, codes, truths, count, report) }
}

/// Sets up `curve` for the dxk_curve calls. It points to `grid`, which must outlive it, and each
/// analysis sees the samples recorded by then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_curve(grid: *const dxk_grid, curve: *mut dxk_curve) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        compute(read(grid.cast::<GridHandle>()), curve.cast(), |handle| {
            handle.get().map(|_| Link::to_grid(grid.cast()))
        })
    }
}

/// Adds the samples of `other`. Fails with DXK_ERR_INCOMPATIBLE if the tags, directions, ranges or numbers
/// of bins differ, or with DXK_ERR_COUNTER_FULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_merge(grid: *mut dxk_grid, other: *const dxk_grid) -> dxk_status {
    let arguments = (modify(grid.cast::<GridHandle>()), read(other.cast::<GridHandle>()));
    // SAFETY: the pointer contract.
    unsafe { call(arguments, |(grid, other)| grid.get_mut()?.merge(other.get()?)) }
}

/// Makes an initialised `grid` equal to `source`, settings included, in its own storage. Fails with
/// DXK_ERR_BUFFER_TOO_SHORT if it was initialised with fewer bins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_copy(grid: *mut dxk_grid, source: *const dxk_grid) -> dxk_status {
    let arguments = (modify(grid.cast::<GridHandle>()), read(source.cast::<GridHandle>()));
    // SAFETY: the pointer contract.
    unsafe { call(arguments, |(grid, source)| grid.get_mut()?.copy_from(source.get()?)) }
}

/// Empties the grid, its count of refusals too, and keeps its settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_reset(grid: *mut dxk_grid) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call(modify(grid.cast::<GridHandle>()), |grid| grid.get_mut().map(Inner::reset)) }
}

/// How many samples were refused, and so are in no bin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_refused(grid: *const dxk_grid, out: *mut u64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(grid.cast::<GridHandle>()), out, |grid| grid.get().map(Inner::refused)) }
}

/// The tag that the accumulator was made or loaded with.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_tag(grid: *const dxk_grid, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(grid.cast::<GridHandle>()), out, |grid| grid.get().map(Inner::tag)) }
}

/// Writes a snapshot into `bytes`, and its length into `written`. DXK_GRID_SNAPSHOT_BYTES is enough.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_save(
    grid: *const dxk_grid,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    let arguments = (read(grid.cast::<GridHandle>()), scratch(bytes, bytes_len));
    // SAFETY: the pointer contract.
    unsafe { compute(arguments, written, |(grid, bytes)| grid.get()?.save(bytes)) }
}

/// Replaces an initialised accumulator with a snapshot's contents, its tag, direction, range and bins
/// included. Fails with DXK_ERR_BUFFER_TOO_SHORT if it was initialised with fewer bins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_grid_load(
    grid: *mut dxk_grid,
    bytes: *const u8,
    bytes_len: usize,
) -> dxk_status {
    let arguments = (modify(grid.cast::<GridHandle>()), read_slice(bytes, bytes_len));
    // SAFETY: the pointer contract.
    unsafe { call(arguments, |(grid, bytes)| grid.get_mut()?.load(bytes)) }
}

/// The axis is made by the caller, so that only a grid for floats links float code.
#[inline(never)]
unsafe fn init(
    grid: *mut dxk_grid,
    tag: u32,
    direction: dxk_direction,
    axis: &Result<Axis>,
    storage: *mut u64,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        initialise(grid.cast(), scratch(storage, storage_len), |storage| {
            let state = GridState::new(tag, direction.try_into()?, (*axis)?);
            Ok(GridHandle::new(Inner::empty(state, Storage::new(storage, state.bins())?)))
        })
    }
}

#[inline(always)]
unsafe fn record<S: GridScore>(grid: *mut dxk_grid, score: S, truth: dxk_truth) -> dxk_status {
    let grid = grid.cast::<Trusted<GridHandle>>();
    // SAFETY: the pointer contract.
    unsafe {
        let is_done = try_quickly(grid, |Inner { state, storage }| {
            let storage = storage.as_mut();
            // SAFETY: an inner bin is below the grid's number of bins, which `init`, `load` and `copy`
            // keep within its storage.
            assert_unchecked(score.inner_bin(&state.axis).is_none_or(|bin| (bin as usize) < storage.len()));
            state.record_inside(storage, score, truth)
        });
        if is_done { OK } else { record_anywhere(grid, score, truth) }
    }
}

#[cold]
#[inline(never)]
unsafe fn record_anywhere<S: GridScore>(
    grid: *mut Trusted<GridHandle>,
    score: S,
    truth: dxk_truth,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call_hot(modify(grid), |Trusted(grid)| {
            let Inner { state, storage } = grid.get_mut()?;
            state.record_anywhere(storage.as_mut(), score, truth)
        })
    }
}

#[inline(always)]
unsafe fn record_batch<S: GridScore + Input<Storage = ()>>(
    grid: *mut dxk_grid,
    scores: *const S,
    truths: *const dxk_truth,
    count: usize,
    report: *mut Batch,
) -> dxk_status {
    let arguments = (modify(grid.cast::<GridHandle>()), read_slice(scores, count), read_slice(truths, count));
    // SAFETY: the pointer contract.
    unsafe {
        batch(arguments, report, |(grid, scores, truths)| {
            let Inner { state, storage } = grid.get_mut()?;
            state.record_batch(storage.as_mut(), scores, truths)
        })
    }
}
