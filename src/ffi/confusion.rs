//! The 2x2 table.

use super::boundary::*;
use super::cutoff::{dxk_call, dxk_truth};
use super::status::dxk_status;
use crate::confusion::{Confusion, Counts};
use crate::snapshot::{Load, Save};
use crate::{Batch, Cutoff};

plain_inputs!(Confusion, Counts);
outputs!(Counts = Confusion::new(0).counts());

/// Makes an empty table. The tag names your assay, model and cut-off; only equal tags merge.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_init(table: *mut Confusion, tag: u32) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { initialise(table, (), |()| Ok(Confusion::new(tag))) }
}

/// Counts one call. Fails with DXK_ERR_INVALID_CHOICE or DXK_ERR_COUNTER_FULL, and counts the refusal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_record(
    table: *mut Confusion,
    call: dxk_call,
    truth: dxk_truth,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call_hot(modify(table), |table| table.record_codes(call, truth)) }
}

/// Calls a score, and counts the call. A score that is not finite is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_record_score(
    table: *mut Confusion,
    cutoff: *const Cutoff,
    score: f32,
    truth: dxk_truth,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        call_hot((modify(table), read(cutoff)), |(table, cutoff)| {
            table.record_score_code(cutoff, score, truth)
        })
    }
}

/// Counts `count` calls, each with its truth. `report` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_record_batch(
    table: *mut Confusion,
    calls: *const dxk_call,
    truths: *const dxk_truth,
    count: usize,
    report: *mut Batch,
) -> dxk_status {
    let arguments = (modify(table), read_slice(calls, count), read_slice(truths, count));
    // SAFETY: the pointer contract.
    unsafe { batch(arguments, report, |(table, calls, truths)| table.record_batch_codes(calls, truths)) }
}

/// Adds the counts of `other`. Fails with DXK_ERR_INCOMPATIBLE or DXK_ERR_COUNTER_FULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_merge(table: *mut Confusion, other: *const Confusion) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call((modify(table), read(other)), |(table, other)| table.merge(other)) }
}

/// The counts so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_counts(table: *const Confusion, out: *mut Counts) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, |table| Ok(table.counts())) }
}

/// TP / (TP + FN). Fails with DXK_ERR_UNDEFINED if no subject has the condition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_sensitivity(table: *const Confusion, out: *mut f64) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute(read(table), out, Confusion::sensitivity) }
}

/// Writes the table's snapshot into `bytes`, and its length into `written`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_save(
    table: *const Confusion,
    bytes: *mut u8,
    bytes_len: usize,
    written: *mut usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { compute((read(table), scratch(bytes, bytes_len)), written, |(table, bytes)| table.save(bytes)) }
}

/// Replaces an initialised table with a snapshot's contents, its tag included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_confusion_load(
    table: *mut Confusion,
    bytes: *const u8,
    bytes_len: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { call((modify(table), read_slice(bytes, bytes_len)), |(table, bytes)| table.load(bytes)) }
}
