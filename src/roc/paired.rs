//! DeLong's test between two scores of the same subjects.

use super::curve::Curve;
use super::delong::AucComparison;
use super::exact::{Column, Sorted};
use super::figures::Bounded;
use crate::kernel::codes;
use crate::stats::{Level, two_sided_p};
use crate::{Batch, Direction, Error, Result, Score, Truth};

/// DeLong's paired test. Each of `first` and `second` holds a score for every subject, and says which
/// end of its scale is positive. `scratch` needs two elements for each subject. A subject with a score
/// that is not finite is refused, and left out of both curves.
///
/// # Errors
/// [`Error::Length`]; [`Error::BufferTooShort`]; [`Error::Empty`]; [`Error::Undefined`] with fewer than
/// two subjects in a class, or if the difference has no variance, as when both scores rank alike.
pub fn compare_paired<S: Score>(
    first: (&[S], Direction),
    second: (&[S], Direction),
    truths: &[Truth],
    level: Level,
    scratch: &mut [u64],
) -> Result<(AucComparison, Batch)> {
    let columns = [first, second].map(|(scores, direction)| Column(S::any(scores), direction));
    compare_columns(&columns, codes(truths), level, scratch)
}

/// The work of [`compare_paired`], for unchecked truths.
pub(crate) fn compare_columns(
    [first, second]: &[Column<'_>; 2],
    truths: &[u8],
    level: Level,
    scratch: &mut [u64],
) -> Result<(AucComparison, Batch)> {
    let (first_scratch, second_scratch) = scratch.split_at_mut(scratch.len() / 2);
    let (first_curve, batch) = Sorted::new(first, Some(second), truths, first_scratch)?;
    let (second_curve, _) = Sorted::new(second, Some(first), truths, second_scratch)?;
    let mut pairing = Pairing { curves: [first_curve, second_curve], classes: Default::default() };
    for (subject, &truth) in truths.iter().enumerate() {
        if let (Some(first_key), Some(second_key)) = (first.key(subject), second.key(subject)) {
            pairing.add([first_key, second_key], truth);
        }
    }
    Ok((pairing.test(level)?, batch))
}

/// A running mean and sum of squared deviations, by Welford's method. Equal values give exactly 0.
#[derive(Default)]
struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

struct Pairing<'a> {
    curves: [Sorted<'a>; 2],
    /// By truth: how a subject's rank among the other class differs between the scores, in half ranks.
    classes: [Moments; 2],
}

impl Pairing<'_> {
    #[inline(never)]
    fn add(&mut self, keys: [u64; 2], truth: u8) {
        let Some(moments) = self.classes.get_mut(usize::from(truth)) else { return };
        let others = |curve: usize| {
            if truth == 1 { self.curves[curve].negatives } else { self.curves[curve].positives }
        };
        let change = half_ranks(others(0), keys[0]) - half_ranks(others(1), keys[1]);
        let deviation = change - moments.mean;
        moments.count += 1.0;
        moments.mean += deviation / moments.count;
        moments.squares += deviation * (change - moments.mean);
    }

    #[inline(never)]
    fn test(&self, level: Level) -> Result<AucComparison> {
        // The keys already hold each score's direction.
        let auc = |curve: usize| Curve::of_sorted(self.curves[curve], Direction::LowerIsPositive).auc();
        let difference = auc(0)?.value - auc(1)?.value;
        let mut variance = 0.0;
        let [negatives, positives] = &self.classes;
        for (class, other) in [(negatives, positives), (positives, negatives)] {
            variance += class.squares / (class.count * (class.count - 1.0) * 4.0 * other.count * other.count);
        }
        // A class of one gives 0/0.
        if variance.is_nan() || variance == 0.0 {
            return Err(Error::Undefined);
        }
        let test = AucComparison::new(&Bounded::exactly(difference), variance, level.z());
        Ok(AucComparison { p_value: two_sided_p(test.statistic)?, ..test })
    }
}

/// Twice the number of `sorted` keys that are below `key`, plus the number that equal it.
#[cfg_attr(target_os = "none", inline(never))]
fn half_ranks(sorted: &[u64], key: u64) -> f64 {
    let below = sorted.partition_point(|&other| other < key);
    let is_tied = sorted.get(below) == Some(&key);
    (below + if is_tied { sorted.partition_point(|&other| other <= key) } else { below }) as f64
}
