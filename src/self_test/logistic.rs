//! Known answers for `logistic`.
