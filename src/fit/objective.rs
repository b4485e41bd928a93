//! The log likelihood, its penalties and their derivatives, summed block by block.

use super::columns::Columns;
use super::engine::{Block, Engine};
use super::scout::may_raise_hill;
use super::state::{Pass, Stage};
use crate::kernel::dispatch::vectorised;
use crate::kernel::gram::{self, RowBlock};
use crate::stats::linear::{
    add_scaled, at, copy, dot, inverse_form, larger, pivot, rotate_in, row, row_mut, scale, set, tail_mut,
};

impl Pass {
    /// Kahan's summation: a profile takes small differences of this sum.
    #[inline(never)]
    fn add(&mut self, log_likelihood: f64) {
        let part = log_likelihood + self.lost;
        let sum = self.log_likelihood + part;
        (self.lost, self.log_likelihood) = (part - (sum - self.log_likelihood), sum);
    }
}

/// Turns each logit into its row's residual, and each label into its miss: how far the logit is on the
/// wrong side. A share is the rarer class's probability, with the logit's sign.
#[inline(always)]
fn weigh(
    logits: &mut [f64],
    labels: &mut [f64],
    weights: &[f64],
    curvatures: &mut [f64],
    shares: &mut [f64],
) {
    let rows = logits.iter_mut().zip(labels).zip(weights).zip(curvatures).zip(shares);
    for ((((place, label), weight), curvature), share) in rows {
        let (logit, is_positive) = (*place, label.to_bits() != 0);
        let (rarer, is_wrong) = (gram::rarer_share(logit), logit.is_sign_negative() == is_positive);
        let (own, other) = if is_wrong { (rarer, 1.0 - rarer) } else { (1.0 - rarer, rarer) };
        let residual = weight * other;
        *place = if is_positive { residual } else { -residual };
        // A logit that is not finite must spoil the sum.
        *label = if is_wrong | !logit.is_finite() { logit.abs() } else { 0.0 };
        (*curvature, *share) = (residual * own, rarer.copysign(logit));
    }
}

