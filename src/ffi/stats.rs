//! `stats` for C.
