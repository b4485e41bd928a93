//! Models' checksums and snapshots.

use super::models::{Model, dxk_logistic, dxk_logistic_i16, dxk_softmax};
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::snapshot::{Save, logistic};

/// Checks a model, as firmware may at start-up. Fails with DXK_ERR_INVALID_OBJECT if its contents are
/// impossible, or with DXK_ERR_CHECKSUM if they do not match its `checksum`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_verify(model: *const dxk_logistic) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model) }
}

/// As dxk_logistic_verify, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_verify_i16(model: *const dxk_logistic_i16) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model) }
}

/// As dxk_logistic_verify, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_verify(model: *const dxk_softmax) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model) }
}

/// The value for the `checksum` of a model that you write by hand: the CRC-32 of its contents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_checksum(model: *const dxk_logistic, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(model, out) }
}

/// As dxk_logistic_checksum, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_checksum_i16(
    model: *const dxk_logistic_i16,
    out: *mut u32,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(model, out) }
}

/// As dxk_logistic_checksum, for a softmax model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_checksum(model: *const dxk_softmax, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(model, out) }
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
    unsafe { save(model, bytes, bytes_len, written) }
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
    unsafe { save(model, bytes, bytes_len, written) }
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
    unsafe { save(model, bytes, bytes_len, written) }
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
    unsafe { load(model, bytes, bytes_len, storage, storage_len) }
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
    unsafe { load(model, bytes, bytes_len, storage, storage_len) }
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
    unsafe { load(model, bytes, bytes_len, storage, storage_len) }
}

#[inline(always)]
unsafe fn verify<M: Model>(model: *const M) -> dxk_status {
    // SAFETY: the pointer contract; the model is lent after its storage's check.
    unsafe { call(read(model), |model| M::stored(&model.view()?).verify()) }
}

#[inline(always)]
unsafe fn checksum<M: Model>(model: *const M, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract; the model is lent after its storage's check.
    unsafe { compute(read(model), out, |model| M::stored(&model.view()?).checked_checksum()) }
}

#[inline(always)]
unsafe fn save<M: Model>(
    model: *const M,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    let arguments = (read(model), scratch(bytes, bytes_len));
    // SAFETY: the pointer contract; the model is lent after its storage's check.
    unsafe {
        compute(arguments, written, |(model, bytes)| {
            let model = model.view()?;
            M::stored(&model).verify_if_it_has_a_checksum()?;
            model.save(bytes)
        })
    }
}

#[inline(always)]
unsafe fn load<M: Model>(
    model: *mut M,
    bytes: *const u8,
    bytes_len: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    let arguments = (read_slice(bytes, bytes_len), scratch(storage, storage_len));
    // SAFETY: the pointer contract.
    unsafe {
        initialise(model, arguments, |(bytes, storage)| {
            Ok(M::describe(&logistic::load(bytes, M::KIND, storage)?))
        })
    }
}