impl Engine<'_> {
    /// Whether this pass sums a matrix, which costs far more than the rest.
    pub(super) fn sums_matrix(&self) -> bool {
        self.state.climb.refreshes.get() || self.state.is_firth() || self.state.stage == Stage::SANDWICH
    }

    /// Sums the log likelihood, and leaves each row's residual in `logits`, its curvature in `factors`
    /// and its share in `scratch`.
    #[inline(never)]
    pub(super) fn weigh_rows(&mut self, count: usize) {
        let width = self.state.width;
        let block = Block::new(self.block, width, count);
        let rows = RowBlock { values: block.values, width };
        let residuals = row_mut(block.logits, count, 0);
        gram::logits(residuals, rows, self.point);

        vectorised(
            #[inline(always)]
            || weigh(residuals, block.labels, block.weights, block.factors, block.scratch),
        );

        // A row's log likelihood is ln(likelier) less its miss. Rows of equal weight share one logarithm,
        // of the product `all`. `any` is 1 less that, without cancellation.
        let (mut loss, mut misses, mut all, mut any) = (0.0, 0.0, 1.0, 0.0);
        for (index, ((share, miss), weight)) in
            block.scratch.iter().zip(&*block.labels).zip(&*block.weights).enumerate()
        {
            (misses, any, all) = (misses + miss, any + all * share.abs(), all * (1.0 - share.abs()));
            if at(block.weights, index + 1).to_bits() != weight.to_bits() {
                loss += weight * (misses + libm::log1p(any / all));
                (misses, all, any) = (0.0, 1.0, 0.0);
            }
        }
        self.state.pass.add(-loss);
    }

    #[inline(never)]
    pub(super) fn sum_logistic(&mut self, count: usize) {
        let (width, stage, sums_matrix) = (self.state.width, self.state.stage, self.sums_matrix());
        let block = Block::new(self.block, width, count);
        let rows = RowBlock { values: block.values, width };
        let residuals = row_mut(block.logits, count, 0);
        for (index, (residual, curvature)) in residuals.iter_mut().zip(&mut *block.factors).enumerate() {
            if stage == Stage::SANDWICH {
                *curvature = *residual * *residual;
            } else if stage == Stage::LEVERAGE {
                // Firth (1993): each row adds its leverage times 1/2 - p.
                copy(self.spare, rows.row(index));
                let share = at(block.scratch, index);
                let variance = inverse_form(self.sums, self.spare);
                *residual = *curvature * variance * (share - 0.5_f64.copysign(share));
                if may_raise_hill(rows.row(index), self.point, variance) {
                    self.state.pass.is_doubtful.set(true);
                }
            }
        }
        gram::add_rows(self.gradient, rows, residuals);
        if !sums_matrix || stage == Stage::LEVERAGE {
            return;
        }
        if self.state.is_careful.get() {
            for (index, &curvature) in block.factors.iter().enumerate() {
                copy(self.spare, rows.row(index));
                rotate_in(self.sums, curvature, self.spare);
            }
        } else {
            gram::add_gram(self.sums, width, rows, block.factors, block.scratch);
        }
    }

    /// The last class's logit is 0, which leaves the information invertible.
    #[inline(never)]
    pub(super) fn sum_softmax(&mut self, count: usize) {
        let (width, classes, order) = (self.state.width, self.state.classes, self.state.order());
        let block = Block::new(self.block, width, count);
        let (rows, shares) = (RowBlock { values: block.values, width }, block.logits);
        for class in 0..classes {
            gram::logits(row_mut(shares, count, class), rows, row(self.point, width, class));
        }
        for (index, (&label, &weight)) in block.labels.iter().zip(&*block.weights).enumerate() {
            let places = || (0..classes).map(|class| class * count + index);
            let top = places().fold(0.0, |top, place| larger(at(shares, place), top));
            let own = at(shares, label as usize * count + index) - top;
            let mut total = 0.0;
            for place in places() {
                let odds = libm::exp(at(shares, place) - top);
                set(shares, place, odds);
                total += odds;
            }
            places().for_each(|place| set(shares, place, at(shares, place) / total));
            self.state.pass.add(weight * (own - libm::log(total)));
        }
        for first in 0..classes - 1 {
            // One turn for each class from `first` on, and the last for the gradient.
            for second in first..classes {
                for (index, factor) in block.factors.iter_mut().enumerate() {
                    let share = |class| at(shares, class * count + index);
                    // 1 - p, without cancellation.
                    let others = || (0..classes).filter(|&class| class != first).map(share).sum::<f64>();
                    let is_own = at(block.labels, index) as usize == first;
                    *factor = at(block.weights, index)
                        * match (second == classes - 1, second == first) {
                            (true, _) if is_own => others(),
                            (true, _) => -share(first),
                            (_, true) => share(first) * others(),
                            _ => -share(first) * share(second),
                        };
                }
                if second == classes - 1 {
                    gram::add_rows(row_mut(self.gradient, width, first), rows, block.factors);
                } else {
                    let corner = tail_mut(self.sums, (first * order + second) * width);
                    gram::add_gram(corner, order, rows, block.factors, block.scratch);
                }
            }
        }
    }

    /// Adds an L2 penalty to the gradient and the matrix, and returns its value.
    #[inline(never)]
    pub(super) fn add_l2(&mut self) -> f64 {
        let state = &*self.state;
        let (width, order) = (state.width, state.order());
        // Each pair of classes has a symmetric square, of which the upper half was summed.
        for (down, across) in (0..order).flat_map(|down| (down..order).map(move |across| (down, across))) {
            let gap =
                down.checked_rem(width).unwrap_or(0).saturating_sub(across.checked_rem(width).unwrap_or(0));
            set(self.sums, down * order + across, at(self.sums, (down - gap) * order + across + gap));
        }
        let (classes, mean) =
            if state.is_softmax.get() { (state.classes, 1.0 / state.classes as f64) } else { (1, 0.0) };
        let columns = Columns::new(self.recipes, self.centres);
        let mut penalty = 0.0;
        for term in 1..width {
            let strength = state.lambda * at(self.scales, term);
            for class in 0..classes {
                // A class's coefficient is measured from the mean of all classes'.
                for other in 0..state.classes - 1 {
                    let part = row_mut(self.spare, width, other);
                    columns.recipe_for_coefficient(term, part);
                    scale(part, if other == class { 1.0 - mean } else { -mean });
                }
                let coefficient = dot(self.spare, self.point);
                penalty += 0.5 * strength * coefficient * coefficient;
                add_scaled(self.gradient, -strength * coefficient, self.spare);
                if state.is_careful.get() {
                    rotate_in(self.sums, strength, self.spare);
                    continue;
                }
                for (index, &part) in self.spare.iter().enumerate().filter(|(_, part)| **part != 0.0) {
                    add_scaled(row_mut(self.sums, order, index), strength * part, self.spare);
                }
            }
        }
        penalty
    }

    /// Firth's penalty, in the user's units: centring does not change the determinant.
    pub(super) fn half_log_determinant(&self) -> f64 {
        let width = self.state.width;
        0.5 * (0..width).map(|index| libm::log(pivot(self.sums, width, index))).sum::<f64>()
    }
}
