//! Models' checksums and snapshots.

use super::any::{AnyModel, Guard};
use super::models::{dxk_logistic, dxk_logistic_i16, dxk_softmax};
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::snapshot::logistic;
use core::ptr::null_mut;

/// Checks a model, as firmware may at start-up. Fails with DXK_ERR_INVALID_OBJECT if its contents are
/// impossible, or with DXK_ERR_CHECKSUM if they do not match its `checksum`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_verify(model: *const dxk_logistic) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(AnyModel::new(model)) }
}

/// As dxk_logistic_verify, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_verify_i16(model: *const dxk_logistic_i16) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(AnyModel::new(model)) }
}

/// As dxk_logistic_verify, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_verify(model: *const dxk_softmax) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(AnyModel::new(model)) }
}

/// The value for the `checksum` of a model that you write by hand: the CRC-32 of its contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_checksum(model: *const dxk_logistic, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(AnyModel::new(model), out) }
}

/// As dxk_logistic_checksum, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_checksum_i16(
    model: *const dxk_logistic_i16,
    out: *mut u32,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(AnyModel::new(model), out) }
}

/// As dxk_logistic_checksum, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_checksum(model: *const dxk_softmax, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(AnyModel::new(model), out) }
}

/// Writes the model's snapshot into `bytes`, and its length into `written`. Fails as
/// dxk_logistic_verify does, except that a `checksum` of 0 is accepted, and stays 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_save(
    model: *const dxk_logistic,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { save(AnyModel::new(model), bytes, bytes_len, written) }
}

/// As dxk_logistic_save, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_save_i16(
    model: *const dxk_logistic_i16,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { save(AnyModel::new(model), bytes, bytes_len, written) }
}

/// As dxk_logistic_save, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_save(
    model: *const dxk_softmax,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { save(AnyModel::new(model), bytes, bytes_len, written) }
}

/// Makes the model in a snapshot. It points into `storage`, which DXK_LOGISTIC_WORDS sizes, and not into
/// `bytes`. A failure changes neither the model nor the storage, so both may be those in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_load(
    model: *mut dxk_logistic,
    bytes: *const u8,
    bytes_len: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { load(AnyModel::new(model), bytes, bytes_len, storage, storage_len) }
}

/// As dxk_logistic_load, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_load_i16(
    model: *mut dxk_logistic_i16,
    bytes: *const u8,
    bytes_len: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { load(AnyModel::new(model), bytes, bytes_len, storage, storage_len) }
}

/// As dxk_logistic_load, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_load(
    model: *mut dxk_softmax,
    bytes: *const u8,
    bytes_len: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { load(AnyModel::new(model), bytes, bytes_len, storage, storage_len) }
}

#[inline(never)]
unsafe fn verify(model: AnyModel) -> dxk_status {
    let mut guard = Guard::new(model);
    // SAFETY: the pointer contract. Nothing is written.
    unsafe { guard.apart(null_mut::<u8>(), 0) };
    guard.stored().and_then(|model| model.verify()).map_or_else(|fault| fault as dxk_status, |()| OK)
}

#[inline(never)]
unsafe fn checksum(model: AnyModel, out: *mut u32) -> dxk_status {
    let mut guard = Guard::new(model);
    // SAFETY: the pointer contract.
    let status = unsafe { compute((), guard.apart(out, 1), |()| guard.stored()?.checked_checksum()) };
    guard.status(status)
}

#[inline(never)]
unsafe fn save(model: AnyModel, bytes: *mut u8, bytes_len: usize, written: *mut usize) -> dxk_status {
    let mut guard = Guard::new(model);
    // SAFETY: the pointer contract.
    let status = unsafe {
        let bytes = scratch(guard.apart(bytes, bytes_len), bytes_len);
        compute(bytes, guard.apart(written, 1), |bytes| logistic::save(&guard.stored()?, model.kind, bytes))
    };
    guard.status(status)
}

#[inline(never)]
unsafe fn load(
    model: AnyModel,
    bytes: *const u8,
    bytes_len: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    let arguments = (model, read_slice(bytes, bytes_len), scratch(storage, storage_len));
    // SAFETY: the pointer contract; the model's place is lent after its check.
    unsafe {
        call(arguments, |(model, bytes, storage)| {
            logistic::load(bytes, model.kind, storage).map(|loaded| model.set(&loaded, storage))
        })
    }
}
