//! Times `fit`.

pub fn run(_: &crate::Timer) {}
