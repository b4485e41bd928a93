//! Times `logistic`.

pub fn run(_: &crate::Timer) {}
