//! The rarer class's probability at a logit, without a branch or a table, so that a loop of them vectorises.

/// Adding this rounds to a whole number, which is then in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// ln 2, in two parts. The first is short enough for its multiples to be exact.
const LN_2_HIGH: f64 = f64::from_bits(core::f64::consts::LN_2.to_bits() & !0xF_FFFF);
const LN_2_LOW: f64 = 7.440_617_110_012_397e-11;
/// Past this, the rarer probability would not be a normal number, and is 0.
const FARTHEST: f64 = 707.0;

/// 1 / (1 + exp(|logit|)), to a few units in its last place.
///
/// With |logit| = k ln 2 + r, the (6, 6) Padé approximant gives exp(-r) as (even - odd) / (even + odd),
/// to 2e-19. One division then serves that and the logistic function.
#[inline(always)]
pub(crate) fn rarer_share(logit: f64) -> f64 {
    let is_near = logit.abs().to_bits() < FARTHEST.to_bits();
    let size = if is_near { logit.abs() } else { 0.0 };
    let rounded = size * core::f64::consts::LOG2_E + ROUNDER;
    let halvings = rounded - ROUNDER;
    let rest = (size - halvings * LN_2_HIGH) - halvings * LN_2_LOW;
    let square = rest * rest;
    let even = ((square + 840.0) * square + 75_600.0) * square + 665_280.0;
    let odd = ((42.0 * square + 10_080.0) * square + 332_640.0) * rest;
    let halved = f64::from_bits((even - odd).to_bits().wrapping_sub(rounded.to_bits() << 52));
    if is_near { halved / (halved + (even + odd)) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    #[test]
    fn shares_agree_with_the_standard_library() {
        for logit in (-70_600..70_600).map(|step| f64::from(step) * 0.010_001) {
            let wanted = 1.0 / (1.0 + logit.abs().exp());
            assert!((super::rarer_share(logit) / wanted - 1.0).abs() < 4.0 * f64::EPSILON, "{logit}");
        }
        assert_eq!([0.0, -800.0, f64::INFINITY].map(super::rarer_share), [0.5, 0.0, 0.0]);
    }
}
