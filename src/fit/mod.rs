//! Fitting logistic models, and their inference.
