//! Confusion tables.

mod table;

mod rates;
