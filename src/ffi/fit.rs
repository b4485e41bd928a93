//! `fit` for C.
