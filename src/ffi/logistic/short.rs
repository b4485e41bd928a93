//! The bodies of the calls whose instructions are counted. A plain model, with sound arguments, takes a
//! short path; anything else goes to the full checks, which alone name faults.

#[cfg(arm_fpu)]
pub(super) use super::cortex_m::{logit, probability};
#[cfg(arm_dsp)]
pub(super) use super::cortex_m::{logit_i16, probability_i16};
#[cfg(not(arm_fpu))]
pub(super) use float::{logit, probability};
#[cfg(not(arm_dsp))]
pub(super) use integer::{score_i16 as logit_i16, score_i16 as probability_i16};

/// Whether `out` is outside the array, and so does not overlap it, where both are aligned for `O`.
#[cfg(not(all(arm_fpu, arm_dsp)))]
#[inline(always)]
fn is_apart<T, O>(out: *mut O, start: *const T, count: usize) -> bool {
    out.addr().wrapping_sub(start.addr()) >= count * size_of::<T>()
}

#[cfg(not(arm_fpu))]
pub(super) mod float {
    use super::is_apart;
    use crate::Error;
    use crate::ffi::logistic::checks::prepare;
    use crate::ffi::logistic::models::{DXK_LOGISTIC_LAYOUT, dxk_logistic};
    use crate::ffi::status::{OK, dxk_status};
    use crate::kernel::score;
    use core::slice::from_raw_parts;

    macro_rules! probability {
        ($($argument:ident),+) => {
            // SAFETY: the pointer contract.
            unsafe {
                $crate::ffi::logistic::short::float::score($($argument),+, $crate::kernel::score::sigmoid)
            }
        };
    }

    macro_rules! logit {
        ($($argument:ident),+) => {
            // SAFETY: the pointer contract.
            unsafe {
                $crate::ffi::logistic::short::float::score($($argument),+, |logit| logit.is_finite().then_some(logit))
            }
        };
    }
    pub(crate) use {logit, probability};

    /// Stores `link` of the logit, which must be `None` unless that is finite.
    #[inline(always)]
    pub(crate) unsafe fn score(
        model: *const dxk_logistic,
        sample: *const f32,
        len: usize,
        out: *mut f32,
        link: impl FnOnce(f32) -> Option<f32>,
    ) -> dxk_status {
        // SAFETY: the pointer contract. Either check shows that the model, its weights, any centres and ranges, and
        // the sample can be read for `len` inputs, and that `out` can be written.
        unsafe {
            let start = if is_plain(model, sample, len, out) {
                (*model).intercept
            } else {
                match prepare(OK, sample, len, out, model) {
                    OK => *out,
                    fault => return fault,
                }
            };
            let dxk_logistic { weights, centres, ranges, .. } = *model;
            let (weights, inputs) = (from_raw_parts(weights, len), from_raw_parts(sample, len));
            if !ranges.is_null() && !score::are_within(from_raw_parts(ranges, len), inputs) {
                return prepare(Error::OutOfRange as dxk_status, sample, len, out, model);
            }
            let logit = if centres.is_null() {
                score::add_plain(start, weights, inputs)
            } else {
                score::add_centred(start, weights, from_raw_parts(centres, len), inputs)
            };
            let Some(score) = link(logit) else {
                return prepare(Error::NumericRange as dxk_status, sample, len, out, model);
            };
            out.write(score);
        }
        OK
    }

    /// Whether the arguments are sound, and the model has no interactions.
    #[inline(always)]
    unsafe fn is_plain(model: *const dxk_logistic, sample: *const f32, len: usize, out: *mut f32) -> bool {
        if model.is_null() || !model.is_aligned() {
            return false;
        }
        // SAFETY: not NULL, aligned, readable by the pointer contract, and any bits are a model.
        let &dxk_logistic { layout, input_count, interaction_count, weights, centres, ranges, .. } =
            unsafe { &*model };
        let misalignment = (sample.addr() | out.addr() | weights.addr() | centres.addr() | ranges.addr())
            % align_of::<f32>();
        layout == DXK_LOGISTIC_LAYOUT
            && len == usize::from(input_count)
            && misalignment == 0
            && interaction_count == 0
            && len != 0
            && !sample.is_null()
            && !out.is_null()
            && !weights.is_null()
            && is_apart(out, model, 1)
            && is_apart(out, sample, len)
            && is_apart(out, weights, len)
            && is_apart(out, centres, len)
            && is_apart(out, ranges, len)
    }
}

#[cfg(not(arm_dsp))]
pub(super) mod integer {
    use super::is_apart;
    use crate::ffi::logistic::integer::{Score, score_any};
    use crate::ffi::logistic::models::{DXK_LOGISTIC_I16_LAYOUT, dxk_logistic_i16};
    use crate::ffi::status::{OK, dxk_status};
    use crate::kernel::score;
    use crate::logistic::LogisticI16;
    use core::slice::from_raw_parts;

    macro_rules! score_i16 {
        ($($argument:ident),+) => {
            // SAFETY: the pointer contract.
            unsafe { $crate::ffi::logistic::short::integer::score($($argument),+) }
        };
    }
    pub(crate) use score_i16;

    #[inline(always)]
    pub(crate) unsafe fn score<S: Score>(
        model: *const dxk_logistic_i16,
        codes: *const i16,
        len: usize,
        out: *mut S,
    ) -> dxk_status {
        // SAFETY: the pointer contract. The check shows that the model, its weights and the codes can be
        // read for `len` inputs, and that `out` can be written.
        unsafe {
            if is_plain(model, codes, len, out) {
                let sum = score::dot_i16(from_raw_parts((*model).weights, len), from_raw_parts(codes, len));
                if let Ok(logit) = LogisticI16::scale(sum, (*model).shift, (*model).intercept) {
                    out.write(S::from_logit(logit));
                    return OK;
                }
            }
            score_any(model, codes, len, out)
        }
    }

    /// Whether the arguments are sound, and the model has no interactions.
    #[inline(always)]
    unsafe fn is_plain<S>(
        model: *const dxk_logistic_i16,
        codes: *const i16,
        len: usize,
        out: *mut S,
    ) -> bool {
        if model.is_null() || !model.is_aligned() {
            return false;
        }
        // SAFETY: not NULL, aligned, readable by the pointer contract, and any bits are a model.
        let model = unsafe { &*model };
        model.layout == DXK_LOGISTIC_I16_LAYOUT
            && len == usize::from(model.input_count)
            && model.interaction_count == 0
            && len != 0
            && !codes.is_null()
            && !out.is_null()
            && !model.weights.is_null()
            && (codes.addr() | out.addr() | model.weights.addr()).is_multiple_of(align_of::<S>())
            && is_apart(out, model, 1)
            && is_apart(out, codes, len)
            && is_apart(out, model.weights, len)
            && is_apart(out, model.ranges, len)
    }
}
