//! Proportions, odds and distributions.

pub type dxk_interval = u8;
