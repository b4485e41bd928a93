//! Lets a model's parts be laid in a buffer of words.

use crate::inputs::{Interaction, Range};
use bytemuck::{Pod, Zeroable};

// SAFETY: `repr(C)`, two `f32` and no padding, so any bits are a value.
unsafe impl Zeroable for Range {}
// SAFETY: as above.
unsafe impl Pod for Range {}
// SAFETY: `repr(C)`, eight `u16` and no padding, so any bits are a value.
unsafe impl Zeroable for Interaction {}
// SAFETY: as above.
unsafe impl Pod for Interaction {}
