//! Known answers for cut-offs and 2x2 tables.

use super::expect;
use crate::confusion::Confusion;
use crate::kernel::tally::LANES;
use crate::{Cutoff, Result, Rule, Truth};
use core::hint::black_box;

/// Counts scores through a cut-off with a band, in a batch and singly, and checks the table.
///
/// # Errors
/// [`SelfTest`](crate::Error::SelfTest).
pub fn run() -> Result<()> {
    expect(answers() == Ok(true))
}

fn answers() -> Result<bool> {
    // Scores 0 to 69, which is more than one vector; every third subject has the condition.
    const SAMPLES: usize = 70;
    const { assert!(SAMPLES > LANES) };
    let scores: [f32; SAMPLES] = core::array::from_fn(|at| at as f32);
    let truths: [Truth; SAMPLES] = core::array::from_fn(|at| Truth::from(at % 3 == 0));
    let cutoff = Cutoff::with_band(Rule::AtLeast, black_box(31.0), 40.0)?;
    let mut table = Confusion::new(0);
    table.record_score_batch(&cutoff, black_box(&scores), black_box(&truths))?.complete()?;
    record(&mut table, &cutoff, black_box(40.0))?;
    let refusal = record(&mut table, &cutoff, black_box(f32::NAN));
    // TN 20, FN 11, FP 20, TP 11, and 6 and 3 equivocal.
    let is_counted = table.cells.iter().eq(&[0, 0, 20, 11, 20, 11, 6, 3]);
    Ok(refusal.is_err() && is_counted && table.ppv()? == 11.0 / 31.0)
}

#[inline(never)]
fn record(table: &mut Confusion, cutoff: &Cutoff, score: f32) -> Result<()> {
    table.record_score(cutoff, score, Truth::Positive)
}
