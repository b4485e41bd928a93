//! Decides whether a plane separates the classes, when Newton's method has not shown that none does.
//!
//! Turn each row towards its class: a = x for a positive, and -x for a negative. By Stiemke's lemma no
//! plane separates the classes, even with rows on it, exactly if positive multiples of all a add up to
//! 0: if minus their sum lies in their cone. Otherwise, by Gordan's, the separation is complete unless
//! 0 is a mean of some a: unless (0, 1) lies in the cone of the (a, 1).

use super::engine::{Block, Engine};
use super::state::Stage;
use crate::stats::cone::{Cone, TIE, normalise};
use crate::stats::linear::{add_at, add_scaled, at, clear, copy, row_mut, scale, set};
use crate::{Error, Result};

/// The most passes for one question, beyond one for each column.
const MOST_PASSES: usize = 200;

impl Engine<'_> {
    #[inline(never)]
    fn cone(&mut self) -> Cone<'_> {
        let order = self.state.width + usize::from(self.state.stage == Stage::CONTACT);
        Cone::new(order, &mut self.state.subject, self.overlay)
    }

    pub(super) fn begin_separation_stage(&mut self) {
        let (stage, width) = (self.state.stage, self.state.width);
        self.state.climb.stalled = 0;
        if stage != Stage::OVERLAP {
            clear(self.overlay);
        }
        if stage == Stage::OVERLAP || stage == Stage::CONTACT {
            let mut cone = self.cone();
            set(cone.edge, width, 1.0);
            self.state.climb.distance = cone.start();
        }
    }

    /// Whether the target is in the cone, but for rounding.
    #[inline(never)]
    fn has_arrived(&self) -> bool {
        let rounding = if self.state.stage == Stage::OVERLAP { 1e-15 * self.state.rows as f64 } else { TIE };
        self.state.climb.distance <= rounding
    }

    /// A column's typical size comes from the mean of its exponents, which a wild value hardly moves.
    #[inline(never)]
    pub(super) fn sum_exponents(&mut self, count: usize) {
        let width = self.state.width;
        let values = Block::new(self.block, width, count).values;
        for (column, value) in (0..width).cycle().zip(row_mut(values, count * width, 0)) {
            if *value != 0.0 {
                add_at(self.overlay, column, f64::from((value.abs().to_bits() >> 52) as u32));
                add_at(self.overlay, width + column, 1.0);
            }
        }
    }

    #[inline(never)]
    pub(super) fn offer_rows(&mut self, count: usize) {
        let (stage, width, storage) = (self.state.stage, self.state.width, core::mem::take(&mut self.block));
        let block = Block::new(storage, width, count);
        for (index, &label) in block.labels.iter().enumerate() {
            let values = row_mut(block.values, width, index);
            values.iter_mut().zip(&*self.scales).for_each(|(value, scale)| *value *= scale);
            normalise(values);
            scale(values, 2.0 * label - 1.0);
            if stage == Stage::TARGET {
                add_scaled(self.cone().edge, -1.0, values);
            } else if !self.has_arrived() {
                let mut cone = self.cone();
                set(cone.edge, width, 1.0);
                copy(cone.edge, values);
                if let Some(distance) = cone.offer() {
                    self.state.climb.distance = distance;
                    self.state.pass.has_moved.set(true);
                }
            }
        }
        self.block = storage;
    }

    #[inline(never)]
    pub(super) fn end_separation_pass(&mut self) -> Result<Stage> {
        let has_arrived = self.has_arrived();
        let state = &mut *self.state;
        state.climb.stalled = state.climb.stalled.saturating_add(1);
        match state.stage {
            Stage::MAGNITUDES => {
                for column in 0..state.width {
                    let exponent = (at(self.overlay, column) / at(self.overlay, state.width + column)) as u32;
                    set(self.scales, column, 1.0 / f64::from_bits(u64::from(exponent.max(600)) << 52));
                }
                Ok(Stage::TARGET)
            }
            Stage::TARGET => Ok(Stage::OVERLAP),
            Stage::OVERLAP if has_arrived => {
                // The overlay has taken the climb's vectors, so it resumes from its last point.
                state.is_bounded.set(true);
                self.resume_climb();
                Ok(Stage::EVALUATE)
            }
            _ if has_arrived => Err(Error::QuasiSeparation),
            _ if state.climb.stalled as usize > MOST_PASSES + state.width => Err(Error::IterationLimit),
            stage if state.pass.has_moved.get() => Ok(stage),
            Stage::OVERLAP => Ok(Stage::CONTACT),
            _ => Err(Error::Separation),
        }
    }
}
