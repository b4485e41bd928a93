//! Confusion tables.

mod table;

mod statistics;
