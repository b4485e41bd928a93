//! Either C model, with its type as a value, so that most calls have one body for both.

use super::model::{dxk_knn, dxk_knn_i16};
use crate::ffi::boundary::*;
use crate::inputs::Range;
use crate::knn::contents::{Contents, SETTING_BYTES, Width};
use crate::knn::{Element, LAYOUT_VERSION, Model};
use crate::{Error, Result};
use core::{ptr, slice};

/// The layout of both C models.
/// cbindgen:ignore
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Raw {
    pub layout: u32,
    pub input_count: u32,
    pub class_count: u32,
    pub k: u32,
    pub row_count: u32,
    pub checksum: u32,
    pub rows: *const u8,
    pub labels: *const u8,
    pub scales: *const u8,
    pub ranges: *const Range,
}
const _: () =
    assert!(size_of::<Raw>() == size_of::<dxk_knn>() && size_of::<Raw>() == size_of::<dxk_knn_i16>());

/// A pointer to a model, not yet checked.
/// cbindgen:ignore
#[derive(Clone, Copy)]
pub struct Handle {
    pub raw: *const Raw,
    pub width: Width,
}

impl From<*const dxk_knn> for Handle {
    fn from(model: *const dxk_knn) -> Self {
        Self { raw: model.cast(), width: Width::Float }
    }
}

impl From<*const dxk_knn_i16> for Handle {
    fn from(model: *const dxk_knn_i16) -> Self {
        Self { raw: model.cast(), width: Width::Integer }
    }
}

/// Regions that the boundary checks, and that the body then reaches by itself.
/// cbindgen:ignore
#[derive(Clone, Copy)]
pub struct Listed<R>(pub R);

impl<R: Regions> Argument for Listed<R> {
    type Regions = R;
    type Lent = ();

    #[inline(always)]
    unsafe fn regions(self) -> R {
        self.0
    }

    #[inline(always)]
    unsafe fn lend(self) {}

    #[inline(always)]
    unsafe fn list(place: *mut Region, argument: Self) -> *mut Region {
        // SAFETY: `place` has room for the regions.
        unsafe {
            place.cast::<R>().write(argument.0);
            place.cast::<R>().add(1).cast()
        }
    }
}

/// Values that a call reads, of either type.
#[inline(always)]
pub fn region(width: Width, start: *const u8, count: usize) -> Region {
    match width {
        Width::Float => Region::new(start.cast::<f32>(), count, Access::Read),
        Width::Integer => Region::new(start.cast::<i16>(), count, Access::Read),
    }
}

type Arrays = Both<Both<Region, Region>, Both<Region, Region>>;

impl Raw {
    #[inline(always)]
    fn count_of<A>(&self, optional: *const A) -> usize {
        if optional.is_null() { 0 } else { self.input_count as usize }
    }
}

impl Handle {
    /// The model's own region, then its arrays.
    ///
    /// # Safety
    /// The pointer contract.
    #[inline(never)]
    pub unsafe fn regions(self) -> Listed<Both<Region, Arrays>> {
        let own = Region::new(self.raw, 1, Access::Read);
        let (mut rows, mut features, mut arrays) = (0, 0, [ptr::null(); 4]);
        // SAFETY: the pointer contract, once it is not NULL and is aligned. Any bits are a `Raw`.
        if let Some(model) = own.are_sound().then(|| unsafe { &*self.raw })
            && model.layout == LAYOUT_VERSION
        {
            (rows, features) = (model.row_count as usize, model.input_count as usize);
            arrays = [model.rows, model.labels, model.scales, model.ranges.cast()];
        }
        let [values, labels, scales, ranges] = arrays;
        // A scale or a range is 8 bytes: as values, four integers or two floats.
        let settings = |width: Width, start: *const u8| {
            let values = if width == Width::Float { 2 } else { 4 };
            region(width, start, if start.is_null() { 0 } else { features.min(usize::MAX / 4) * values })
        };
        let (scales, ranges) = (settings(self.width, scales), settings(Width::Float, ranges));
        let rows = Both(
            region(self.width, values, rows.saturating_mul(features)),
            Region::new(labels, rows, Access::Read),
        );
        Listed(Both(own, Both(rows, Both(scales, ranges))))
    }

    /// Another layout's arrays are not listed, so this comes before any use of them.
    ///
    /// # Safety
    /// The model's regions passed the boundary's check.
    #[inline(always)]
    pub unsafe fn check_layout(self) -> Result<()> {
        // SAFETY: the caller's duty.
        if unsafe { (*self.raw).layout } == LAYOUT_VERSION { Ok(()) } else { Err(Error::InvalidObject) }
    }

    /// # Safety
    /// The model passed `check_layout`, and `T` is its type.
    #[inline(never)]
    pub unsafe fn view<'a, T: Element>(self) -> Model<'a, T> {
        // SAFETY: these are the regions that were checked.
        unsafe {
            let model = &*self.raw;
            let (rows, features) = (model.row_count as usize, model.input_count as usize);
            Model {
                rows: lend((model.rows.cast(), rows.wrapping_mul(features))),
                labels: lend((model.labels, rows)),
                scales: lend((model.scales.cast(), model.count_of(model.scales))),
                ranges: lend((model.ranges, model.count_of(model.ranges))),
                checksum: model.checksum,
                ..Model::empty(features, model.class_count as usize, model.k as usize)
            }
        }
    }

    /// # Safety
    /// The model passed `check_layout`.
    #[inline(never)]
    pub unsafe fn contents<'a>(self) -> Contents<'a> {
        // SAFETY: these are the regions that were checked.
        unsafe {
            let model = &*self.raw;
            let (rows, features) = (model.row_count as usize, model.input_count as usize);
            Contents {
                width: self.width,
                features,
                classes: model.class_count as usize,
                k: model.k as usize,
                scales: lend((model.scales, model.count_of(model.scales) * SETTING_BYTES)),
                ranges: lend((model.ranges.cast(), model.count_of(model.ranges) * SETTING_BYTES)),
                labels: lend((model.labels, rows)),
                rows: lend((model.rows, rows * features * self.width as usize)),
            }
        }
    }

    /// # Safety
    /// As for `check_layout`, which this includes.
    #[inline(never)]
    pub unsafe fn verify(self) -> Result<()> {
        // SAFETY: the caller's duty.
        unsafe { self.check_layout().and_then(|()| self.contents().verify((*self.raw).checksum)) }
    }
}

/// # Safety
/// The region passed the boundary's check, which lets an empty one be NULL or misaligned.
#[inline(always)]
pub unsafe fn lend<'a, A>((start, len): (*const A, usize)) -> &'a [A] {
    // SAFETY: the caller's duty.
    unsafe { slice::from_raw_parts(if len == 0 { ptr::dangling() } else { start }, len) }
}

/// # Safety
/// As for `lend`, as a region that is written.
#[inline(always)]
pub unsafe fn lend_mut<'a, A>((start, len): (*mut A, usize)) -> &'a mut [A] {
    // SAFETY: the caller's duty.
    unsafe { slice::from_raw_parts_mut(if len == 0 { ptr::dangling_mut() } else { start }, len) }
}
