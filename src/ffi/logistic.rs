//! `logistic` for C.
