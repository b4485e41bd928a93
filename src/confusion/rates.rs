//! The point statistics of a 2x2 table. Equivocal and invalid results take no part in them.

use super::Confusion;
use crate::{Error, Result};

impl Confusion {
    /// Share of subjects with the condition that the test flags: TP / (TP + FN).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no such subjects, where 0 would read as "misses every case".
    pub fn sensitivity(&self) -> Result<f64> {
        let [tp, _, fn_, _] = self.four_cells();
        ratio(tp, tp + fn_)
    }

    /// Share of subjects without the condition that the test clears: TN / (TN + FP).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no such subjects.
    pub fn specificity(&self) -> Result<f64> {
        let [_, fp, _, tn] = self.four_cells();
        ratio(tn, tn + fp)
    }

    /// Positive predictive value, at the table's own prevalence: TP / (TP + FP).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no positive calls.
    pub fn ppv(&self) -> Result<f64> {
        let [tp, fp, _, _] = self.four_cells();
        ratio(tp, tp + fp)
    }

    /// Negative predictive value, at the table's own prevalence: TN / (TN + FN).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no negative calls.
    pub fn npv(&self) -> Result<f64> {
        let [_, _, fn_, tn] = self.four_cells();
        ratio(tn, tn + fn_)
    }

    /// Share of calls that are right: (TP + TN) / (TP + FP + FN + TN).
    ///
    /// # Errors
    /// [`Error::Undefined`] if all four cells are 0.
    pub fn accuracy(&self) -> Result<f64> {
        let [tp, fp, fn_, tn] = self.four_cells();
        ratio(tp + tn, (tp + tn) + (fp + fn_))
    }

    /// Share of subjects that have the condition: (TP + FN) / (TP + FP + FN + TN).
    ///
    /// # Errors
    /// [`Error::Undefined`] if all four cells are 0.
    pub fn prevalence(&self) -> Result<f64> {
        let [tp, fp, fn_, tn] = self.four_cells();
        ratio(tp + fn_, (tp + fn_) + (fp + tn))
    }

    /// Likelihood ratio of a positive call: sensitivity / (1 - specificity). It may be infinite.
    ///
    /// # Errors
    /// [`Error::Undefined`] without both classes, or with no positive calls.
    pub fn lr_positive(&self) -> Result<f64> {
        let [tp, fp, fn_, tn] = self.four_cells();
        ratio(tp * (fp + tn), fp * (tp + fn_))
    }

    /// Likelihood ratio of a negative call: (1 - sensitivity) / specificity. It may be infinite.
    ///
    /// # Errors
    /// [`Error::Undefined`] without both classes, or with no negative calls.
    pub fn lr_negative(&self) -> Result<f64> {
        let [tp, fp, fn_, tn] = self.four_cells();
        ratio(fn_ * (fp + tn), tn * (tp + fn_))
    }

    /// Diagnostic odds ratio: (TP x TN) / (FP x FN). It may be infinite.
    ///
    /// # Errors
    /// [`Error::Undefined`] if both products are 0.
    pub fn odds_ratio(&self) -> Result<f64> {
        let [tp, fp, fn_, tn] = self.four_cells();
        ratio(tp * tn, fp * fn_)
    }

    /// TP, FP, FN and TN as floats, whose sums and products cannot wrap.
    #[inline(never)]
    fn four_cells(&self) -> [f64; 4] {
        let counts = self.counts();
        [counts.true_positives, counts.false_positives, counts.false_negatives, counts.true_negatives]
            .map(|count| count as f64)
    }
}

#[inline(never)]
fn ratio(numerator: f64, denominator: f64) -> Result<f64> {
    let quotient = numerator / denominator;
    if quotient.is_nan() { Err(Error::Undefined) } else { Ok(quotient) }
}
