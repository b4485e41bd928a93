//! The models as C declares them.

use super::raw::Handle;
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::inputs::Range;
use crate::knn::{KnnScale, KnnScaleI16, LAYOUT_VERSION};

/// The `layout` of a dxk_knn or dxk_knn_i16.
pub const DXK_KNN_LAYOUT: u32 = 1;
const _: () = assert!(DXK_KNN_LAYOUT == LAYOUT_VERSION);

/// A KNN model over your rows. It can be `static const`, in flash. Let the host tool export it, or
/// fill it in and call dxk_knn_checksum. Queries check its shape, and trust its contents.
#[repr(C)]
pub struct dxk_knn {
    /// DXK_KNN_LAYOUT.
    pub layout: u32,
    /// The values in each row and sample, from 1 to 16384.
    pub input_count: u32,
    /// Every label is below this, which is at most 256.
    pub class_count: u32,
    /// How many neighbours vote, ties aside: from 1 to `row_count`.
    pub k: u32,
    /// The number of rows.
    pub row_count: u32,
    /// From dxk_knn_checksum, and checked by dxk_knn_verify.
    pub checksum: u32,
    /// `row_count * input_count` values, row after row, already scaled.
    pub rows: *const f32,
    /// Each row's class.
    pub labels: *const u8,
    /// NULL, or how a query scales each feature of its sample.
    pub scales: *const KnnScale,
    /// NULL, or each measurement's valid range.
    pub ranges: *const Range,
}

/// As dxk_knn, for 16-bit codes. Its queries use no float instruction or helper.
#[repr(C)]
pub struct dxk_knn_i16 {
    /// DXK_KNN_LAYOUT.
    pub layout: u32,
    /// The values in each row and sample, from 1 to 16384.
    pub input_count: u32,
    /// Every label is below this, which is at most 256.
    pub class_count: u32,
    /// How many neighbours vote, ties aside: from 1 to `row_count`.
    pub k: u32,
    /// The number of rows.
    pub row_count: u32,
    /// From dxk_knn_checksum_i16, and checked by dxk_knn_verify_i16.
    pub checksum: u32,
    /// `row_count * input_count` values, row after row, already scaled.
    pub rows: *const i16,
    /// Each row's class.
    pub labels: *const u8,
    /// NULL, or how a query checks and scales each code of its sample.
    pub scales: *const KnnScaleI16,
    /// NULL, or the ranges with which dxk_quantise turns measurements into this model's codes.
    pub ranges: *const Range,
}

/// The value for the `checksum` of a model that you fill in, or have changed. Checks every row, label, scale
/// and range, and fails with DXK_ERR_INVALID_OBJECT, DXK_ERR_INVALID_K, DXK_ERR_INVALID_ARGUMENT or
/// DXK_ERR_NOT_FINITE. `out` must be outside the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_checksum(model: *const dxk_knn, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(model.into(), out) }
}

/// As dxk_knn_checksum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_checksum_i16(model: *const dxk_knn_i16, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { checksum(model.into(), out) }
}

/// Checks a model against its checksum, as at start-up. Fails with DXK_ERR_CHECKSUM or DXK_ERR_INVALID_OBJECT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_verify(model: *const dxk_knn) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model.into()) }
}

/// As dxk_knn_verify.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_verify_i16(model: *const dxk_knn_i16) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model.into()) }
}

/// Writes the model's snapshot into `bytes`, and its length into `written`. A store loads it. Fails
/// as dxk_knn_verify does, so that damage is never saved, and with DXK_ERR_BUFFER_TOO_SHORT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_save(
    model: *const dxk_knn,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { save(model.into(), bytes, bytes_len, written) }
}

/// As dxk_knn_save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_save_i16(
    model: *const dxk_knn_i16,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { save(model.into(), bytes, bytes_len, written) }
}

#[inline(never)]
unsafe fn checksum(model: Handle, out: *mut u32) -> dxk_status {
    // SAFETY: the pointer contract; the model is reached after its check.
    unsafe { compute(model.regions(), out, |()| model.check_layout().and_then(|()| model.contents().seal())) }
}

#[inline(never)]
unsafe fn verify(model: Handle) -> dxk_status {
    // SAFETY: the pointer contract; the model is reached after its check.
    unsafe { call(model.regions(), |()| model.verify()) }
}

#[inline(never)]
unsafe fn save(model: Handle, bytes: *mut u8, bytes_len: usize, written: *mut usize) -> dxk_status {
    // SAFETY: the pointer contract; the model is reached after its check.
    unsafe {
        let arguments = (model.regions(), scratch(bytes, bytes_len));
        compute(arguments, written, |((), bytes)| model.verify().and_then(|()| model.contents().save(bytes)))
    }
}
