//! Times `simulate`.

pub fn run(_: &crate::Timer) {}
