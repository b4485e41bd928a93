//! Rough costs on this target, for choosing between a scan and an index. They never change an answer.

/// In instructions on a microcontroller, and in quarters of a cycle on a host.
#[derive(Debug)]
pub struct Costs {
    /// What a scan spends on a far row, which the index skips.
    pub(super) skipped: usize,
    /// Comparing one row's keys.
    pub(super) visit: usize,
    /// What the index spends on a row that it measures, beyond what a scan does.
    pub(super) measure: usize,
    /// Finding the query's keys, and its place among the rows'.
    pub(super) start: usize,
}

impl Costs {
    /// `feature` is the cost of one feature of a distance.
    #[inline(always)]
    pub(super) fn scalar(features: usize, feature: usize) -> Self {
        let visit = if cfg!(arm_dsp) { 12 } else { 28 };
        // A scan abandons a far row after about a third of its features.
        let skipped = 12 + feature * features.min(8).max(features / 3);
        Self { skipped, visit, measure: 3 * visit, start: visit * (2 * features + 16) }
    }

    /// Whether an index pays, if a query visits and measures this many of `rows`.
    #[inline(always)]
    pub fn favour_index(&self, rows: usize, visited: u32, measured: u32) -> bool {
        let product = |count: u32, cost: usize| u64::from(count) * u64::from(cost as u32);
        let spent = product(visited, self.visit) + product(measured, self.measure) + self.start as u64;
        spent < product((rows as u32).saturating_sub(measured), self.skipped)
    }
}
