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
}

impl Costs {
    /// `feature` is the cost of one feature of a distance.
    #[inline(always)]
    pub(super) fn scalar(features: usize, feature: usize) -> Self {
        let visit = if cfg!(arm_dsp) { 16 } else { 32 };
        // A scan abandons a far row after about half of its features.
        let skipped = 12 + feature * features.min(8).max(features / 2);
        Self { skipped, visit, measure: 3 * visit, start: visit * (2 * features + 32) }
    }

    /// `skipped` is what the scan spends on each row, and `start` what the index's start costs beyond the scan's.
    #[allow(dead_code, reason = "microcontrollers have no vectors")]
    #[inline(always)]
    pub(super) fn host(features: usize, skipped: usize, start: usize) -> Self {
        Self { skipped, visit: 50, measure: 300 + 4 * features, start: start + 16 * features }
    }

    /// Whether an index pays, if a query visits and measures this many of `rows`.
    #[inline(always)]
    pub fn favour_index(&self, rows: usize, visited: u32, measured: u32) -> bool {
        let product = |count: u32, cost: usize| u64::from(count) * u64::from(cost as u32);
        let spent = product(visited, self.visit) + product(measured, self.measure) + self.start as u64;
        spent < product((rows as u32).saturating_sub(measured), self.skipped)
    }
}
