//! Streaming confusion matrices and their statistics.

mod rates;
mod table;

pub use table::{Confusion, Counts};
