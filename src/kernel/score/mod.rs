//! Weighted sums and sigmoids, for the logistic models.

mod casts;
mod float;
mod integer;
mod sigmoid;

pub(crate) use float::Linear;
pub(crate) use integer::{dot_i16, sigmoid_q15};
pub(crate) use sigmoid::{exp_of_negative, log_sigmoid, sigmoid};
