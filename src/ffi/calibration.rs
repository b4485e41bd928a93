//! `calibration` for C.
