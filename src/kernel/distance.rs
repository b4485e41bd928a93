//! Distances between a query and rows.
