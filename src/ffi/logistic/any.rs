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
use core::mem::offset_of;
use core::ptr;

/// A pointer to the struct of a kind. As an argument, it is the place for a new model.
#[derive(Clone, Copy)]
pub(crate) struct AnyModel {
    place: *mut (),
    pub kind: Kind,
}

/// Where a struct keeps what. A two-class model holds its intercept itself, and 0 marks a missing part.
struct Offsets {
    parts: [u8; PARTS],
    checksum: u8,
    end: u8,
}

macro_rules! offsets {
    ($name:ident, $intercepts:ident, $centres:expr) => {
        &Offsets {
            parts: [
                offset_of!($name, $intercepts) as u8,
                $centres as u8,
                offset_of!($name, ranges) as u8,
                offset_of!($name, interactions) as u8,
                offset_of!($name, weights) as u8,
            ],
            checksum: offset_of!($name, checksum) as u8,
            end: size_of::<$name>() as u8,
        }
    };
}

impl AnyModel {
    #[inline(always)]
    pub fn new<M: Model>(model: *const M) -> Self {
        Self { place: model.cast_mut().cast(), kind: M::KIND }
    }

    #[inline(never)]
    fn offsets(self) -> &'static Offsets {
        match self.kind {
            Kind::Logistic => const { offsets!(dxk_logistic, intercept, offset_of!(dxk_logistic, centres)) },
            Kind::LogisticI16 => const { offsets!(dxk_logistic_i16, intercept, 0) },
            _ => const { offsets!(dxk_softmax, intercepts, offset_of!(dxk_softmax, centres)) },
        }
    }

    fn own_bytes(self) -> usize {
        self.offsets().end.into()
    }

    /// Where a part's array starts.
    ///
    /// # Safety
    /// The pointer is aligned, and to a whole struct.
    #[inline(never)]
    unsafe fn start(self, part: usize) -> *const u8 {
        let offset = self.offsets().parts.get(part).copied().unwrap_or(0);
        let field = self.place.wrapping_byte_add(offset.into());
        match (offset, part, self.kind) {
            (0, _, _) => ptr::null(),
            (_, INTERCEPTS, Kind::Logistic | Kind::LogisticI16) => field.cast(),
            // SAFETY: the field is a pointer, in a readable struct.
            _ => unsafe { *field.cast() },
        }
    }

    /// The shape has no inputs if the layout is not the kind's.
    ///
    /// # Safety
    /// As for [`AnyModel::start`].
    #[inline(never)]
    unsafe fn shape(self) -> Shape {
        // SAFETY: the struct is readable, and any bits are a value of it.
        unsafe {
            macro_rules! counts {
                ($name:ident, $layout:ident, |$model:ident| $classes:expr, $has_centres:expr, $shift:expr) => {{
                    let $model = &*self.place.cast::<$name>();
                    let inputs = if $model.layout == $layout { usize::from($model.input_count) } else { 0 };
                    let interactions = usize::from($model.interaction_count);
                    ($classes, inputs, interactions, $has_centres, !$model.ranges.is_null(), $shift)
                }};
            }
            let (classes, inputs, interactions, has_centres, has_ranges, shift) = match self.kind {
                Kind::Logistic => {
                    counts!(dxk_logistic, DXK_LOGISTIC_LAYOUT, |it| 1, !it.centres.is_null(), 0)
                }
                Kind::LogisticI16 => {
                    counts!(dxk_logistic_i16, DXK_LOGISTIC_I16_LAYOUT, |it| 1, false, it.shift)
                }
                _ => counts!(dxk_softmax, DXK_SOFTMAX_LAYOUT, |it| it.class_count, !it.centres.is_null(), 0),
            };
            Shape {
                classes: classes.into(),
                inputs,
                interactions,
                centres: if has_centres { inputs } else { 0 },
                ranges: if has_ranges { inputs } else { 0 },
                shift: shift.into(),
                is_integer: self.kind == Kind::LogisticI16,
            }
        }
    }

    /// # Safety
    /// The model passed its check, and the result does not outlive the call.
    #[inline(never)]
    unsafe fn stored<'a>(self) -> Stored<'a> {
        // SAFETY: the struct and its arrays passed their check.
        unsafe {
            let checksum = *self.place.byte_add(self.offsets().checksum.into()).cast();
            let mut model =
                Stored { shape: self.shape(), parts: [&[]; PARTS], checksum, is_from_wire: false };
            for (part, bytes) in model.parts.iter_mut().enumerate() {
                *bytes = array(self.start(part), model.shape.bytes(part));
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
        let shape = unsafe { self.shape() };
        if shape.inputs == 0 || (self.kind == Kind::Softmax && shape.classes < 2) {
            return Err(Error::InvalidObject);
        }
        let mut verdict = Ok(());
        for part in 0..PARTS {
            // SAFETY: as above.
            let (array, array_bytes) = (unsafe { self.start(part) }, shape.bytes(part));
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

    #[inline(always)]
    pub fn stored(&self) -> Result<Stored<'_>> {
        // SAFETY: the model passed its check.
        self.verdict.map(|()| unsafe { self.model.stored() })
    }
}
