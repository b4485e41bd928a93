//! `roc` for C.
