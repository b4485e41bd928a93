//! Times `stats`.

pub fn run(_: &crate::Timer) {}
