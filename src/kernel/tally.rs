//! Calls into cells.
