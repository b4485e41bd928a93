//! `simulate` for C.
