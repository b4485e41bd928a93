//! Confusion tables.

mod table;

mod statistics;

mod multiclass;
