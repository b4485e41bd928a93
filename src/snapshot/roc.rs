//! The roc payloads.
