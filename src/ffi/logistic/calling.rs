//! Scores one sample and applies a cut-off, for either type of two-class model.

use super::any::{AnyModel, Guard};
use super::models::Model;
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::{Call, Cutoff, Error, Result};

/// `score` is the model's C call for a probability, and `apply` calls what that wrote.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub(super) unsafe fn call_sample<M: Model, T: Input<Storage = ()>, P: Output + Copy>(
    model: *const M,
    cutoff: *const Cutoff,
    (sample, len): (*const T, usize),
    out: *mut Call,
    score: unsafe extern "C" fn(*const M, *const T, usize, *mut P) -> dxk_status,
    apply: impl FnOnce(P, &Cutoff) -> Result<Call>,
) -> dxk_status {
    let (mut guard, mut scored) = (Guard::new(AnyModel::new(model)), OK);
    // SAFETY: the pointer contract.
    let status = unsafe {
        compute_hot((read(cutoff), read_slice(sample, len)), guard.apart_hot(out, 1), |(cutoff, _)| {
            let mut probability = *P::INVALID;
            scored = score(model, sample, len, &mut probability);
            // Any error leaves an invalid call, and `scored` names the cause.
            if scored == OK { apply(probability, cutoff) } else { Err(Error::InvalidObject) }
        })
    };
    guard.status(if scored == OK { status } else { scored })
}
