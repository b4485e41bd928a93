//! Simulated studies with their exact expected values, train/test splits, and scalers.
//!
//! Every draw comes from the caller's `rand_core` generator, so one seed gives the same subjects
//! on every target.
//!
//! ```
//! use dxkit::Rule;
//! use dxkit::simulate::{Generator, Normal, Population, Simulation};
//!
//! let population = Population {
//!     negatives: Normal { mean: 0.0, sd: 0.5 },
//!     positives: Normal { mean: 1.0, sd: 0.5 },
//!     prevalence: 0.1,
//! };
//! let study = population.study(&mut Generator::new(1), Rule::Above, 0.75, 8192)?;
//! assert!((study.table.ppv()? - study.expected.ppv.get()?).abs() < 0.05);
//! # Ok::<(), dxkit::Error>(())
//! ```

mod expected;
mod moments;
mod population;
mod random;
mod scaler;
mod spectrum;
mod split;
mod study;

pub use expected::Expected;
pub use moments::Moments;
pub use population::Population;
pub use random::{Generator, Normal};
pub use scaler::{Scale, Scaler, Scaling};
pub use spectrum::Spectrum;
pub use split::{Subset, split, split_stratified};
pub use study::{Simulation, Study, Subject, Subjects};

pub(crate) use scaler::RowCounts;
#[cfg(feature = "ffi")]
pub(crate) use {split::split_classes, study::AnyPopulation};
