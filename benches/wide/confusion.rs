//! Times `confusion`.

pub fn run(_: &crate::Timer) {}
