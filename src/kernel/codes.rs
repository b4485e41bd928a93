//! Views enums as their bytes, so that a batch from Rust and an unchecked one from C share a loop.

use crate::{Call, Truth};
use bytemuck::NoUninit;

// SAFETY: a fieldless `repr(u8)` enum is one initialised byte.
unsafe impl NoUninit for Truth {}
// SAFETY: as above.
unsafe impl NoUninit for Call {}

/// The numbers of a slice of truths or calls.
pub(crate) fn codes<T: NoUninit>(choices: &[T]) -> &[u8] {
    bytemuck::cast_slice(choices)
}
