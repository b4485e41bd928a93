//! Known answers for `roc`.
