//! Known answers for `calibration`.
