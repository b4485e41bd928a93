//! Many samples in one call.

use super::model::{dxk_knn, dxk_knn_i16};
use super::request::{NO_INDEX, Request};
use crate::Batch;
use crate::ffi::status::dxk_status;
use crate::knn::Vote;

/// Queries `votes_len` samples, which `samples` holds end to end. Each gets one of `votes`, and `class_count`
/// of `shares`. A bad sample gets a vote with no voters, and NaN shares. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_query_batch(
    model: *const dxk_knn,
    samples: *const f32,
    samples_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    votes: *mut Vote,
    votes_len: usize,
    shares: *mut f32,
    shares_len: usize,
    report: *mut Batch,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        NO_INDEX,
        (samples, samples_len),
        (scratch, scratch_len),
        (votes, votes_len),
        (shares, shares_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.batch::<f32, false>(report) }
}

/// As dxk_knn_query_batch, with each class's number of votes. A bad sample's are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_query_batch_i16(
    model: *const dxk_knn_i16,
    samples: *const i16,
    samples_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    votes: *mut Vote,
    votes_len: usize,
    counts: *mut u32,
    counts_len: usize,
    report: *mut Batch,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        NO_INDEX,
        (samples, samples_len),
        (scratch, scratch_len),
        (votes, votes_len),
        (counts, counts_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.batch::<i16, false>(report) }
}

/// As dxk_knn_query_batch, with an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_query_batch(
    model: *const dxk_knn,
    index: *const u32,
    index_len: usize,
    samples: *const f32,
    samples_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    votes: *mut Vote,
    votes_len: usize,
    shares: *mut f32,
    shares_len: usize,
    report: *mut Batch,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        (index, index_len),
        (samples, samples_len),
        (scratch, scratch_len),
        (votes, votes_len),
        (shares, shares_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.batch::<f32, true>(report) }
}

/// As dxk_knn_query_batch_i16, with an index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_knn_index_query_batch_i16(
    model: *const dxk_knn_i16,
    index: *const u32,
    index_len: usize,
    samples: *const i16,
    samples_len: usize,
    scratch: *mut u32,
    scratch_len: usize,
    votes: *mut Vote,
    votes_len: usize,
    counts: *mut u32,
    counts_len: usize,
    report: *mut Batch,
) -> dxk_status {
    let request = Request::new(
        model.into(),
        (index, index_len),
        (samples, samples_len),
        (scratch, scratch_len),
        (votes, votes_len),
        (counts, counts_len),
    );
    // SAFETY: the pointer contract.
    unsafe { request.batch::<i16, true>(report) }
}
