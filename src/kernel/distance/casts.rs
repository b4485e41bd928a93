//! Lets a KNN model's scales be read as bytes.

use crate::knn::{KnnScale, KnnScaleI16};
use bytemuck::{Pod, Zeroable};

// SAFETY: `repr(C)`, two `f32` and no padding, so any bits are a value.
unsafe impl Zeroable for KnnScale {}
// SAFETY: as above.
unsafe impl Pod for KnnScale {}
// SAFETY: `repr(C)`, four 16-bit integers and no padding, so any bits are a value.
unsafe impl Zeroable for KnnScaleI16 {}
// SAFETY: as above.
unsafe impl Pod for KnnScaleI16 {}
