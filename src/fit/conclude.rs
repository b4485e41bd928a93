//! Keeps the results of a climb that has reached its maximum.

use super::columns::Columns;
use super::engine::Engine;
use super::state::Stage;
use crate::stats::linear::{
    add_scaled, clear, copy, pivot, row, row_mut, scale, set, solve, tail_mut, upper,
};
use crate::{Error, Result};

impl Engine<'_> {
    /// Keeps the results. The matrix is from the last point, which the last step barely moves.
    #[inline(never)]
    pub(super) fn finish(&mut self) -> Result<Stage> {
        let state = &mut *self.state;
        (state.log_likelihood, state.summit) = (state.trial_log_likelihood, state.trial_height);
        state.is_doubtful.set(state.pass.is_doubtful.get() || state.scouts > 0);
        copy(self.information, self.sums);
        add_scaled(self.point, 1.0, self.step);
        copy(self.estimate, self.point);

        let width = state.width;
        clear(self.coefficients);
        copy(self.coefficients, self.estimate);
        for class in 0..state.classes - 1 {
            Columns::new(self.recipes, self.centres).convert(row_mut(self.coefficients, width, class), true);
        }
        if state.is_softmax.get() {
            // Only differences between classes count, so each coefficient is made to sum to 0.
            clear(self.spare);
            for class in 0..state.classes {
                add_scaled(self.spare, 1.0 / state.classes as f64, row(self.coefficients, width, class));
            }
            for class in 0..state.classes {
                add_scaled(row_mut(self.coefficients, width, class), -1.0, self.spare);
            }
        }
        if !self.coefficients.iter().all(|coefficient| coefficient.is_finite()) {
            return Err(Error::NumericRange);
        }
        Ok(if state.is_sampled() && !state.is_l2() { Stage::SANDWICH } else { self.keep_covariance() })
    }

    pub(super) fn end_sandwich(&mut self) -> Stage {
        if self.factor_sums() { self.keep_covariance() } else { Stage::SANDWICH }
    }

    /// The covariance is `inverse(information) sums inverse(information)`. But for sampling weights,
    /// the two matrices are the same.
    #[inline(never)]
    fn keep_covariance(&mut self) -> Stage {
        let width = if self.state.is_l2() { 0 } else { self.state.width };
        for index in 0..width {
            let root = row_mut(self.root, width, index);
            clear(root);
            set(root, index, 1.0);
            copy(tail_mut(root, index + 1), upper(self.sums, width, index));
            solve(self.information, root);
            scale(root, libm::sqrt(pivot(self.sums, width, index)));
        }
        Stage::SCOUT
    }
}
