//! Rows in NEON vectors.

use super::Linear;
use super::lanes::{self, Lanes, arithmetic};
use core::arch::aarch64::*;

/// As [`lanes::score_blocks`].
pub(crate) fn score_blocks(
    linear: &Linear<'_>,
    as_probability: bool,
    rows: &[f32],
    scores: &mut [f32],
) -> usize {
    // SAFETY: this module is compiled only for targets that have NEON.
    unsafe { lanes::score_blocks::<4, float32x4_t>(linear, as_probability, rows, scores) }
}

impl Lanes<4> for float32x4_t {
    arithmetic!(4, add = vaddq_f32, sub = vsubq_f32, mul = vmulq_f32);

    #[inline(always)]
    unsafe fn or_nan_outside(self, input: Self, min: Self, max: Self) -> Self {
        // SAFETY: the target has NEON.
        unsafe {
            vbslq_f32(vandq_u32(vcleq_f32(min, input), vcleq_f32(input, max)), self, vdupq_n_f32(f32::NAN))
        }
    }

    #[inline(always)]
    unsafe fn columns(start: *const f32, stride: usize) -> [Self; 4] {
        // SAFETY: the target has NEON, and the caller vouches for the four rows.
        unsafe {
            let [a, b, c, d] = [0, 1, 2, 3].map(|row| vld1q_f32(start.add(row * stride)));
            let (ac, bd) = (vzipq_f32(a, c), vzipq_f32(b, d));
            let (low, high) = (vzipq_f32(ac.0, bd.0), vzipq_f32(ac.1, bd.1));
            [low.0, low.1, high.0, high.1]
        }
    }
}
