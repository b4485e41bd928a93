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

impl AnyModel {
    #[inline(always)]
    pub fn new<M: Model>(model: *const M) -> Self {
        Self { place: model.cast_mut().cast(), kind: M::KIND }
    }

    #[inline(always)]
    fn own_bytes(self) -> usize {
        match self.kind {
            Kind::Logistic => size_of::<dxk_logistic>(),
            Kind::LogisticI16 => size_of::<dxk_logistic_i16>(),
            _ => size_of::<dxk_softmax>(),
        }
    }

    /// The model's counts, and where each part starts. It has no inputs if its layout is not the kind's.
    ///
    /// # Safety
    /// The pointer is aligned, and to a whole struct.
    #[inline(always)]
    unsafe fn fields(self) -> (Header, [*const u8; PARTS]) {
        macro_rules! fields {
            ($name:ident, $layout:ident, |$it:ident| $classes:expr, $intercepts:expr, $centres:expr, $shift:expr) => {{
                // SAFETY: the struct is readable, and any bits are a value of it.
                let $it = unsafe { &*self.place.cast::<$name>() };
                let (intercepts, centres): (*const _, *const f32) = ($intercepts, $centres);
                let inputs = if $it.layout == $layout { usize::from($it.input_count) } else { 0 };
                let shape = Shape {
                    classes: $classes,
                    inputs,
                    interactions: $it.interaction_count.into(),
                    centres: if centres.is_null() { 0 } else { inputs },
                    ranges: if $it.ranges.is_null() { 0 } else { inputs },
                    shift: $shift,
                    is_integer: $name::KIND == Kind::LogisticI16,
                };
                let starts = [
                    intercepts.cast(),
                    centres.cast(),
                    $it.ranges.cast(),
                    $it.interactions.cast(),
                    $it.weights.cast(),
                ];
                (Header { shape, checksum: $it.checksum }, starts)
            }};
        }
        match self.kind {
            Kind::Logistic => {
                fields!(dxk_logistic, DXK_LOGISTIC_LAYOUT, |it| 1, &raw const it.intercept, it.centres, 0)
            }
            Kind::LogisticI16 => fields!(
                dxk_logistic_i16,
                DXK_LOGISTIC_I16_LAYOUT,
                |it| 1,
                &raw const it.intercept,
                ptr::null(),
                it.shift.into()
            ),
            _ => fields!(
                dxk_softmax,
                DXK_SOFTMAX_LAYOUT,
                |it| it.class_count.into(),
                it.intercepts,
                it.centres,
                0
            ),
        }
    }

    /// # Safety
    /// The model passed its check, and the result does not outlive the call.
    #[inline(never)]
    unsafe fn stored<'a>(self) -> Stored<'a> {
        // SAFETY: the struct and its arrays passed their check.
        unsafe {
            let (Header { shape, checksum }, starts) = self.fields();
            let mut model = Stored { shape, parts: [&[]; PARTS], checksum, is_from_wire: false };
            for (part, (bytes, start)) in model.parts.iter_mut().zip(starts).enumerate() {
                *bytes = array(start, model.shape.bytes(part));
            }
            model
        }
    }

    /// Checks the model's memory, and that the call may write `bytes` at `start`.
    ///
    /// # Safety
    /// The pointer contract.
    #[inline(always)]
    unsafe fn check(self, start: usize, bytes: usize) -> Result<()> {
        /// With the kind known, a check takes half the instructions.
        #[inline(never)]
        unsafe fn check_as<M: Model>(model: *const M, start: usize, bytes: usize) -> Result<()> {
            // SAFETY: the pointer contract.
            unsafe { AnyModel::new(model).check_parts(start, bytes) }
        }
        // SAFETY: the pointer contract.
        unsafe {
            match self.kind {
                Kind::Logistic => check_as::<dxk_logistic>(self.place.cast(), start, bytes),
                Kind::LogisticI16 => check_as::<dxk_logistic_i16>(self.place.cast(), start, bytes),
                _ => check_as::<dxk_softmax>(self.place.cast(), start, bytes),
            }
        }
    }

