//! Models that own their rows, in the caller's storage.

use super::model::{dxk_knn, dxk_knn_i16};
use super::storage;
use crate::ffi::status::dxk_status;
use crate::knn::contents::Width;

/// A model that rows are pushed into, until it is full. Copy it with dxk_knn_store_copy, never with `=`.
#[repr(C)]
pub struct dxk_knn_store {
    /// The rows so far: pass its address to any call that reads a model. Do not write it.
    pub model: dxk_knn,
    /// The most rows that it can hold. Do not write it.
    pub capacity: usize,
    /// Private.
    pub storage: *mut u32,
}

/// As dxk_knn_store, for 16-bit codes.
#[repr(C)]
pub struct dxk_knn_store_i16 {
    /// The rows so far: pass its address to any call that reads a model. Do not write it.
    pub model: dxk_knn_i16,
    /// The most rows that it can hold. Do not write it.
    pub capacity: usize,
    /// Private.
    pub storage: *mut u32,
}

/// Makes a store for `capacity` rows in `storage`, which needs DXK_KNN_STORE_WORDS. It starts as a copy
/// of `model`, which may have no rows, and then needs no checksum. Fails as dxk_knn_store_copy does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_init(
    store: *mut dxk_knn_store,
    model: *const dxk_knn,
    capacity: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::init(store.cast(), model.into(), capacity, storage, storage_len) }
}

/// As dxk_knn_store_init, with DXK_KNN_STORE_WORDS_I16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_init_i16(
    store: *mut dxk_knn_store_i16,
    model: *const dxk_knn_i16,
    capacity: usize,
    storage: *mut u32,
    storage_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::init(store.cast(), model.into(), capacity, storage, storage_len) }
}

/// Checks and scales `sample` as a query would, and keeps it as a row. Fails with DXK_ERR_FULL, with
/// DXK_ERR_INVALID_ARGUMENT unless `label` is below `class_count`, or as a query does for a bad sample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_push(
    store: *mut dxk_knn_store,
    sample: *const f32,
    sample_len: usize,
    label: u8,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::push::<f32>(store.cast(), sample, sample_len, label) }
}

/// As dxk_knn_store_push.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_push_i16(
    store: *mut dxk_knn_store_i16,
    sample: *const i16,
    sample_len: usize,
    label: u8,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::push::<i16>(store.cast(), sample, sample_len, label) }
}

/// Removes the store's rows, and keeps K, the classes, the scales and the ranges.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_reset(store: *mut dxk_knn_store) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::reset(store.cast(), Width::Float) }
}

/// As dxk_knn_store_reset.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_reset_i16(store: *mut dxk_knn_store_i16) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::reset(store.cast(), Width::Integer) }
}

/// Replaces the store's contents with `model`'s, which may be another store's. Fails as dxk_knn_verify
/// does if the model has rows, or else as dxk_knn_checksum does; with DXK_ERR_INCOMPATIBLE if the features
/// differ; or with DXK_ERR_BUFFER_TOO_SHORT if the rows do not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_copy(store: *mut dxk_knn_store, model: *const dxk_knn) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::copy(store.cast(), model.into()) }
}

/// As dxk_knn_store_copy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_copy_i16(
    store: *mut dxk_knn_store_i16,
    model: *const dxk_knn_i16,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::copy(store.cast(), model.into()) }
}

/// Replaces the store's contents with a model's snapshot. Fails with a snapshot's statuses, with
/// DXK_ERR_INCOMPATIBLE if the features differ, or with DXK_ERR_BUFFER_TOO_SHORT if the rows do not fit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_load(
    store: *mut dxk_knn_store,
    bytes: *const u8,
    bytes_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::load(store.cast(), Width::Float, bytes, bytes_len) }
}

/// As dxk_knn_store_load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_store_load_i16(
    store: *mut dxk_knn_store_i16,
    bytes: *const u8,
    bytes_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { storage::load(store.cast(), Width::Integer, bytes, bytes_len) }
}
