//! What differs between `f32` rows and `i16` rows.

use super::contents::Width;
use super::index::geometry::Coded;
use super::{KnnScale, KnnScaleI16};
use crate::inputs::{self, Range};
use crate::kernel::distance::Metric;
use crate::{Error, Result};
use bytemuck::Pod;
use core::fmt::Debug;

/// The type of a model's rows and samples: `f32`, or `i16` for parts without an FPU.
pub trait Element: Arithmetic {
    /// How one feature is scaled: [`KnnScale`] or [`KnnScaleI16`].
    type Scale: Scaling<Self>;
    /// A squared distance: `f32` or `u32`.
    type Distance: Pod + Debug + PartialOrd;
}

impl Element for f32 {
    type Scale = KnnScale;
    type Distance = f32;
}

impl Element for i16 {
    type Scale = KnnScaleI16;
    type Distance = u32;
}

/// The private side of [`Element`].
pub trait Arithmetic: Metric + Coded + Pod + Debug + PartialEq {
    const WIDTH: Width;
    const LOST: Lost;

    /// Whether a row may hold this value.
    fn is_valid(self) -> bool;

    /// Checks a sample against the model's ranges, if it has any that apply.
    fn check_ranges(ranges: &[Range], sample: &[Self]) -> Result<()>;

    /// `distance`, or one fixed number for all distances that underflowed.
    fn settle(distance: u32, row: &[Self], query: &[Self]) -> u32;
}

/// The private side of [`Element::Scale`].
pub trait Scaling<T>: Pod + Debug + PartialEq {
    fn is_valid(&self) -> bool;
    fn apply(&self, measurement: T) -> Result<T>;
}

/// The settled distances whose equals may truly differ.
#[derive(Clone, Copy, Debug)]
pub struct Lost {
    underflowed: u32,
    overflowed: u32,
}

impl Lost {
    #[inline(always)]
    pub(super) fn contains(self, distance: u32) -> bool {
        distance == self.underflowed || distance >= self.overflowed
    }
}

/// The largest subnormal number, so that it is still a limit for all the sums that it stands for.
const UNDERFLOWED: u32 = f32::MIN_POSITIVE.to_bits() - 1;

impl Arithmetic for f32 {
    const WIDTH: Width = Width::Float;
    const LOST: Lost = Lost { underflowed: UNDERFLOWED, overflowed: f32::INFINITY.to_bits() };

    #[inline(always)]
    fn is_valid(self) -> bool {
        self.to_bits() << 1 < f32::INFINITY.to_bits() << 1
    }

    #[inline(always)]
    fn check_ranges(ranges: &[Range], sample: &[f32]) -> Result<()> {
        if ranges.is_empty() { Ok(()) } else { inputs::check(ranges, sample) }
    }

    #[inline(always)]
    fn settle(distance: u32, row: &[f32], query: &[f32]) -> u32 {
        if distance > UNDERFLOWED || row == query { distance } else { UNDERFLOWED }
    }
}

impl Arithmetic for i16 {
    const WIDTH: Width = Width::Integer;
    const LOST: Lost = Lost { underflowed: u32::MAX, overflowed: u32::MAX };

    #[inline(always)]
    fn is_valid(self) -> bool {
        true
    }

    /// The ranges apply to the measurements, and did so when those were quantised.
    #[inline(always)]
    fn check_ranges(_: &[Range], _: &[i16]) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn settle(distance: u32, _: &[i16], _: &[i16]) -> u32 {
        distance
    }
}

/// Writes `sample` as a row, scaled if there are scales. All three have the model's length.
#[inline(always)]
pub(super) fn write_row<T: Element>(scales: &[T::Scale], sample: &[T], row: &mut [T]) -> Result<()> {
    if scales.is_empty() {
        for (&measurement, place) in sample.iter().zip(row) {
            *place = if measurement.is_valid() { measurement } else { return Err(Error::NotFinite) };
        }
    } else {
        for ((&measurement, place), scale) in sample.iter().zip(row).zip(scales) {
            *place = scale.apply(measurement)?;
        }
    }
    Ok(())
}
