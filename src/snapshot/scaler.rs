//! The scaler payloads.
