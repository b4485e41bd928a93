//! Building and checking an index.

use super::model::{dxk_knn, dxk_knn_i16};
use super::raw::{Handle, Listed, Raw, lend_mut};
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::knn::Element;
use crate::knn::index::verify_words;

/// Builds the model's index in `index`, which needs DXK_KNN_INDEX_WORDS. The words are the same on every
/// target, and can live in flash. `scratch` is a query's. Fails as dxk_knn_verify does, and with
/// DXK_ERR_INVALID_K or DXK_ERR_BUFFER_TOO_SHORT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_build(
    model: *const dxk_knn,
    scratch: *mut u32,
    scratch_len: usize,
    index: *mut u32,
    index_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { build::<f32>(model.into(), (scratch, scratch_len), (index, index_len)) }
}

/// As dxk_knn_index_build. It uses float arithmetic, which the queries do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_build_i16(
    model: *const dxk_knn_i16,
    scratch: *mut u32,
    scratch_len: usize,
    index: *mut u32,
    index_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { build::<i16>(model.into(), (scratch, scratch_len), (index, index_len)) }
}

/// Checks the model and its index against their checksums, as at start-up. Fails as dxk_knn_verify does,
/// and with DXK_ERR_INCOMPATIBLE for another model's index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_verify(
    model: *const dxk_knn,
    index: *const u32,
    index_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model.into(), index, index_len) }
}

/// As dxk_knn_index_verify.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_verify_i16(
    model: *const dxk_knn_i16,
    index: *const u32,
    index_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { verify(model.into(), index, index_len) }
}

#[inline(always)]
unsafe fn build<T: Element>(
    model: Handle,
    scratch: (*mut u32, usize),
    index: (*mut u32, usize),
) -> dxk_status {
    // SAFETY: the pointer contract; the arguments are lent only after their regions passed the check.
    unsafe {
        if let status @ 1.. = check_build(model, &[scratch, index]) {
            return status;
        }
        let result = model.view::<T>().write_index(lend_mut(index), lend_mut(scratch));
        result.map_or_else(|error| error as dxk_status, |()| OK)
    }
}

#[inline(never)]
unsafe fn check_build(model: Handle, [scratch, index]: &[(*mut u32, usize); 2]) -> dxk_status {
    let written =
        Both(Region::new(scratch.0, scratch.1, Access::Write), Region::new(index.0, index.1, Access::Write));
    // SAFETY: the pointer contract; the model is reached after its check.
    unsafe { call((model.regions(), Listed(written)), |_| model.verify()) }
}

#[inline(never)]
unsafe fn verify(model: Handle, index: *const u32, index_len: usize) -> dxk_status {
    // SAFETY: the pointer contract; the model is reached after its check.
    unsafe {
        call((model.regions(), read_slice(index, index_len)), |((), index)| {
            model.verify()?;
            let Raw { checksum, row_count, input_count, .. } = *model.raw;
            verify_words(index, checksum, row_count as usize, input_count as usize)
        })
    }
}
