//! What a test would do in a population with another prevalence.

use super::Confusion;
use super::cells::*;
use super::statistic::Ratio;
use crate::stats::{Estimate, Interval, Level, Method, Proportion, check_probability};
use crate::{Error, Result};

/// A test's predictive values and expected counts at a given prevalence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Projection {
    /// The probability of the condition after a positive call.
    pub ppv: Estimate,
    /// The probability of its absence after a negative call.
    pub npv: Estimate,
    /// Subjects expected to have the condition and be called positive.
    pub true_positives: f64,
    /// Subjects expected not to have it and be called positive.
    pub false_positives: f64,
    /// Subjects expected to have it and be called negative.
    pub false_negatives: f64,
    /// Subjects expected not to have it and be called negative.
    pub true_negatives: f64,
}

impl Projection {
    /// For `subjects` people, from rates that are taken as known, so without intervals.
    ///
    /// ```
    /// use dxkit::confusion::Projection;
    ///
    /// let (sensitivity, specificity, prevalence) = (1.0, 0.95, 0.05);
    /// let screening = Projection::from_rates(sensitivity, specificity, prevalence, 1000)?;
    /// assert_eq!(format!("{:.1} {:.3}", screening.false_positives, screening.ppv.get()?), "47.5 0.513");
    /// # Ok::<(), dxkit::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidProbability`] if one of the three is outside [0, 1].
    pub fn from_rates(sensitivity: f64, specificity: f64, prevalence: f64, subjects: u64) -> Result<Self> {
        let (sensitivity, specificity) = (check_probability(sensitivity)?, check_probability(specificity)?);
        Self::new(&[sensitivity, 1.0 - sensitivity, 1.0 - specificity, specificity], prevalence, subjects)
    }

    /// `cells` are TP, FN, FP and TN, on any scale within each class.
    #[inline(never)]
    fn new(cells: &[f64; 4], prevalence: f64, subjects: u64) -> Result<Self> {
        let prevalence = check_probability(prevalence)?;
        let [tp, fn_, fp, tn] = *cells;
        let (with, without) = (tp + fn_, fp + tn);
        if with * without == 0.0 {
            return Err(Error::Undefined);
        }
        let (tp, fn_) = (tp / with * prevalence, fn_ / with * prevalence);
        let (fp, tn) = (fp / without * (1.0 - prevalence), tn / without * (1.0 - prevalence));
        let subjects = subjects as f64;
        Ok(Self {
            ppv: Estimate::point(tp / (tp + fp)),
            npv: Estimate::point(tn / (tn + fn_)),
            true_positives: subjects * tp,
            false_positives: subjects * fp,
            false_negatives: subjects * fn_,
            true_negatives: subjects * tn,
        })
    }
}

impl Confusion {
    /// What this table's sensitivity and specificity would give in `subjects` people at `prevalence`.
    ///
    /// The intervals are Mercaldo's logit intervals. If one of the four cells is 0, they are the
    /// predictive values at the exact limits of sensitivity and specificity.
    ///
    /// # Errors
    /// [`Error::Empty`], [`Error::InvalidProbability`], or [`Error::Undefined`] without both classes.
    pub fn project(&self, prevalence: f64, subjects: u64, level: Level) -> Result<Projection> {
        self.check_not_empty()?;
        let mut cells = [self.sum(TP), self.sum(FN), self.sum(FP), self.sum(TN)];
        let mut projection = Projection::new(&cells, prevalence, subjects)?;
        let mut priors = [prevalence, 1.0 - prevalence];
        // NPV is the PPV of the table with its classes and its calls exchanged.
        for estimate in [&mut projection.ppv, &mut projection.npv] {
            let ([lower, upper], method) = likelihood_ratio_limits(&cells, level)?;
            *estimate =
                Estimate::between(estimate.value, update(priors, lower), update(priors, upper), method);
            cells.reverse();
            priors.reverse();
        }
        Ok(projection)
    }
}

/// Limits for the likelihood ratio of a positive call. Mercaldo's variance of logit PPV is the log
/// method's variance of that ratio, so both kinds of interval follow from these by Bayes' rule.
fn likelihood_ratio_limits(cells: &[f64; 4], level: Level) -> Result<([f64; 2], Method)> {
    let [tp, fn_, fp, tn] = *cells;
    if tp * fn_ * fp * tn > 0.0 {
        let ratio = Ratio { counts: *cells, of_odds: false };
        let (value, spread) = (ratio.value(), ratio.spread(level.z()));
        return Ok(([value / spread, value * spread], Method::Mercaldo));
    }
    let hits = Proportion::from_counts(tp, fn_).interval(level, Interval::Exact)?;
    let alarms = Proportion::from_counts(fp, tn).interval(level, Interval::Exact)?;
    Ok(([hits.lower / alarms.upper, hits.upper / alarms.lower], Method::ExactLimits))
}

/// The probability of the condition after a result with this likelihood ratio, which may be infinite.
///
/// # Errors
/// [`Error::InvalidProbability`] if `pre_test` is outside [0, 1]; [`Error::InvalidArgument`] if the
/// ratio is negative or NaN; [`Error::Undefined`] if one rules out what the other makes certain.
pub fn post_test_probability(pre_test: f64, likelihood_ratio: f64) -> Result<f64> {
    let pre_test = check_probability(pre_test)?;
    if likelihood_ratio >= 0.0 {
        defined(update([pre_test, 1.0 - pre_test], likelihood_ratio.abs()))
    } else {
        Err(Error::InvalidArgument)
    }
}

/// Bayes' rule, from the probabilities for and against.
#[inline(never)]
fn update([prior, against]: [f64; 2], likelihood_ratio: f64) -> f64 {
    let weight = prior * likelihood_ratio;
    if weight == f64::INFINITY { 1.0 } else { weight / (weight + against) }
}
