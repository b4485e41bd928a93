//! The two-normal population and the spectrum effect.

use super::generator::dxk_generator;
use crate::ffi::boundary::*;
use crate::ffi::cutoff::{dxk_rule, dxk_truth};
use crate::ffi::status::dxk_status;
use crate::simulate::{AnyPopulation, Expected, Population, Spectrum, Study, Subject};
use crate::{Result, Truth};

plain_inputs!(Population, Spectrum);
outputs!(Expected = Expected::UNDEFINED, Study = Study::EMPTY, TruthCode = TruthCode(u8::MAX));

/// A truth that a call hands back. A failure leaves one that is neither class.
#[repr(transparent)]
struct TruthCode(u8);

impl From<Truth> for TruthCode {
    fn from(truth: Truth) -> Self {
        Self(truth as u8)
    }
}

/// The exact figures of the test that calls scores positive by `rule` and `threshold`. Like every
/// population and spectrum call, it fails with DXK_ERR_NOT_FINITE, DXK_ERR_INVALID_ARGUMENT or
/// DXK_ERR_INVALID_PROBABILITY for a field outside its stated range, or for a threshold that is NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_population_expected(
    population: *const Population,
    rule: dxk_rule,
    threshold: f64,
    out: *mut Expected,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        compute(read(population), out, |&population| {
            AnyPopulation::from(population).expected(rule.try_into()?, threshold)
        })
    }
}

/// Draws a sample of `count` subjects, with a score and a truth for each. After a failure the scores are
/// NaN, and the truths are of neither class.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_population_draw(
    population: *const Population,
    generator: *mut dxk_generator,
    scores: *mut f32,
    truths: *mut dxk_truth,
    count: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { draw(population, generator, scores, truths, count, |score| score as f32) }
}

/// As dxk_population_draw, for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_population_draw_f64(
    population: *const Population,
    generator: *mut dxk_generator,
    scores: *mut f64,
    truths: *mut dxk_truth,
    count: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { draw(population, generator, scores, truths, count, |score| score) }
}

/// Runs one study of `size` subjects at each of `count` prevalences, which stand in turn for the
/// population's own. No subject is stored. Also fails with DXK_ERR_BUFFER_TOO_SHORT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_population_sweep(
    population: *const Population,
    generator: *mut dxk_generator,
    rule: dxk_rule,
    threshold: f64,
    size: u64,
    prevalences: *const f64,
    count: usize,
    studies: *mut Study,
    studies_len: usize,
) -> dxk_status {
    let arguments = (
        read(population),
        modify(generator),
        read_slice(prevalences, count),
        output_slice(studies, studies_len),
    );
    // SAFETY: the pointer contract.
    unsafe {
        call(arguments, |(&population, generator, prevalences, studies)| {
            sweep(population.into(), generator, rule, threshold, size, prevalences, studies)
        })
    }
}

/// As dxk_population_expected, for the spectrum effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_spectrum_expected(
    spectrum: *const Spectrum,
    rule: dxk_rule,
    threshold: f64,
    out: *mut Expected,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe {
        compute(read(spectrum), out, |&spectrum| {
            AnyPopulation::from(spectrum).expected(rule.try_into()?, threshold)
        })
    }
}

/// As dxk_population_draw, for the spectrum effect.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_spectrum_draw(
    spectrum: *const Spectrum,
    generator: *mut dxk_generator,
    scores: *mut f32,
    truths: *mut dxk_truth,
    count: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { draw(spectrum, generator, scores, truths, count, |score| score as f32) }
}

/// As dxk_spectrum_draw, for doubles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_spectrum_draw_f64(
    spectrum: *const Spectrum,
    generator: *mut dxk_generator,
    scores: *mut f64,
    truths: *mut dxk_truth,
    count: usize,
) -> dxk_status {
    // SAFETY: the pointer contract.
    unsafe { draw(spectrum, generator, scores, truths, count, |score| score) }
}

/// As dxk_population_sweep, with each of `means` in turn as the mean of the true values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dxk_spectrum_sweep(
    spectrum: *const Spectrum,
    generator: *mut dxk_generator,
    rule: dxk_rule,
    threshold: f64,
    size: u64,
    means: *const f64,
    count: usize,
    studies: *mut Study,
    studies_len: usize,
) -> dxk_status {
    let arguments =
        (read(spectrum), modify(generator), read_slice(means, count), output_slice(studies, studies_len));
    // SAFETY: the pointer contract.
    unsafe {
        call(arguments, |(&spectrum, generator, means, studies)| {
            sweep(spectrum.into(), generator, rule, threshold, size, means, studies)
        })
    }
}

#[inline(never)]
fn sweep(
    source: AnyPopulation,
    generator: &mut dxk_generator,
    rule: dxk_rule,
    threshold: f64,
    size: u64,
    points: &[f64],
    studies: &mut [Study],
) -> Result<()> {
    let rule = rule.try_into()?;
    generator.with(&mut |generator| source.sweep(generator, rule, threshold, size, points, studies))
}

#[inline(always)]
unsafe fn draw<P: Input + Copy + Into<AnyPopulation>, S: Output>(
    source: *const P,
    generator: *mut dxk_generator,
    scores: *mut S,
    truths: *mut dxk_truth,
    count: usize,
    round: fn(f64) -> S,
) -> dxk_status {
    let outputs = (output_slice(scores, count), output_slice(truths.cast::<TruthCode>(), count));
    // SAFETY: the pointer contract.
    unsafe {
        call((read(source), modify(generator), outputs), |(&source, generator, (scores, truths))| {
            fill(source.into(), generator, scores, truths, round)
        })
    }
}

#[inline(never)]
fn fill<S>(
    source: AnyPopulation,
    generator: &mut dxk_generator,
    scores: &mut [S],
    truths: &mut [TruthCode],
    round: fn(f64) -> S,
) -> Result<()> {
    generator.with(&mut |generator| {
        let subjects = source.subjects(generator, scores.len() as u64)?;
        for (Subject { score, truth }, places) in subjects.zip(scores.iter_mut().zip(&mut *truths)) {
            (*places.0, *places.1) = (round(score), truth.into());
        }
        Ok(())
    })
}
