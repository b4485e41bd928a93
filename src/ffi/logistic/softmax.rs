//! Scoring with the softmax model.

use super::models::{Model, dxk_softmax};
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::logistic::Softmax;
use crate::{Batch, Result};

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
    let body: Body = |model, sample, out| model.probabilities(sample, out);
    // SAFETY: the pointer contract.
    unsafe { score(model, sample, sample_len, probabilities, probabilities_len, likeliest, body) }
}

/// As dxk_softmax_probabilities, for logits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_softmax_logits(
    model: *const dxk_softmax,
    sample: *const f32,
    sample_len: usize,
    logits: *mut f32,
    logits_len: usize,
    likeliest: *mut dxk_softmax_class,
) -> dxk_status {
    let body: Body = |model, sample, out| model.logits(sample, out);
    // SAFETY: the pointer contract.
    unsafe { score(model, sample, sample_len, logits, logits_len, likeliest, body) }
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
    let arguments = (read(model), read_slice(rows, rows_len), output_slice(probabilities, probabilities_len));
    // SAFETY: the pointer contract; the model is lent after its storage's check.
    unsafe { batch(arguments, report, |(model, rows, out)| model.view()?.probabilities_batch(rows, out)) }
}

type Body = fn(&Softmax<'_>, &[f32], &mut [f32]) -> Result<usize>;

#[inline(never)]
unsafe fn score(
    model: *const dxk_softmax,
    sample: *const f32,
    sample_len: usize,
    scores: *mut f32,
    scores_len: usize,
    likeliest: *mut dxk_softmax_class,
    body: Body,
) -> dxk_status {
    let outputs = (output_slice(scores, scores_len), optional(output(likeliest)));
    // SAFETY: the pointer contract; the model is lent after its storage's check.
    unsafe {
        call(
            (read(model), read_slice(sample, sample_len), outputs),
            |(model, sample, (scores, likeliest))| {
                let class = body(&model.view()?, sample, scores)?;
                if let Some(likeliest) = likeliest {
                    likeliest.set(dxk_softmax_class(class as i32));
                }
                Ok(())
            },
        )
    }
}
