//! Any of the three models behind one pointer, so that their calls share one copy of the checks.
//!
//! A model has up to five arrays. As regions of the boundary they would cost each call more flash,
//! stack and instructions than its scoring does, so a [`Guard`] checks them, and the boundary the rest.

use super::models::*;
use crate::ffi::boundary::*;
use crate::ffi::status::dxk_status;
use crate::logistic::Softmax;
use crate::logistic::stored::*;
use crate::snapshot::Kind;
use crate::{Error, Result};
use core::ptr;

/// A pointer to the struct of a kind. As an argument, it is the place for a new model.
#[derive(Clone, Copy)]
pub(crate) struct AnyModel {
    place: *mut (),
    pub kind: Kind,
}

/// A struct's fields, in one form.
struct Fields {
    shape: Shape,
    parts: [*const u8; PARTS],
    checksum: u32,
}

impl AnyModel {
    #[inline(always)]
    pub fn new<M: Model>(model: *const M) -> Self {
        Self { place: model.cast_mut().cast(), kind: M::KIND }
    }

    fn own_bytes(self) -> usize {
        match self.kind {
            Kind::Logistic => size_of::<dxk_logistic>(),
            Kind::LogisticI16 => size_of::<dxk_logistic_i16>(),
            _ => size_of::<dxk_softmax>(),
        }
    }

    /// The shape has no inputs if the layout is not the kind's.
    ///
    /// # Safety
    /// The pointer is aligned, and to a whole struct.
    #[inline(never)]
    unsafe fn fields(self) -> Fields {
        macro_rules! fields {
            ($model:ident, $layout:ident, $classes:expr, $intercepts:expr, $centres:expr, $shift:expr) => {{
                let inputs = if $model.layout == $layout { usize::from($model.input_count) } else { 0 };
                let (intercepts, centres): (*const _, *const f32) = ($intercepts, $centres);
                let shape = Shape {
                    classes: usize::from($classes),
                    inputs,
                    interactions: $model.interaction_count.into(),
                    centres: inputs,
                    ranges: inputs,
                    shift: usize::from($shift),
                    is_integer: self.kind == Kind::LogisticI16,
                };
                let (ranges, interactions) = ($model.ranges.cast(), $model.interactions.cast());
                let parts = [intercepts.cast(), centres.cast(), ranges, interactions, $model.weights.cast()];
                Fields { shape, parts, checksum: $model.checksum }
            }};
        }
        // SAFETY: the struct is readable, and any bits are a value of it.
        let mut fields = unsafe {
            match self.kind {
                Kind::Logistic => {
                    let model = &*self.place.cast::<dxk_logistic>();
                    fields!(model, DXK_LOGISTIC_LAYOUT, 1_u8, &raw const model.intercept, model.centres, 0_u8)
                }
                Kind::LogisticI16 => {
                    let model = &*self.place.cast::<dxk_logistic_i16>();
                    fields!(
                        model,
                        DXK_LOGISTIC_I16_LAYOUT,
                        1_u8,
                        &raw const model.intercept,
                        ptr::null(),
                        model.shift
                    )
                }
                _ => {
                    let model = &*self.place.cast::<dxk_softmax>();
                    fields!(
                        model,
                        DXK_SOFTMAX_LAYOUT,
                        model.class_count,
                        model.intercepts,
                        model.centres,
                        0_u8
                    )
                }
            }
        };
        if fields.parts[CENTRES].is_null() {
            fields.shape.centres = 0;
        }
        if fields.parts[RANGES].is_null() {
            fields.shape.ranges = 0;
        }
        fields
    }

    /// Checks the model's memory, and that the call may write `bytes` at `start`.
    ///
    /// # Safety
    /// The pointer contract.
    #[inline(never)]
    unsafe fn check(self, start: usize, bytes: usize) -> Result<()> {
        let overlaps = |other: *const u8, other_bytes: usize| {
            bytes != 0
                && (start.wrapping_sub(other.addr()) < other_bytes
                    || other.addr().wrapping_sub(start) < bytes)
        };
        if self.place.is_null() {
            return Err(Error::Null);
        } else if overlaps(self.place.cast(), self.own_bytes()) {
            return Err(Error::Overlap);
        } else if !self.place.cast::<usize>().is_aligned() {
            return Err(Error::Misaligned);
        }
        // SAFETY: aligned as each of the structs is, and whole by the pointer contract.
        let Fields { ref shape, ref parts, .. } = unsafe { self.fields() };
        if shape.inputs == 0 || (self.kind == Kind::Softmax && shape.classes < 2) {
            return Err(Error::InvalidObject);
        }
        let mut verdict = Ok(());
        for (part, &array) in parts.iter().enumerate() {
            let array_bytes = shape.bytes(part);
            if array_bytes == 0 {
                continue;
            } else if array.is_null() {
                verdict = Err(Error::Null);
            } else if overlaps(array, array_bytes) {
                return Err(Error::Overlap);
            } else if array.addr() & (shape.width(part) - 1) != 0 {
                verdict = Err(Error::Misaligned);
            }
        }
        verdict
    }

