//! Fitting.

mod arguments;

mod passes;

mod results;

mod inference;

mod device;
