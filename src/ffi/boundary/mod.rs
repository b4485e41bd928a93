//! Checks a call's pointers, lends them to its body as references, and leaves no stale result.
//!
//! An exported function wraps each pointer in the kind of argument that it is (see [`argument`]),
//! and hands the tuple to [`call`], [`compute`], [`initialise`] or [`batch`]. These share one checker,
//! which keeps the library small. [`call_hot`] and [`compute_hot`] make the same checks inline, for
//! the calls whose instructions are counted, and for those whose one pointer is a plain object.

mod argument;
mod region;

pub use argument::*;
pub use region::{Access, Both, Region, Regions};

use super::status::{OK, dxk_status};
use crate::{Batch, Error, Result};
use core::mem::MaybeUninit;

/// Runs `body` if the arguments are sound. On any failure but `Partial`, outputs become invalid.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn call<A: Argument>(arguments: A, body: impl FnOnce(A::Lent) -> Result<()>) -> dxk_status {
    // SAFETY: the pointer contract; the arguments are lent only after their regions passed the check.
    unsafe {
        let mut regions = MaybeUninit::<A::Regions>::uninit();
        A::list(regions.as_mut_ptr().cast(), arguments);
        let regions = regions.assume_init_ref().as_slice();
        finish(region::examine(regions).and_then(|()| body(arguments.lend())), regions)
    }
}

/// [`call`], with the body's value stored in `out`.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn compute<A: Argument, T: Output>(
    arguments: A,
    out: *mut T,
    body: impl FnOnce(A::Lent) -> Result<T>,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call((arguments, output(out)), |(lent, out)| out.take(&body(lent))) }
}

/// [`call`], with the body's value stored as a new `object`. A failure leaves the object as it was.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn initialise<T, A: Argument>(
    object: *mut T,
    arguments: A,
    body: impl FnOnce(A::Lent) -> Result<T>,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call((create(object), arguments), |(slot, lent)| slot.take(&body(lent))) }
}

/// [`call`] for a batch: fills `report` unless it is NULL, and says `Partial` if a sample was refused.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn batch<A: Argument>(
    arguments: A,
    report: *mut Batch,
    body: impl FnOnce(A::Lent) -> Result<Batch>,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call((arguments, optional(output(report))), |(lent, report)| {
            let batch = body(lent)?;
            if let Some(report) = report {
                report.set(batch);
            }
            batch.complete()
        })
    }
}

/// [`call`] for arguments without outputs. The checks end before the body runs, which spares their stack.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn call_lean<A: Argument>(arguments: A, body: impl FnOnce(A::Lent) -> Result<()>) -> dxk_status {
    const { assert!(!A::HAS_OUTPUTS) };
    // SAFETY: the pointer contract; the arguments are lent only after their regions passed the check.
    unsafe {
        match settle(arguments, Ok(())) {
            OK => body(arguments.lend()).map_or_else(|error| error as dxk_status, |()| OK),
            fault => fault,
        }
    }
}

/// [`call`] with its checks inline.
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn call_hot<A: Argument>(arguments: A, body: impl FnOnce(A::Lent) -> Result<()>) -> dxk_status {
    // SAFETY: the pointer contract; the arguments are lent only after their regions passed a check.
    unsafe {
        if !arguments.regions().are_sound() {
            // The inline checks also turn down an empty buffer at NULL, which the full ones let pass.
            if !A::HAS_BUFFERS {
                return settle(arguments, Err(Error::Length));
            } else if let fault @ 1.. = settle(arguments, Ok(())) {
                return fault;
            }
        }
        match body(arguments.lend()) {
            Ok(()) => OK,
            Err(error) if A::HAS_OUTPUTS => settle(arguments, Err(error)),
            Err(error) => error as dxk_status,
        }
    }
}

/// [`compute`] with its checks inline, as in [`call_hot`].
///
/// # Safety
/// The pointer contract.
#[inline(always)]
pub unsafe fn compute_hot<A: Argument, T: Output>(
    arguments: A,
    out: *mut T,
    body: impl FnOnce(A::Lent) -> Result<T>,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call_hot(
            (arguments, output(out)),
            #[inline(always)]
            |(lent, out)| body(lent).map(|value| out.set(value)),
        )
    }
}

/// The status of a fault in a hot call's arguments, or else of `result`. A failure invalidates the outputs.
#[cold]
#[inline(never)]
unsafe fn settle<A: Argument>(arguments: A, result: Result<()>) -> dxk_status {
    // SAFETY: the pointer contract, and the body's references have ended.
    unsafe {
        // A lone object has nothing to overlap, so its call links no more than this.
        if const { size_of::<A::Regions>() == size_of::<Region>() && !A::HAS_OUTPUTS && !A::HAS_BUFFERS }
            && let [object] = arguments.regions().as_slice()
        {
            return object.check().and(result).map_or_else(|error| error as dxk_status, |()| OK);
        }
        call(arguments, |_| result)
    }
}

#[inline(never)]
unsafe fn finish(result: Result<()>, regions: &[Region]) -> dxk_status {
    let Err(error) = result else { return OK };
    if error != Error::Partial {
        // SAFETY: the pointer contract, and the body's references have ended.
        unsafe { region::invalidate(regions) };
    }
    error as dxk_status
}
