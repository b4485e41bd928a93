//! Every tolerance against an outside reference. The auditor's page includes this table.

/// Relative: tables, intervals, ROC analysis and distribution functions, against mpmath, R and scikit-learn.
pub const STATISTIC: f64 = 1e-9;

/// Relative: normal, beta and chi-square functions and binomial intervals, against mpmath, down to 1e-300.
pub const DISTRIBUTION: f64 = 1e-11;

/// Relative: a scaler's means and deviations, in any row order or merging, against scikit-learn.
pub const SCALER: f64 = 1e-12;

/// Standard errors: a seeded simulation's frequency, against its exact probability.
pub const SAMPLING: f64 = 4.5;

/// Relative: fits and their inference, against converged fits in R and scikit-learn.
pub const FIT: f64 = 1e-8;

/// Absolute: an `f32` model's probability, against `f64` arithmetic on the same inputs.
pub const PROBABILITY_F32: f64 = 1e-6;

/// Relative: the `f32` probability of a logit within +-83, and its logarithm, against `f64` arithmetic.
pub const SMALL_PROBABILITY_F32: f64 = 1e-5;

/// Absolute: an `i16` model's probability, against `f64` arithmetic on the same quantised inputs.
pub const PROBABILITY_I16: f64 = 1e-3;

/// Absolute: the self-ranging ROC's AUC with 256 bins and 200,000 samples, against the exact AUC.
pub const STREAMED_AUC: f64 = 1e-3;

/// Relative: KNN's K-th distance in `f32`, against scikit-learn's in `f64`. Rounding the inputs dominates it.
pub const KNN_DISTANCE: f64 = 1e-4;
