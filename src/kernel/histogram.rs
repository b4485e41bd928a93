//! Scores into bins.
