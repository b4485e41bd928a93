//! Simulated studies, splits and scalers.

mod generator;
mod populations;
mod scaler;
mod split;
