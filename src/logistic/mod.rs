//! Scores samples with logistic and softmax models, which can be constants in flash.
//!
//! A model takes raw measurements. Write one by hand, or make one from [`Coefficients`].
//!
//! ```
//! use dxkit::logistic::Logistic;
//! use dxkit::{Call, Cutoff, Rule};
//!
//! static MODEL: Logistic = Logistic::new(-3.0, &[1.0]);
//!
//! assert!((MODEL.probability(&[2.0])?.0 - 0.2689414).abs() < 1e-6);
//! assert_eq!(MODEL.call(&Cutoff::new(Rule::AtLeast, 0.2)?, &[2.0])?, Call::Positive);
//! # Ok::<(), dxkit::Error>(())
//! ```

pub(crate) mod classes;
mod coefficients;
pub(crate) mod convert;
mod expansion;
mod float;
mod integer;
mod owned;
pub(crate) mod scores;
mod softmax;
pub(crate) mod stored;

pub use coefficients::{Accuracy, Coefficients};
pub use float::Logistic;
pub use integer::LogisticI16;
pub use owned::{OwnedLogistic, OwnedLogisticI16, OwnedSoftmax};
pub use scores::{Logit, LogitQ12, Probability, ProbabilityQ15};
pub use softmax::Softmax;
pub use stored::words;
