//! The logistic payloads.
