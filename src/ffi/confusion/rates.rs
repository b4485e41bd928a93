//! The statistics of a 2x2 table, one at a time.

use crate::confusion::Confusion;
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;

/// TP / (TP + FN). Fails with DXK_ERR_UNDEFINED if no subject has the condition.
/// Equivocal and invalid results take no part in this or the next eight statistics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_sensitivity(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::sensitivity) }
}

/// TN / (TN + FP). Fails with DXK_ERR_UNDEFINED if every subject has the condition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_specificity(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::specificity) }
}

/// Positive predictive value: TP / (TP + FP). Fails with DXK_ERR_UNDEFINED with no positive calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_ppv(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::ppv) }
}

/// Negative predictive value: TN / (TN + FN). Fails with DXK_ERR_UNDEFINED with no negative calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_npv(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::npv) }
}

/// (TP + TN) / (TP + FP + FN + TN). Fails with DXK_ERR_UNDEFINED if all four are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_accuracy(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::accuracy) }
}

/// (TP + FN) / (TP + FP + FN + TN). Fails with DXK_ERR_UNDEFINED if all four are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_prevalence(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::prevalence) }
}

/// Likelihood ratio of a positive call: sensitivity / (1 - specificity). It may be infinite.
/// Fails with DXK_ERR_UNDEFINED without both classes, or with no positive calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_lr_positive(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::lr_positive) }
}

/// Likelihood ratio of a negative call: (1 - sensitivity) / specificity. It may be infinite.
/// Fails with DXK_ERR_UNDEFINED without both classes, or with no negative calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_lr_negative(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::lr_negative) }
}

/// Diagnostic odds ratio: (TP x TN) / (FP x FN). It may be infinite.
/// Fails with DXK_ERR_UNDEFINED if both products are 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_odds_ratio(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::odds_ratio) }
}
