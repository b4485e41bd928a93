//! Scoring with the two-class `f32` model.

use super::any::{AnyModel, Guard};
use super::calling::call_sample;
use super::models::dxk_logistic;
use super::short;
use crate::ffi::boundary::*;
use crate::ffi::status::{OK, dxk_status};
use crate::kernel::score;
use crate::logistic::Probability;
use crate::logistic::classes::Link;
use crate::{Batch, Call, Cutoff};

/// The probability that the sample is positive. Fails with DXK_ERR_LENGTH unless `sample_len` is the
/// model's `input_count`, with DXK_ERR_NOT_FINITE, with DXK_ERR_OUT_OF_RANGE, with
/// DXK_ERR_NUMERIC_RANGE if the sum overflows, or with DXK_ERR_INVALID_OBJECT.
#[unsafe(no_mangle)]
#[cfg_attr(arm_fpu, unsafe(naked))]
pub unsafe extern "C" fn dxk_logistic_probability(
    model: *const dxk_logistic,
    sample: *const f32,
    sample_len: usize,
    probability: *mut f32,
) -> dxk_status {
    short::probability!(model, sample, sample_len, probability)
}

/// The sample's logit: the natural logarithm of its odds. Rank samples by this, as for a ROC curve,
/// since probabilities tie at 0 and 1. Fails as dxk_logistic_probability does.
#[unsafe(no_mangle)]
#[cfg_attr(arm_fpu, unsafe(naked))]
pub unsafe extern "C" fn dxk_logistic_logit(
    model: *const dxk_logistic,
    sample: *const f32,
    sample_len: usize,
    logit: *mut f32,
) -> dxk_status {
    short::logit!(model, sample, sample_len, logit)
}

/// The natural logarithm of the probability, which keeps its digits where that is 0 or 1. Fails as
/// dxk_logistic_probability does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_log_probability(
    model: *const dxk_logistic,
    sample: *const f32,
    sample_len: usize,
    log_probability: *mut f32,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        let status = dxk_logistic_logit(model, sample, sample_len, log_probability);
        if status == OK {
            // That call checked the output, and wrote it.
            *log_probability = score::log_sigmoid(*log_probability);
        }
        status
    }
}

/// Applies `cutoff` to the sample's probability. Fails as dxk_logistic_probability and dxk_cutoff_call
/// do, and with DXK_ERR_INVALID_PROBABILITY if a limit of the cut-off is outside [0, 1].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_call(
    model: *const dxk_logistic,
    cutoff: *const Cutoff,
    sample: *const f32,
    sample_len: usize,
    out: *mut Call,
) -> dxk_status {
    let apply = |probability, cutoff: &Cutoff| Probability(probability).call(cutoff);
    // SAFETY: the pointer contract.
    unsafe { call_sample(model, cutoff, (sample, sample_len), out, dxk_logistic_probability, apply) }
}

/// The probability of each sample in `rows`, which holds them end to end: `rows_len` is the number of
/// samples times `input_count`. A bad sample gets NaN. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_probability_batch(
    model: *const dxk_logistic,
    rows: *const f32,
    rows_len: usize,
    probabilities: *mut f32,
    probabilities_len: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        score_batch(
            AnyModel::new(model),
            rows,
            rows_len,
            probabilities,
            probabilities_len,
            report,
            Link::Probability,
        )
    }
}

/// As dxk_logistic_probability_batch, for logits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_logit_batch(
    model: *const dxk_logistic,
    rows: *const f32,
    rows_len: usize,
    logits: *mut f32,
    logits_len: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { score_batch(AnyModel::new(model), rows, rows_len, logits, logits_len, report, Link::Logit) }
}

/// A batch for either float model.
#[inline(never)]
pub(super) unsafe fn score_batch(
    model: AnyModel,
    rows: *const f32,
    rows_len: usize,
    scores: *mut f32,
    scores_len: usize,
    report: *mut Batch,
    link: Link,
) -> dxk_status {
    let mut guard = Guard::new(model);
    // SAFETY: the pointer contract.
    let status = unsafe {
        let arguments =
            (read_slice(rows, rows_len), output_slice(guard.apart(scores, scores_len), scores_len));
        batch(arguments, guard.apart(report, 1), |(rows, scores)| {
            guard.classes()?.score_batch(rows, scores, link)
        })
    };
    guard.status(status)
}
