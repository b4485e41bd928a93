//! Scoring with the softmax model.

use super::any::{AnyModel, Guard};
use super::float::score_batch;
use super::models::dxk_softmax;
use crate::Batch;
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::logistic::classes::Link;

/// A class's position in a softmax model, from 0. A failed call leaves -1.
#[repr(transparent)]
pub struct dxk_softmax_class(pub i32);

outputs!(dxk_softmax_class = dxk_softmax_class(-1));

/// Each class's probability. `likeliest` may be NULL; of classes that tie, it gets the first. Fails as
/// dxk_logistic_probability does, and with DXK_ERR_BUFFER_TOO_SHORT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_probabilities(
    model: *const dxk_softmax,
    sample: *const f32,
    sample_len: usize,
    probabilities: *mut f32,
    probabilities_len: usize,
    likeliest: *mut dxk_softmax_class,
) -> dxk_status {
    // SAFETY: the pointer contract; the second call follows the first's checks. They are two functions so
    // that their frames are never on the stack together.
    unsafe {
        match check(model, sample, sample_len, probabilities, probabilities_len, likeliest) {
            OK => score(model, sample, sample_len, probabilities, probabilities_len, likeliest),
            fault => fault,
        }
    }
}

#[inline(never)]
unsafe fn check(
    model: *const dxk_softmax,
    sample: *const f32,
    sample_len: usize,
    scores: *mut f32,
    scores_len: usize,
    likeliest: *mut dxk_softmax_class,
) -> dxk_status {
    let mut guard = Guard::new(AnyModel::new(model));
    // SAFETY: the pointer contract.
    let status = unsafe {
        let scores = output_slice(guard.apart_hot(scores, scores_len), scores_len);
        let likeliest =
            optional(output(if likeliest.is_null() { likeliest } else { guard.apart_hot(likeliest, 1) }));
        call_hot((read_slice(sample, sample_len), scores, likeliest), |_| {
            guard.model::<dxk_softmax>().map(drop)
        })
    };
    guard.status(status)
}

/// # Safety
/// The arguments passed [`check`].
#[inline(never)]
unsafe fn score(
    model: *const dxk_softmax,
    sample: *const f32,
    sample_len: usize,
    scores: *mut f32,
    scores_len: usize,
    likeliest: *mut dxk_softmax_class,
) -> dxk_status {
    // SAFETY: every pointer passed its check.
    unsafe {
        let (sample, scores) = (read_slice(sample, sample_len), output_slice(scores, scores_len)).lend();
        let class = (*model).view().score(sample, scores, Link::Probability);
        if !likeliest.is_null() {
            likeliest.write(dxk_softmax_class(class.map_or(-1, |class| class as i32)));
        }
        class.map_or_else(|fault| fault as dxk_status, |_| OK)
    }
}

/// As dxk_logistic_probability_batch, with `class_count` probabilities for each sample, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_probabilities_batch(
    model: *const dxk_softmax,
    rows: *const f32,
    rows_len: usize,
    probabilities: *mut f32,
    probabilities_len: usize,
    report: *mut Batch,
) -> dxk_status {
    let (model, link) = (AnyModel::new(model), Link::Probability);
    // SAFETY: the pointer contract.
    unsafe { score_batch(model, rows, rows_len, probabilities, probabilities_len, report, link) }
}
