//! Times `roc`.

pub fn run(_: &crate::Timer) {}
