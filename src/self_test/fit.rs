//! Known answers for `fit`.
