//! Known answers for `simulate`.
