//! The models as C lays them out.

use crate::ffi::boundary::{Access, Region};
use crate::inputs::{Interaction, Range};
use crate::logistic::{Logistic, LogisticI16, Softmax};
use crate::snapshot::Kind;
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
    pub shift: u16,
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

/// One of the three structs.
pub(crate) trait Model {
    const KIND: Kind;
}

impl Model for dxk_logistic {
    const KIND: Kind = Kind::Logistic;
}

impl Model for dxk_logistic_i16 {
    const KIND: Kind = Kind::LogisticI16;
}

impl Model for dxk_softmax {
    const KIND: Kind = Kind::Softmax;
}

impl dxk_logistic {
    /// # Safety
    /// The model passed a [`Guard`](super::any::Guard)'s check.
    #[inline(always)]
    pub(crate) unsafe fn view(&self) -> Logistic<'_> {
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        // SAFETY: these are the arrays that were checked.
        unsafe {
            Logistic {
                intercept: self.intercept,
                weights: slice::from_raw_parts(self.weights, inputs + interactions),
                centres: array(self.centres, inputs),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        }
    }

    /// # Safety
    /// As for [`dxk_logistic::view`].
    #[inline(always)]
    pub(super) unsafe fn as_one_class(&self) -> Softmax<'_> {
        // SAFETY: the caller's duties are the same.
        let Logistic { weights, centres, ranges, interactions, checksum, .. } = unsafe { self.view() };
        Softmax {
            intercepts: slice::from_ref(&self.intercept),
            weights,
            centres,
            ranges,
            interactions,
            checksum,
        }
    }
}

impl dxk_logistic_i16 {
    /// # Safety
    /// As for [`dxk_logistic::view`].
    #[inline(always)]
    pub(crate) unsafe fn view(&self) -> LogisticI16<'_> {
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        // SAFETY: these are the arrays that were checked.
        unsafe {
            LogisticI16 {
                intercept: self.intercept,
                shift: self.shift.try_into().unwrap_or(u8::MAX),
                weights: slice::from_raw_parts(self.weights, inputs + interactions),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        }
    }
}

impl dxk_softmax {
    /// # Safety
    /// As for [`dxk_logistic::view`].
    #[inline(always)]
    pub(super) unsafe fn view(&self) -> Softmax<'_> {
        let (inputs, interactions) = (usize::from(self.input_count), usize::from(self.interaction_count));
        let classes = usize::from(self.class_count);
        // SAFETY: these are the arrays that were checked.
        unsafe {
            Softmax {
                intercepts: slice::from_raw_parts(self.intercepts, classes),
                weights: slice::from_raw_parts(self.weights, classes * (inputs + interactions)),
                centres: array(self.centres, inputs),
                ranges: array(self.ranges, inputs),
                interactions: array(self.interactions, interactions),
                checksum: self.checksum,
            }
        }
    }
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

/// NULL for an empty array.
pub(crate) fn pointer<T>(part: &[T]) -> *const T {
    if part.is_empty() { ptr::null() } else { part.as_ptr() }
}
