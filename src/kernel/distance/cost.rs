//! Rough costs on this target, for choosing between a scan and an index. They never change an answer.

/// In instructions on a microcontroller, and in tenths of a nanosecond on a host.
#[derive(Debug)]
pub struct Costs {
    /// What a scan spends on a far row, which the index skips.
    skipped: usize,
    /// Comparing one row's keys.
    visit: usize,
    /// What the index spends on a row that it measures, beyond what a scan does.
    measure: usize,
    /// Finding the query's keys, and its place among the rows'.
    start: usize,
    /// What a scan loses on each row that is for a while among its nearest. An index meets fewer.
    passing: usize,
}

impl Costs {
    /// `feature` is the cost of one feature of a distance.
    #[inline(always)]
    pub(super) fn scalar(features: usize, feature: usize) -> Self {
        let visit = if cfg!(arm_dsp) { 16 } else { 32 };
        // A scan abandons a far row after about half of its features.
        let skipped = 12 + feature * features.min(8).max(features / 2);
        Self { skipped, visit, measure: 3 * visit, start: visit * (2 * features + 32), passing: 0 }
    }

    /// Fitted to times over many shapes and kinds of rows, on one processor with AVX-512.
    #[allow(dead_code, reason = "microcontrollers have no vectors")]
    #[inline(always)]
    pub(super) fn host(features: usize, skipped: usize, passing: usize) -> Self {
        Self { skipped, visit: 20, measure: 150 + 5 * features, start: 700 + 50 * features, passing }
    }

    /// Whether an index pays, if a query visits and measures this many of `rows`.
    #[inline(always)]
    pub fn favour_index(&self, [rows, k]: [usize; 2], visited: u32, measured: u32) -> bool {
        let product = |count: u32, cost: usize| u64::from(count) * u64::from(cost as u32);
        let spent = product(visited, self.visit) + product(measured, self.measure) + self.start as u64;
        let saved = product((rows as u32).saturating_sub(measured), self.skipped);
        spent < saved + product(passing_rows(rows, k) as u32, self.passing)
    }
}

/// Roughly how many of `rows` in random order are among the `k` nearest when their turn comes.
#[inline(always)]
pub(crate) fn passing_rows(rows: usize, k: usize) -> usize {
    k.saturating_mul(((rows | 1).ilog2()).saturating_sub((k | 1).ilog2()) as usize)
}
