//! The point statistics of a 2x2 table. Equivocal and invalid results take no part in them.

use super::Confusion;
use crate::{Error, Result};

impl Confusion {
    /// Share of subjects with the condition that the test flags: TP / (TP + FN).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no such subjects, where 0 would read as "misses every case".
    pub fn sensitivity(&self) -> Result<f64> {
        let counts = self.counts();
        share(counts.true_positives, counts.false_negatives)
    }

    /// Share of subjects without the condition that the test clears: TN / (TN + FP).
    ///
    /// # Errors
    /// [`Error::Undefined`] with no such subjects.
    pub fn specificity(&self) -> Result<f64> {
        let counts = self.counts();
        share(counts.true_negatives, counts.false_positives)
    }
}

fn share(part: u64, rest: u64) -> Result<f64> {
    if part == 0 && rest == 0 {
        return Err(Error::Undefined);
    }
    Ok(part as f64 / (part as f64 + rest as f64))
}
