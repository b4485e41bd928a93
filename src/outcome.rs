//! What is true of a subject, and what a test says of it.

use crate::choice::choice;

/// A subject's true class, by the reference standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Truth {
    /// The subject does not have the condition.
    Negative = 0,
    /// The subject has the condition.
    Positive = 1,
}
choice!(Truth: Negative, Positive);

impl From<bool> for Truth {
    fn from(has_condition: bool) -> Self {
        if has_condition { Self::Positive } else { Self::Negative }
    }
}

/// What a test says of a sample. The numbers differ from a truth's, so swapping the two is an
/// error, and zeroed memory reads as invalid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(u8)]
pub enum Call {
    /// The test gave no result.
    #[default]
    Invalid = 0,
    /// The test says that the condition is absent.
    Negative = 2,
    /// The test says that the condition is present.
    Positive = 4,
    /// The score is in the cut-off's equivocal band.
    Equivocal = 6,
}
choice!(Call: Invalid, Negative, Positive, Equivocal);
