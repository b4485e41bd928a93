//! Known answers for `simulate`, from the generator's definition, mpmath and arithmetic.

use super::{expect, expect_close};
use crate::simulate::{Generator, Moments, Normal, Scale, Scaler, Simulation, Spectrum, Subset, split};
use crate::{Error, Result, Rule};
use core::hint::black_box;

/// Checks a seeded draw and split, the spectrum effect's exact figures, and a scaler.
///
/// # Errors
/// [`Error::SelfTest`].
pub fn run() -> Result<()> {
    check().map_err(|_| Error::SelfTest)
}

fn check() -> Result<()> {
    // The seed's first words are 0.81, 0.75, 0.10 and 0.75 of their range.
    let mut generator = Generator::new(black_box(1));
    let spectrum = black_box(Spectrum { values: Normal { mean: 0.0, sd: 1.0 }, limit: 0.0, noise_sd: 1.0 });
    let score = spectrum.subjects(&mut generator, 1)?.next().map_or(0.0, |subject| subject.score);
    let mut subsets = [Subset::None; 2];
    split(&mut generator, 0.5, &mut subsets)?;
    expect(subsets == [Subset::Test, Subset::Train])?;

    let expected = spectrum.expected(Rule::Above, 0.0)?;

    let mut scaler = Scaler::new(0, [Moments::EMPTY]);
    _ = scaler.record_batch(black_box(&[1.0, 7.0][..]))?;

    let actual =
        [score, expected.sensitivity, expected.auc, scaler.scaling(Scale::Standard, 0)?.apply(10.0)?];
    const EXPECTED: [f64; 4] = [0.8838527949761763 + 0.6654064389170713, 0.75, 5.0 / 6.0, 2.0];
    actual.iter().zip(&EXPECTED).try_for_each(|(&actual, &expected)| expect_close(actual, expected, 1e-12))
}
