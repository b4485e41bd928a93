//! Weighted cross products, for fitting.
