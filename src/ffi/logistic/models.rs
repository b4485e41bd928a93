//! The models as C lays them out, and their views for the core.

use crate::ffi::boundary::*;
use crate::inputs::{Interaction, Range};
use crate::logistic::stored::Stored;
use crate::logistic::{Logistic, LogisticI16, Softmax};
use crate::snapshot::{Kind, Save};
use crate::{Error, Result};
use core::{ptr, slice};

// A kind and a version, in a pattern that one Thumb instruction can compare.
/// The `layout` of a dxk_logistic.
pub const DXK_LOGISTIC_LAYOUT: u32 = 0x6100_6100;
/// The `layout` of a dxk_logistic_i16.
pub const DXK_LOGISTIC_I16_LAYOUT: u32 = 0x7100_7100;
/// The `layout` of a dxk_softmax.
pub const DXK_SOFTMAX_LAYOUT: u32 = 0x8100_8100;

/// A two-class model, which takes raw measurements. With u = measurement - centre, the logit is the
/// intercept, plus each weight times its u, plus each interaction's weight times the product of its u.
///
/// The fields are public, and those that you leave 0 are unused, so a model can be `static const`:
/// see DXK_LOGISTIC. Or make one with dxk_logistic_init or dxk_logistic_load. Scoring never writes a
/// model, so a copy by assignment may share its arrays.
#[repr(C)]
pub struct dxk_logistic {
    /// DXK_LOGISTIC_LAYOUT.
    pub layout: u32,
    /// The logit at the centres.
    pub intercept: f32,
    /// How many measurements a sample has; at least 1.
    pub input_count: u16,
    /// How many interactions there are.
    pub interaction_count: u16,
    /// One for each input, then one for each interaction.
    pub weights: *const f32,
    /// One for each input, or NULL for none. An input far from 0 needs one to keep its digits.
    pub centres: *const f32,
    /// One for each input, or NULL to accept every finite value.
    pub ranges: *const Range,
    /// The products of inputs.
    pub interactions: *const Interaction,
    /// What dxk_logistic_verify expects; 0 for none. Scoring does not read it.
    pub checksum: u32,
}

/// A two-class model over 16-bit codes, such as dxk_quantise makes. Scoring it takes no float
/// instruction or helper. Its logit, in Q12, is intercept + (sum of weight * code >> (8 + shift)), and
/// the sum is exact. An interaction's code is the product of its inputs' codes, as fractions of 32768.
///
/// The fields are public, so a model can be `static const`. dxk_logistic_init_i16 works them out.
#[repr(C)]
pub struct dxk_logistic_i16 {
    /// DXK_LOGISTIC_I16_LAYOUT.
    pub layout: u32,
    /// The logit where every code is 0, in Q12.
    pub intercept: i32,
    /// How many codes a sample has; at least 1.
    pub input_count: u8,
    /// How many interactions there are.
    pub interaction_count: u8,
    /// Scales the sum; at most 31.
    pub shift: u8,
    /// One for each input, then one for each interaction.
    pub weights: *const i16,
    /// What each input's codes stand for, to give to dxk_quantise; or NULL. Scoring does not read them.
    pub ranges: *const Range,
    /// The products of inputs.
    pub interactions: *const Interaction,
    /// What dxk_logistic_verify_i16 expects; 0 for none. Scoring does not read it.
    pub checksum: u32,
}

/// A model with one logit for each class, each made as a dxk_logistic's is. The fields are public, and
/// those that you leave 0 are unused.
#[repr(C)]
pub struct dxk_softmax {
    /// DXK_SOFTMAX_LAYOUT.
    pub layout: u32,
    /// How many classes there are; at least 2.
    pub class_count: u8,
    /// How many measurements a sample has; at least 1.
    pub input_count: u16,
    /// How many interactions there are.
    pub interaction_count: u16,
    /// Each class's logit at the centres.
    pub intercepts: *const f32,
    /// Class by class: one for each input, then one for each interaction.
    pub weights: *const f32,
    /// One for each input, or NULL for none.
    pub centres: *const f32,
    /// One for each input, or NULL to accept every finite value.
    pub ranges: *const Range,
    /// The products of inputs.
    pub interactions: *const Interaction,
    /// What dxk_softmax_verify expects; 0 for none. Scoring does not read it.
    pub checksum: u32,
}

