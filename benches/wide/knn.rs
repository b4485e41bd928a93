//! Times `knn`.

pub fn run(_: &crate::Timer) {}
