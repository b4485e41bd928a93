//! Known answers for the three models.

use super::expect;
use crate::Result;
use crate::logistic::classes::Link;
use crate::logistic::{LogisticI16, Softmax};
use core::hint::black_box;

/// Enough for every loop of each kernel.
const INPUTS: usize = 9;
/// A block of the widest vectors, and the rows that its loads reach into.
const ROWS: usize = if crate::kernel::score::HAS_VECTORS { 19 } else { 1 };

pub(crate) const WEIGHTS: &[f32; INPUTS] = &[1.0, -2.0, 3.0, -4.0, 5.0, -6.0, 7.0, -8.0, 9.0];
pub(crate) const WEIGHTS_I16: &[i16; INPUTS] = &[-32768, 32767, 3, -4, 5, -6, 7, -8, 256];
/// With the intercept, the weights times themselves make a logit of -1.
pub(crate) const INTERCEPT: f32 = -286.0;
/// The same in Q12, where the squares add up to 2147483848.
pub(crate) const INTERCEPT_Q12: i32 = -4096 - (2_147_483_848_u32 >> 8) as i32;

/// Whether this is 1 / (1 + e).
pub(crate) fn is_sigmoid_of_minus_one(probability: f32) -> bool {
    (probability - 0.268_941_43).abs() <= 2.5e-7
}

/// 32768 / (1 + e), rounded.
pub(crate) const SIGMOID_OF_MINUS_ONE_Q15: u16 = 8813;

/// Scores samples whose logits are whole numbers.
///
/// # Errors
/// [`Error::SelfTest`](crate::Error::SelfTest), or the error of a call that should have passed.
pub fn run() -> Result<()> {
    const PLAIN: &Softmax = &Softmax::new(&[INTERCEPT], WEIGHTS);
    // With these centres, a sample of zeros gives the same logit.
    const CENTRED: &Softmax = &Softmax { intercepts: &[284.0], centres: WEIGHTS, ..*PLAIN };
    // The logits are 1 and 2.
    const TWO_CLASSES: &Softmax = &Softmax::new(&[0.0, 4.0], &[1.0, -2.0]);
    const INTEGER: &LogisticI16 = &LogisticI16 {
        intercept: INTERCEPT_Q12,
        shift: 0,
        weights: WEIGHTS_I16,
        ranges: &[],
        interactions: &[],
        checksum: 0,
    };
    const SAMPLES: &[[f32; INPUTS]] = &[*WEIGHTS; ROWS];
    const CASES: &[(&Softmax, &[f32])] =
        &[(PLAIN, SAMPLES.as_flattened()), (CENTRED, &[0.0; ROWS * INPUTS]), (TWO_CLASSES, &[1.0; ROWS])];

    for (model, rows) in black_box(CASES) {
        let mut scores = [0.0; 2 * ROWS];
        _ = model.score_batch(rows, &mut scores, Link::Probability)?;
        expect(is_sigmoid_of_minus_one(scores[0]))?;
    }
    expect(INTEGER.probability(black_box(WEIGHTS_I16))?.0 == SIGMOID_OF_MINUS_ONE_Q15)
}
