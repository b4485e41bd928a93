//! Proportions and their intervals, odds, and the distributions that they need.

mod estimate;

pub use estimate::{Estimate, Level, Method};
