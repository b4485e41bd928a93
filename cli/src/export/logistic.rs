//! From coefficients to a device's logistic or softmax model.

use super::{Description, Device, Exporting, Reference};
use crate::options::Usage;
use crate::output::Outputs;
use crate::report::Section;
use anyhow::{Result, anyhow, bail};
use dxkit::Error;
use dxkit::logistic::Coefficients;

pub fn export_coefficients(
    coefficients: &Coefficients,
    description: &Description,
    references: &[Reference],
    exporting: &Exporting,
    outputs: &mut Outputs,
) -> Result<Section> {
    let ranges = exporting.ranges(description)?;
    let means: Vec<_> = description.spreads.iter().map(|spread| spread.mean).collect();
    let centres = if coefficients.centres.is_empty() { &means } else { coefficients.centres };
    let coefficients = Coefficients { centres, ranges: &ranges, ..*coefficients };
    let storage = &mut vec![0; coefficients.words()];
    let converted = match (coefficients.intercepts.len(), exporting.is_integer) {
        (1, false) => {
            coefficients.to_logistic(storage).map(|(model, accuracy)| (Device::Logistic(model), accuracy))
        }
        (1, true) => coefficients
            .to_logistic_i16(storage)
            .map(|(model, accuracy)| (Device::LogisticI16(model), accuracy)),
        (_, false) => {
            coefficients.to_softmax(storage).map(|(model, accuracy)| (Device::Softmax(model), accuracy))
        }
        (_, true) => bail!(Usage("--i16 is for logistic models of two classes, and for KNN".into())),
    };
    let (device, accuracy) = converted.map_err(|error| {
        let cause = match error {
            Error::NumericRange | Error::InvalidArgument if exporting.is_integer => {
                "a range is too wide for 16 bits; narrow it with --range"
            }
            Error::NumericRange => "its numbers are beyond 32-bit floats; rescale the inputs",
            _ => "it has too many terms",
        };
        anyhow!("{}: the model cannot be exported: {cause} ({error})", description.file)
    })?;
    // Without rows to try, the bound is all that speaks for an integer model.
    if exporting.is_integer && references.is_empty() && accuracy.probability > super::PROBABILITY_TOLERANCE {
        let (file, bound) = (&description.file, accuracy.probability);
        bail!(
            "{file}: 16 bits could move a probability by {bound:.4}; narrow the ranges with \
             --range, or leave out --i16"
        );
    }
    let mut section = exporting.write(&device, description, references, outputs)?;
    if !ranges.is_empty() && !ranges.contains(&super::UNLIMITED) {
        section.fact(
            ("probability_error_bound", "Worst error in a probability, within the ranges"),
            accuracy.probability,
        );
    }
    Ok(section)
}
