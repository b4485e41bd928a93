//! The self-test, which also goes through the C calls, since these have kernels of their own.

use super::float::dxk_logistic_probability;
use super::integer::dxk_logistic_probability_i16;
use super::models::{DXK_LOGISTIC_I16_LAYOUT, DXK_LOGISTIC_LAYOUT, dxk_logistic, dxk_logistic_i16};
use crate::Error;
use crate::ffi::status::{OK, dxk_status};
use crate::logistic::ProbabilityQ15;
use crate::self_test::logistic::*;
use core::hint::black_box;
use core::ptr::null;

/// Runs known answers through the float, integer and softmax models. Fails with DXK_ERR_SELF_TEST.
#[unsafe(no_mangle)]
pub extern "C" fn dxk_logistic_self_test() -> dxk_status {
    const FLOAT: &dxk_logistic = &dxk_logistic {
        layout: DXK_LOGISTIC_LAYOUT,
        intercept: INTERCEPT,
        input_count: WEIGHTS.len() as u16,
        interaction_count: 0,
        weights: WEIGHTS.as_ptr(),
        centres: null(),
        ranges: null(),
        interactions: null(),
        checksum: 0,
    };
    const INTEGER: &dxk_logistic_i16 = &dxk_logistic_i16 {
        layout: DXK_LOGISTIC_I16_LAYOUT,
        intercept: INTERCEPT_Q12,
        input_count: WEIGHTS_I16.len() as u8,
        interaction_count: 0,
        shift: 0,
        weights: WEIGHTS_I16.as_ptr(),
        ranges: null(),
        interactions: null(),
        checksum: 0,
    };
    let (sample, codes) = black_box((WEIGHTS, WEIGHTS_I16));
    let (mut probability, mut probability_q15) = (0.0, ProbabilityQ15::INVALID);
    // SAFETY: each pointer is to a local or a constant of the stated length.
    let statuses = unsafe {
        dxk_logistic_probability(FLOAT, sample.as_ptr(), sample.len(), &mut probability)
            | dxk_logistic_probability_i16(INTEGER, codes.as_ptr(), codes.len(), &mut probability_q15)
    };
    let are_right = is_sigmoid_of_minus_one(probability) && probability_q15.0 == SIGMOID_OF_MINUS_ONE_Q15;
    if statuses == OK && are_right && run().is_ok() { OK } else { Error::SelfTest as dxk_status }
}
