//! Moves a column's centre to the rows that carry the information.
//!
//! A wild value, such as a 0 among time stamps, hides the others' offset from the first pass. The offset
//! shows once the fit has left that row behind, and would cost as many digits as it has.

use super::columns::Columns;
use super::engine::Engine;
use crate::stats::linear::{add_at, add_scaled, at, clear, copy, diagonal, pivot, set};

/// A column is moved once its mean holds this share of its squares: at 100 standard deviations.
const OFFSET_SHARE: f64 = 0.9999;

impl Engine<'_> {
    /// If a centre moved, the climb is to start again from the same model.
    #[inline(never)]
    pub(super) fn recentre(&mut self) -> bool {
        let (width, mut has_moved) = (self.state.width, false);
        if self.state.is_softmax.get() || !self.sums_matrix() {
            return false;
        }
        clear(self.spare);
        for column in 1..width {
            let (mean, centre) = (at(self.sums, column), at(self.centres, column));
            let shift = (centre + mean) - centre;
            let is_offset =
                pivot(self.sums, width, 0) * mean * mean > OFFSET_SHARE * diagonal(self.sums, width, column);
            if is_offset && shift != 0.0 && self.columns().parents(column).is_empty() {
                set(self.spare, column, shift);
                add_at(self.reaches, column, shift.abs());
                has_moved = true;
            }
        }
        if has_moved {
            add_scaled(self.centres, 1.0, self.spare);
            self.reach_products();
            copy(self.base, self.point);
            Columns::new(self.recipes, self.spare).convert(self.base, false);
            clear(self.step);
            self.resume_climb();
        }
        has_moved
    }
}
