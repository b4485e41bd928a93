//! The calibration payloads.