    /// Stores a model of this kind, and of a possible shape.
    ///
    /// # Safety
    /// The place passed its check as an argument.
    #[inline(never)]
    pub unsafe fn set(self, model: &Stored<'_>) {
        let Stored { shape, checksum, .. } = *model;
        let [intercepts, centres, ranges, interactions, weights] =
            model.parts.each_ref().map(|part| pointer(part));
        macro_rules! store {
            ($name:ident, $($own:tt)*) => {
                self.place.cast::<$name>().write($name {
                    input_count: shape.inputs as _,
                    interaction_count: shape.interactions as _,
                    weights: weights.cast(),
                    ranges: ranges.cast(),
                    interactions: interactions.cast(),
                    checksum,
                    $($own)*
                })
            };
        }
        let (centres, class_count, shift) = (centres.cast(), shape.classes as u8, shape.shift as u16);
        // SAFETY: the place can be written, and a model in storage has an aligned intercept.
        unsafe {
            match self.kind {
                Kind::Logistic => {
                    store!(dxk_logistic, layout: DXK_LOGISTIC_LAYOUT, intercept: *intercepts.cast(), centres)
                }
                Kind::LogisticI16 => {
                    store!(dxk_logistic_i16, layout: DXK_LOGISTIC_I16_LAYOUT, intercept: *intercepts.cast(), shift)
                }
                _ => {
                    store!(dxk_softmax, layout: DXK_SOFTMAX_LAYOUT, class_count, intercepts: intercepts.cast(), centres)
                }
            }
        }
    }
}

impl Argument for AnyModel {
    type Regions = Region;
    type Lent = Self;

    /// Each struct is a whole number of pointers, and aligned as one.
    unsafe fn regions(self) -> Region {
        Region::new(self.place.cast::<usize>(), self.own_bytes() / size_of::<usize>(), Access::Write)
    }

    unsafe fn lend(self) -> Self {
        self
    }
}

/// A model that a call reads, and the verdict on it so far.
///
/// Pass each pointer that the call writes through [`Guard::apart`], then make the call through the
/// boundary, and give its status to [`Guard::status`].
pub(crate) struct Guard {
    model: AnyModel,
    verdict: Result<()>,
}

impl Guard {
    #[inline(always)]
    pub fn new(model: AnyModel) -> Self {
        // Until `apart` has checked it.
        Self { model, verdict: Err(Error::WrongState) }
    }

    /// `start`, or NULL if those elements are in the model, so that not even a failure writes them.
    ///
    /// # Safety
    /// The pointer contract.
    #[inline(always)]
    pub unsafe fn apart<T>(&mut self, start: *mut T, count: usize) -> *mut T {
        // SAFETY: the pointer contract.
        unsafe { self.apart_bytes(start.cast(), count, size_of::<T>()).cast() }
    }

    #[inline(never)]
    unsafe fn apart_bytes(&mut self, start: *mut u8, count: usize, size: usize) -> *mut u8 {
        // The boundary refuses a NULL that is needed, and a length that no buffer could have.
        let is_possible = |bytes: &usize| !start.is_null() && *bytes <= isize::MAX as usize;
        // SAFETY: the pointer contract.
        let verdict = unsafe {
            self.model.check(start.addr(), count.checked_mul(size).filter(is_possible).unwrap_or(0))
        };
        if self.verdict != Err(Error::Overlap) {
            self.verdict = verdict;
        }
        if verdict == Err(Error::Overlap) { ptr::null_mut() } else { start }
    }

    /// The model's fault, if it has one, or else the call's status.
    #[inline(always)]
    pub fn status(&self, status: dxk_status) -> dxk_status {
        self.verdict.map_or_else(|fault| fault as dxk_status, |()| status)
    }

    /// The model, as its kind's struct.
    #[inline(always)]
    pub fn model<M: Model>(&self) -> Result<&M> {
        self.verdict?;
        // SAFETY: the struct of this kind passed its check.
        (self.model.kind == M::KIND).then(|| unsafe { &*self.model.place.cast() }).ok_or(Error::InvalidObject)
    }

    /// Either float model. A two-class one has a list of one intercept.
    #[inline(never)]
    pub fn classes(&self) -> Result<Softmax<'_>> {
        // SAFETY: the arrays passed their check.
        unsafe {
            match self.model::<dxk_logistic>() {
                Ok(model) => Ok(model.as_one_class()),
                Err(_) => Ok(self.model::<dxk_softmax>()?.view()),
            }
        }
    }

    #[inline(never)]
    pub fn stored(&self) -> Result<Stored<'_>> {
        self.verdict?;
        // SAFETY: the struct passed its check.
        let Fields { shape, parts: starts, checksum } = unsafe { self.model.fields() };
        let mut model = shape.split(&[], checksum);
        for (part, (place, &start)) in model.parts.iter_mut().zip(&starts).enumerate() {
            // SAFETY: the array passed its check.
            *place = unsafe { array(start, shape.bytes(part)) };
        }
        Ok(model)
    }
}
