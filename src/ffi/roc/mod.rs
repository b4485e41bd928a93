//! ROC: two accumulators, and one set of curve calls for them and for arrays.

mod curve;
mod grid;
/// cbindgen:ignore
mod link;
mod ranging;
mod selection;

/// An unchecked [`Direction`](crate::Direction).
pub type dxk_direction = u8;
