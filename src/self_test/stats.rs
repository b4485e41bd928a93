//! Known answers for `stats`.
