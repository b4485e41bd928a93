//! From rows to keys, and from a limit on distance to a bound on the distance between keys.
//!
//! A value becomes a 16-bit *code*: less its centre, times a power of two `s` (1 for `i16`), cut to
//! an integer and clamped. A *key* is an exact weighted sum of codes, shifted right and clamped.
//! Clamping never widens a gap, and cutting widens it by under 1.01. So for rows at a distance `D`,
//! with `d` features and `a` axes, the distance between the keys is at most
//!
//! `g * s * D + E`, where `E = sqrt(a) + 1.01 * g * sqrt(d)`,
//!
//! and `g` is the largest stretch of the weights after the shift. The square of that is at most
//! `33/32 * (g * s * D)^2 + 33 * E^2`. The weights need not be good axes for this to hold.

use super::{AXES, Feature};
use crate::kernel::distance::Keys;

/// Keys run from 0 to twice this, so that six squared gaps stay below 2^31.
pub(super) const KEY_MIDDLE: i32 = 1 << 13;

/// The bits after the point in an `i16` model's factor.
const FACTOR_BITS: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Geometry {
    /// The `s` above.
    pub scale: f32,
    pub shift: u32,
    /// What multiplies a limit, in the form that the element's `bound` takes.
    pub factor: u32,
    /// What is then added.
    pub slack: u32,
}

/// What an index needs to know of `f32` and `i16`.
pub trait Coded: Copy {
    fn code(self, centre: u32, scale: f32) -> i16;
    /// `limit` times the factor, to within 1. No limit gives `u32::MAX`.
    fn apply_factor(limit: u32, factor: u32) -> u32;
    fn values(rows: &[Self]) -> Values<'_>;
}

/// Either type of rows, so that one copy of the builder serves both.
#[derive(Clone, Copy, Debug)]
pub enum Values<'a> {
    Float(&'a [f32]),
    Integer(&'a [i16]),
}

impl Coded for f32 {
    #[inline(always)]
    fn code(self, centre: u32, scale: f32) -> i16 {
        clamp_code(((self - f32::from_bits(centre)) * scale) as i32)
    }

    #[inline(always)]
    fn apply_factor(limit: u32, factor: u32) -> u32 {
        (f32::from_bits(limit.min(f32::INFINITY.to_bits())) * f32::from_bits(factor)) as u32
    }

    fn values(rows: &[f32]) -> Values<'_> {
        Values::Float(rows)
    }
}

impl Coded for i16 {
    #[inline(always)]
    fn code(self, centre: u32, _: f32) -> i16 {
        clamp_code(i32::from(self).wrapping_sub(centre.cast_signed()))
    }

    #[inline(always)]
    fn apply_factor(limit: u32, factor: u32) -> u32 {
        let product = (u64::from(limit) * u64::from(factor)) >> FACTOR_BITS;
        u32::try_from(product).ok().filter(|_| limit != u32::MAX).unwrap_or(u32::MAX)
    }

    fn values(rows: &[i16]) -> Values<'_> {
        Values::Integer(rows)
    }
}

#[inline(always)]
fn clamp_code(code: i32) -> i16 {
    code.clamp(i16::MIN.into(), i16::MAX.into()) as i16
}

impl Geometry {
    /// `stretch` is at least the largest eigenvalue of the weights' Gram matrix.
    pub(super) fn new(values: Values<'_>, scale: f32, shift: u32, stretch: f32, features: usize) -> Self {
        let gain = libm::sqrtf(stretch) / (1_u32 << (shift % 32)) as f32;
        // 1.034 is 33/32, with room for the rounding here and in a sum of 16384 squares.
        let factor = 1.034 * (gain * scale) * (gain * scale);
        let (factor, cut) = match values {
            Values::Float(_) => (factor.to_bits(), 1.01),
            Values::Integer(_) => (((factor * (1 << FACTOR_BITS) as f32) as u32).saturating_add(1), 0.0),
        };
        let error = libm::sqrtf(features.min(AXES) as f32) + cut * gain * libm::sqrtf(features as f32);
        Self { scale, shift, factor, slack: (33.0 * error * error + 4.0) as u32 }
    }

    /// No row within `limit` of a query has keys farther than this from the query's.
    #[inline(always)]
    pub(super) fn bound<T: Coded>(&self, limit: u32) -> u32 {
        T::apply_factor(limit, self.factor).saturating_add(self.slack)
    }

    #[inline(never)]
    pub(super) fn keys<T: Coded>(&self, features: &[Feature], row: &[T]) -> Keys {
        let mut sums = [0_i32; AXES];
        for (feature, &value) in features.iter().zip(row) {
            let code = i32::from(value.code(feature[0], self.scale));
            // Each axis's weights add up to under 2^16 in size, so nothing wraps.
            let mut add = |axis: usize| sums[axis] = sums[axis].wrapping_add(code * weight(feature, axis));
            _ = (add(0), add(1), add(2), add(3), add(4), add(5));
        }
        let key =
            |sum: i32| (sum.wrapping_shr(self.shift).clamp(-KEY_MIDDLE, KEY_MIDDLE - 1) + KEY_MIDDLE) as u32;
        let pair = |axis: usize| key(sums[axis]) << 16 | key(sums[axis + 1]);
        [pair(0), pair(2), pair(4)]
    }
}

#[inline(always)]
pub(super) fn weight(feature: &Feature, axis: usize) -> i32 {
    feature.get(1 + axis / 2).map_or(0, |&pair| i32::from((pair >> (axis % 2 * 16)) as i16))
}

pub(super) fn set_weight(feature: &mut Feature, axis: usize, weight: i16) {
    if let Some(pair) = feature.get_mut(1 + axis / 2) {
        let place = axis % 2 * 16;
        *pair = *pair & !(0xFFFF << place) | u32::from(weight.cast_unsigned()) << place;
    }
}
