//! Times `calibration`.

pub fn run(_: &crate::Timer) {}