    #[inline(always)]
    unsafe fn check_parts(self, start: usize, bytes: usize) -> Result<()> {
        // As the boundary's test, with one comparison. Nothing overlaps no bytes.
        let (reach, last) = (bytes.wrapping_sub(1), start.wrapping_add(bytes).wrapping_sub(1));
        let overlaps = |other: *const u8, other_bytes: usize| {
            last.wrapping_sub(other.addr()) < other_bytes.wrapping_add(reach) && bytes != 0
        };
        if self.place.is_null() {
            return Err(Error::Null);
        } else if overlaps(self.place.cast(), self.own_bytes()) {
            return Err(Error::Overlap);
        } else if !self.place.cast::<usize>().is_aligned() {
            return Err(Error::Misaligned);
        }
        // SAFETY: aligned as each of the structs is, and whole by the pointer contract.
        let (Header { shape, .. }, starts) = unsafe { self.fields() };
        if shape.inputs == 0 || (self.kind == Kind::Softmax && shape.classes < 2) {
            return Err(Error::InvalidObject);
        }
        let mut verdict = Ok(());
        // Written out, since a loop costs thrice the instructions.
        macro_rules! check_each {
            ($($part:ident),+) => {$(
                let (array, array_bytes) = (starts[$part], shape.all_bytes()[$part]);
                if array_bytes != 0 {
                    if array.is_null() {
                        verdict = Err(Error::Null);
                    } else if overlaps(array, array_bytes) {
                        return Err(Error::Overlap);
                    } else if array.addr() & (shape.width($part) - 1) != 0 {
                        verdict = Err(Error::Misaligned);
                    }
                }
            )+};
        }
        check_each!(INTERCEPTS, CENTRES, RANGES, INTERACTIONS, WEIGHTS);
        verdict
    }

    /// Stores a model of this kind, which points into `storage`.
    ///
    /// # Safety
    /// The place passed its check as an argument, and `storage` holds the model of the header.
    #[inline(never)]
    pub unsafe fn set(self, &Header { ref shape, checksum }: &Header, storage: &[u32]) {
        let (mut parts, mut next) = ([ptr::null(); PARTS], storage.as_ptr().cast::<u8>());
        for (part, start) in parts.iter_mut().enumerate() {
            let bytes = shape.bytes(part);
            (*start, next) = (if bytes == 0 { ptr::null() } else { next }, next.wrapping_add(bytes));
        }
        let [intercepts, centres, ranges, interactions, weights] = parts;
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
        #[inline(never)]
        unsafe fn shared(guard: &mut Guard, start: *mut u8, bytes: usize) -> *mut u8 {
            // SAFETY: the pointer contract.
            unsafe { guard.apart_bytes(start, bytes) }
        }
        // SAFETY: the pointer contract.
        unsafe { shared(self, start.cast(), written_bytes(start, count)).cast() }
    }

    /// [`Guard::apart`] inline, for a call that scores one sample. It links only its own kind's check.
    ///
    /// # Safety
    /// The pointer contract.
    #[inline(always)]
    pub unsafe fn apart_hot<T>(&mut self, start: *mut T, count: usize) -> *mut T {
        // SAFETY: the pointer contract.
        unsafe { self.apart_bytes(start.cast(), written_bytes(start, count)).cast() }
    }

    #[inline(always)]
    unsafe fn apart_bytes(&mut self, start: *mut u8, bytes: usize) -> *mut u8 {
        // SAFETY: the pointer contract.
        let verdict = unsafe { self.model.check(start.addr(), bytes) };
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

    #[inline(always)]
    pub fn stored(&self) -> Result<Stored<'_>> {
        // SAFETY: the model passed its check.
        self.verdict.map(|()| unsafe { self.model.stored() })
    }
}

/// 0 for NULL, or for a length that no buffer could have. The boundary refuses those.
#[inline(always)]
fn written_bytes<T>(start: *mut T, count: usize) -> usize {
    if !start.is_null() && count <= isize::MAX as usize / size_of::<T>() { count * size_of::<T>() } else { 0 }
}
