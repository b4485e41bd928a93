//! The checks of the float calls that score one sample.
//!
//! They are the boundary's, with its statuses, in the form that one small output allows. The boundary's
//! own checker would take most of the flash that float scoring may have.

use super::models::{DXK_LOGISTIC_LAYOUT, dxk_logistic};
use crate::Error;
use crate::ffi::status::{OK, dxk_status};
use crate::kernel::score;
use core::mem::MaybeUninit;
use core::slice::from_raw_parts;

/// Checks any arguments, and leaves in `out` the intercept plus the interactions. After a failure it
/// leaves NaN, where it may.
///
/// A `failure` other than `OK` is one that the caller met while scoring. The call then fails with it,
/// unless the arguments hold a better reason.
///
/// # Safety
/// The pointer contract.
#[cold]
#[inline(never)]
pub(super) unsafe extern "C" fn prepare(
    failure: dxk_status,
    sample: *const f32,
    len: usize,
    out: *mut f32,
    model: *const dxk_logistic,
) -> dxk_status {
    if out.is_null() {
        return Error::Null as dxk_status;
    }
    if !out.is_aligned() {
        return Error::Misaligned as dxk_status;
    }
    // SAFETY: the pointer contract.
    let faults = unsafe { faults(model, sample, len, out) };
    if faults & bit(Error::Overlap) == 0 {
        // SAFETY: not NULL, aligned, writable by the pointer contract, and in no other argument.
        unsafe { out.write(f32::NAN) };
    }
    if faults != 0 {
        return faults.trailing_zeros() as dxk_status;
    }
    // SAFETY: every array passed its checks, and the sample has the model's length.
    unsafe {
        let (model, sample) = (&*model, from_raw_parts(sample, len));
        let mut status = failure;
        if failure == OK {
            if let Some(start) = start(model, sample) {
                out.write(start);
                return OK;
            }
            status = Error::InvalidObject as dxk_status;
        }
        if score::are_finite(sample) { status } else { Error::NotFinite as dxk_status }
    }
}

/// # Safety
/// The model and the sample have no faults.
#[inline(always)]
unsafe fn start(model: &dxk_logistic, sample: &[f32]) -> Option<f32> {
    let (inputs, count) = (sample.len(), usize::from(model.interaction_count));

    // SAFETY: each array is aligned, and as long as the model says.
    unsafe {
        let centres = (!model.centres.is_null()).then(|| from_raw_parts(model.centres, inputs));
        let (weights, interactions) = (
            from_raw_parts(model.weights.add(inputs), count),
            from_raw_parts(if count == 0 { core::ptr::dangling() } else { model.interactions }, count),
        );
        score::add_interactions(model.intercept, weights, interactions, centres, sample)
    }
}

/// A set of faults has each one's status as a bit.
const fn bit(fault: Error) -> u32 {
    1 << fault as u32
}

/// The faults in the arguments, for an `out` that is aligned.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
unsafe fn faults(model: *const dxk_logistic, sample: *const f32, len: usize, out: *mut f32) -> u32 {
    const FIRST_OPTIONAL: usize = 4;
    const INTERACTIONS: usize = 3;
    /// An array's address, and its length in bytes.
    fn array<T>(start: *const T, count: usize) -> MaybeUninit<(usize, usize)> {
        MaybeUninit::new((start.addr(), count * size_of::<T>()))
    }

    // Left uninitialised, since clearing them would link `memset`.
    let mut arrays = [MaybeUninit::uninit(); 6];
    // A length that no buffer could have counts as one element.
    arrays[0] = array(sample, if len <= isize::MAX as usize / size_of::<f32>() { len } else { 1 });
    arrays[1] = array(model, 1);
    let (mut listed, mut faults) = (2, bit(Error::InvalidObject));
    if !model.is_null() && model.is_aligned() {
        // SAFETY: not NULL, aligned, readable by the pointer contract, and any bits are a model.
        let model = unsafe { &*model };
        let (inputs, interactions) = (usize::from(model.input_count), usize::from(model.interaction_count));
        if model.layout == DXK_LOGISTIC_LAYOUT && inputs != 0 {
            arrays[2] = array(model.weights, inputs + interactions);
            arrays[INTERACTIONS] = array(model.interactions, interactions);
            arrays[FIRST_OPTIONAL] = array(model.centres, inputs);
            arrays[5] = array(model.ranges, inputs);
            (listed, faults) = (arrays.len(), if len == inputs { 0 } else { bit(Error::Length) });
        }
    }
    #[expect(clippy::needless_range_loop, reason = "an iterator takes more flash")]
    for place in 0..listed {
        // SAFETY: the first `listed` were written.
        let (start, bytes) = unsafe { arrays[place].assume_init() };
        let alignment = if place == INTERACTIONS { align_of::<u16>() } else { align_of::<f32>() };
        let alignment = if place == 1 { align_of::<dxk_logistic>() } else { alignment };
        let overhang = size_of::<f32>() - 1;
        if bytes == 0 || (start == 0 && place >= FIRST_OPTIONAL) {
            continue;
        }
        if start == 0 {
            faults |= bit(Error::Null);
            continue;
        }
        if start & (alignment - 1) != 0 {
            faults |= bit(Error::Misaligned);
        }
        if (out.addr() + overhang).wrapping_sub(start) < bytes + overhang {
            faults |= bit(Error::Overlap);
        }
    }
    faults
}