/// The region of an array that may be NULL.
#[inline(always)]
pub(crate) fn optional_region<T>(start: *const T, count: usize) -> Region {
    Region::new(start, if start.is_null() { 0 } else { count }, Access::Read)
}

/// The elements at `start`; none if it is NULL.
///
/// # Safety
/// Their region passed its check, and the result does not outlive the call.
#[inline(always)]
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: a checked region that is not empty is aligned, and readable by the pointer contract.
    if start.is_null() || count == 0 { &[] } else { unsafe { slice::from_raw_parts(start, count) } }
}

pub(crate) fn pointer<T>(part: &[T]) -> *const T {
    if part.is_empty() { ptr::null() } else { part.as_ptr() }
}

type ThreeRegions = Both<Region, Both<Region, Region>>;

/// The regions of weights, ranges and interactions, which every model has.
#[inline(always)]
fn term_regions<W>(
    (weights, classes): (*const W, usize),
    (ranges, inputs): (*const Range, usize),
    (interactions, count): (*const Interaction, usize),
) -> ThreeRegions {
    let weights = Region::new(weights, classes * (inputs + count), Access::Read);
    Both(weights, Both(optional_region(ranges, inputs), Region::new(interactions, count, Access::Read)))
}

/// All of a count if the layout is known, and else none of it: the other fields mean nothing then.
#[inline(always)]
fn known(is_known: bool, count: impl Into<usize>) -> usize {
    if is_known { count.into() } else { 0 }
}

// SAFETY: integers, floats and raw pointers, all of which `storage` lists.
unsafe impl Input for dxk_logistic {
    type Storage = Both<Region, ThreeRegions>;

    #[inline(always)]
    fn storage(&self, _: Access) -> Self::Storage {
        let is_known = self.layout == DXK_LOGISTIC_LAYOUT;
        let inputs = known(is_known, self.input_count);
        let interactions = (self.interactions, known(is_known, self.interaction_count));
        let terms = term_regions((self.weights, 1), (self.ranges, inputs), interactions);
        Both(optional_region(self.centres, inputs), terms)
    }
}

// SAFETY: as above.
unsafe impl Input for dxk_logistic_i16 {
    type Storage = ThreeRegions;

    #[inline(always)]
    fn storage(&self, _: Access) -> Self::Storage {
        let is_known = self.layout == DXK_LOGISTIC_I16_LAYOUT;
        let interactions = (self.interactions, known(is_known, self.interaction_count));
        term_regions((self.weights, 1), (self.ranges, known(is_known, self.input_count)), interactions)
    }
}

// SAFETY: as above.
unsafe impl Input for dxk_softmax {
    type Storage = Both<Region, Both<Region, ThreeRegions>>;

    #[inline(always)]
    fn storage(&self, _: Access) -> Self::Storage {
        let is_known = self.layout == DXK_SOFTMAX_LAYOUT;
        let (classes, inputs) = (known(is_known, self.class_count), known(is_known, self.input_count));
        let interactions = (self.interactions, known(is_known, self.interaction_count));
        let terms = term_regions((self.weights, classes), (self.ranges, inputs), interactions);
        let intercepts = Region::new(self.intercepts, classes, Access::Read);
        Both(intercepts, Both(optional_region(self.centres, inputs), terms))
    }
}

/// What the three structs have in common.
pub(crate) trait Model: Input {
    const KIND: Kind;
    type View<'a>: Save
    where
        Self: 'a;

    /// Fails with `InvalidObject` for another layout.
    ///
    /// # Safety
    /// The model's storage passed its check.
    unsafe fn view(&self) -> Result<Self::View<'_>>;

