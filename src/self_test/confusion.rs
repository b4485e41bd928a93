//! Known answers for `confusion`.
