//! How well probabilities match outcomes.