    fn stored<'a>(view: &'a Self::View<'_>) -> Stored<'a>;

    /// The struct for a model of this kind and of a possible shape.
    fn describe(model: &Stored<'_>) -> Self;
}

impl Model for dxk_logistic {
    const KIND: Kind = Kind::Logistic;
    type View<'a> = Logistic<'a>;

    #[inline(never)]
    unsafe fn view(&self) -> Result<Logistic<'_>> {
        if self.layout != DXK_LOGISTIC_LAYOUT {
            return Err(Error::InvalidObject);
        }
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        // SAFETY: these are the regions of `storage`.
        Ok(unsafe {
            Logistic {
                intercept: self.intercept,
                weights: array(self.weights, inputs + interactions),
                centres: array(self.centres, inputs),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        })
    }

    fn stored<'a>(view: &'a Logistic<'_>) -> Stored<'a> {
        view.as_one_class().stored()
    }

    fn describe(model: &Stored<'_>) -> Self {
        let parts = dxk_softmax::describe(model);
        let dxk_softmax { input_count, interaction_count, weights, centres, ranges, interactions, .. } =
            parts;
        Self {
            layout: DXK_LOGISTIC_LAYOUT,
            intercept: model.intercepts.first().map_or(0.0, |&bits| f32::from_bits(bits)),
            input_count,
            interaction_count,
            weights,
            centres,
            ranges,
            interactions,
            checksum: model.checksum,
        }
    }
}

impl Model for dxk_logistic_i16 {
    const KIND: Kind = Kind::LogisticI16;
    type View<'a> = LogisticI16<'a>;

    #[inline(never)]
    unsafe fn view(&self) -> Result<LogisticI16<'_>> {
        if self.layout != DXK_LOGISTIC_I16_LAYOUT {
            return Err(Error::InvalidObject);
        }
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        // SAFETY: these are the regions of `storage`.
        Ok(unsafe {
            LogisticI16 {
                intercept: self.intercept,
                shift: self.shift,
                weights: array(self.weights, inputs + interactions),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        })
    }

    fn stored<'a>(view: &'a LogisticI16<'_>) -> Stored<'a> {
        view.stored()
    }

    fn describe(model: &Stored<'_>) -> Self {
        let model = model.as_i16();
        Self {
            layout: DXK_LOGISTIC_I16_LAYOUT,
            intercept: model.intercept,
            input_count: model.input_count() as u8,
            interaction_count: model.interactions.len() as u8,
            shift: model.shift,
            weights: model.weights.as_ptr(),
            ranges: pointer(model.ranges),
            interactions: pointer(model.interactions),
            checksum: model.checksum,
        }
    }
}

impl Model for dxk_softmax {
    const KIND: Kind = Kind::Softmax;
    type View<'a> = Softmax<'a>;

    #[inline(never)]
    unsafe fn view(&self) -> Result<Softmax<'_>> {
        if self.layout != DXK_SOFTMAX_LAYOUT || self.class_count < 2 {
            return Err(Error::InvalidObject);
        }
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        let classes = usize::from(self.class_count);
        // SAFETY: these are the regions of `storage`.
        Ok(unsafe {
            Softmax {
                intercepts: array(self.intercepts, classes),
                weights: array(self.weights, classes * (inputs + interactions)),
                centres: array(self.centres, inputs),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        })
    }

    fn stored<'a>(view: &'a Softmax<'_>) -> Stored<'a> {
        view.stored()
    }

    #[inline(never)]
    fn describe(model: &Stored<'_>) -> Self {
        let shape = model.shape();
        Self {
            layout: DXK_SOFTMAX_LAYOUT,
            class_count: shape.classes as u8,
            input_count: shape.inputs as u16,
            interaction_count: shape.interactions as u16,
            intercepts: model.intercepts.as_ptr().cast(),
            weights: model.weights.as_ptr().cast(),
            centres: pointer(model.centres),
            ranges: pointer(model.ranges),
            interactions: pointer(model.interactions),
            checksum: model.checksum,
        }
    }
}
