//! Scoring with the integer model.

use super::any::{AnyModel, Guard};
use super::calling::call_sample;
use super::models::dxk_logistic_i16;
use super::short;
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::logistic::{LogitQ12, ProbabilityQ15};
use crate::{Batch, Call, Cutoff, Result};
use core::ptr::null_mut;

outputs!(LogitQ12 = LogitQ12::INVALID, ProbabilityQ15 = ProbabilityQ15::INVALID);

/// The probability that the sample is positive. Fails with DXK_ERR_LENGTH unless `codes_len` is the
/// model's `input_count`, or with DXK_ERR_INVALID_OBJECT. A model written by hand, whose logit does not
/// fit 32 bits, gets DXK_ERR_NUMERIC_RANGE.
#[unsafe(no_mangle)]
#[cfg_attr(arm_dsp, unsafe(naked))]
pub unsafe extern "C" fn dxk_logistic_probability_i16(
    model: *const dxk_logistic_i16,
    codes: *const i16,
    codes_len: usize,
    probability: *mut ProbabilityQ15,
) -> dxk_status {
    short::probability_i16!(model, codes, codes_len, probability)
}

/// The sample's logit. Fails as dxk_logistic_probability_i16 does.
#[unsafe(no_mangle)]
#[cfg_attr(arm_dsp, unsafe(naked))]
pub unsafe extern "C" fn dxk_logistic_logit_i16(
    model: *const dxk_logistic_i16,
    codes: *const i16,
    codes_len: usize,
    logit: *mut LogitQ12,
) -> dxk_status {
    short::logit_i16!(model, codes, codes_len, logit)
}

/// Applies `cutoff`, which is one for codes, to the sample's probability in Q15: see DXK_Q15. Fails as
/// dxk_logistic_probability_i16 and dxk_cutoff_call_code do, and with DXK_ERR_INVALID_PROBABILITY if a
/// limit of the cut-off is outside [0, 32768].
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_call_i16(
    model: *const dxk_logistic_i16,
    cutoff: *const Cutoff,
    codes: *const i16,
    codes_len: usize,
    out: *mut Call,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call_sample(
            model,
            cutoff,
            (codes, codes_len),
            out,
            dxk_logistic_probability_i16,
            ProbabilityQ15::call,
        )
    }
}

/// As dxk_logistic_probability_batch, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_probability_batch_i16(
    model: *const dxk_logistic_i16,
    rows: *const i16,
    rows_len: usize,
    probabilities: *mut ProbabilityQ15,
    probabilities_len: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { score_batch(model, rows, rows_len, (null_mut(), 0), (probabilities, probabilities_len), report) }
}

/// As dxk_logistic_logit_batch, for the integer model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_logistic_logit_batch_i16(
    model: *const dxk_logistic_i16,
    rows: *const i16,
    rows_len: usize,
    logits: *mut LogitQ12,
    logits_len: usize,
    report: *mut Batch,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { score_batch(model, rows, rows_len, (logits, logits_len), (null_mut(), 0), report) }
}

/// # Safety
/// The model passed a guard's check.
#[inline(never)]
unsafe fn checked_logit(model: &dxk_logistic_i16, codes: &[i16]) -> Result<LogitQ12> {
    // SAFETY: the caller's duty.
    unsafe { model.view() }.logit(codes)
}

/// A type of result.
pub(super) trait Score: Output {
    fn from_logit(logit: LogitQ12) -> Self;
}

impl Score for LogitQ12 {
    #[inline(always)]
    fn from_logit(logit: LogitQ12) -> Self {
        logit
    }
}

impl Score for ProbabilityQ15 {
    #[inline(always)]
    fn from_logit(logit: LogitQ12) -> Self {
        logit.probability()
    }
}

/// What the short paths leave: interactions, and faults.
#[inline(never)]
pub(super) unsafe extern "C" fn score_any<S: Score>(
    model: *const dxk_logistic_i16,
    codes: *const i16,
    codes_len: usize,
    out: *mut S,
) -> dxk_status {
    let mut guard = Guard::new(AnyModel::new(model));
    // SAFETY: the pointer contract; the guard checked the model.
    let status = unsafe {
        compute_hot(read_slice(codes, codes_len), guard.apart_hot(out, 1), |codes| {
            checked_logit(guard.model()?, codes).map(S::from_logit)
        })
    };
    guard.status(status)
}

#[inline(never)]
unsafe fn score_batch(
    model: *const dxk_logistic_i16,
    rows: *const i16,
    rows_len: usize,
    (logits, logits_len): (*mut LogitQ12, usize),
    (probabilities, probabilities_len): (*mut ProbabilityQ15, usize),
    report: *mut Batch,
) -> dxk_status {
    let mut guard = Guard::new(AnyModel::new(model));
    // SAFETY: the pointer contract; the guard checked the model.
    let status = unsafe {
        let logits = output_slice(guard.apart(logits, logits_len), logits_len);
        let probabilities = output_slice(guard.apart(probabilities, probabilities_len), probabilities_len);
        let arguments = (read_slice(rows, rows_len), logits, probabilities);
        batch(arguments, guard.apart(report, 1), |(rows, logits, probabilities)| {
            guard.model::<dxk_logistic_i16>()?.view().batch(rows, logits, probabilities)
        })
    };
    guard.status(status)
}
