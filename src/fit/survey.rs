//! The first pass: counts, ranges and hashes, and the checks that need no more than those.

use super::FitPenalty;
use super::engine::{Block, Engine};
use super::passes::mix;
use super::state::Stage;
use crate::kernel::gram::for_width;
use crate::stats::linear::{add_at, at, copy, diagonal, larger, pivot, row, set, smaller};
use crate::{Error, Result};

/// Columns and weights must lie between this and its inverse, so that no sum of squares leaves `f64`.
const LEAST_REACH: f64 = 1e-110;
const LEAST_WEIGHT: f64 = 1e-30;

/// A column is collinear if the columns before it leave less of it than this share, squared...
const COLLINEAR: f64 = 1e-10 * 1e-10;
/// ...or no more than the rounding of its values to 15 digits would.
const ROUNDED: f64 = 1e-14;

impl Engine<'_> {
    /// Until the pass ends, `base` and `reaches` hold the ranges, `step` the means, `scales` the sums
    /// of squares, and `coefficients` the classes' weights.
    #[inline(never)]
    pub(super) fn survey(&mut self, count: usize) {
        for_width(
            self.state.width,
            #[inline(always)]
            |width| self.survey_rows(count, width),
        );
    }

    #[inline(always)]
    fn survey_rows(&mut self, count: usize, width: usize) {
        let state = &mut *self.state;
        let block = Block::new(self.block, width, count);
        for (index, (&label, &weight)) in block.labels.iter().zip(&*block.weights).enumerate() {
            let values = row(block.values, width, index);
            if state.rows == 0 {
                copy(self.base, values);
                copy(self.reaches, values);
                state.least_weight = weight;
            }
            state.rows = state.rows.saturating_add(1);
            state.total_weight += weight;
            state.least_weight = smaller(state.least_weight, weight);
            state.outcomes_hash = mix(mix(state.outcomes_hash, label.to_bits()), weight.to_bits());
            add_at(self.coefficients, label as usize, weight);
            let tallies = self.base.iter_mut().zip(&mut *self.reaches).zip(&mut *self.prints);
            for (((low, high), print), &value) in tallies.zip(values) {
                (*low, *high) = (smaller(*low, value), larger(*high, value));
                // The shift keeps the bits from being a NaN's, and the sum joins the two zeros.
                *print = f64::from_bits(mix(print.to_bits(), (value + 0.0).to_bits().rotate_left(32)) >> 2);
            }
            if state.penalty == FitPenalty::L2 as u8 {
                // Welford's update, with West's weights.
                let share = weight / state.total_weight;
                for ((mean, squares), &value) in self.step.iter_mut().zip(&mut *self.scales).zip(values) {
                    let deviation = value - *mean;
                    *mean += share * deviation;
                    *squares += weight * (1.0 - share) * deviation * deviation;
                }
            }
        }
    }

    #[inline(never)]
    pub(super) fn end_survey(&mut self) -> Result<Stage> {
        self.start_from_class_weights()?;
        let state = &*self.state;
        let fewest = if state.is_l2() { 0 } else { state.width + usize::from(!state.is_firth()) };
        if state.rows < fewest as u64 {
            return Err(Error::TooFewRows);
        }
        if state.least_weight < LEAST_WEIGHT || state.unit() > 1.0 / LEAST_WEIGHT {
            return Err(Error::NumericRange);
        }
        for column in 1..state.width {
            let (low, high) = (at(self.base, column), at(self.reaches, column));
            let centre = larger(low, smaller(high, 0.0));
            if self.columns().parents(column).is_empty() {
                set(self.centres, column, centre);
            }
            set(self.reaches, column, larger(high - centre, centre - low));
            // A constant term keeps the scale 1, as in scikit-learn, and so gets the coefficient 0.
            let variance = at(self.scales, column) / state.total_weight;
            set(self.scales, column, if variance > 0.0 { variance } else { 1.0 });
        }
        self.reach_products();
        let is_usable = |reach: &f64| *reach == 0.0 || (LEAST_REACH..=1.0 / LEAST_REACH).contains(reach);
        if !self.reaches.iter().all(is_usable) {
            return Err(Error::NumericRange);
        }
        self.begin_climb(true);
        Ok(Stage::EVALUATE)
    }

    /// Bounds each centred product by its inputs' reaches.
    #[inline(never)]
    pub(super) fn reach_products(&mut self) {
        for column in 1..self.state.width {
            if let parents @ [_, ..] = self.columns().parents(column) {
                let reach = parents.iter().map(|&parent| at(self.reaches, parent.into())).product();
                set(self.reaches, column, reach);
            }
        }
    }

    /// Starts from the model with intercepts alone.
    fn start_from_class_weights(&mut self) -> Result<()> {
        let state = &mut *self.state;
        let weights = row(self.coefficients, state.classes, 0);
        match weights.iter().filter(|&&weight| weight > 0.0).count() {
            0 => return Err(Error::Empty),
            1 => return Err(Error::SingleClass),
            present if present < state.classes => return Err(Error::TooFewRows),
            _ => {}
        }
        let last = at(weights, state.classes - 1);
        for (class, &weight) in weights.iter().enumerate() {
            state.null_log_likelihood += weight * libm::log(weight / state.total_weight);
            // A softmax model measures each class against the last, and a logistic one the reverse.
            let log_odds = libm::log(weight / last);
            set(self.point, class * state.width, if state.is_softmax.get() { log_odds } else { -log_odds });
        }
        Ok(())
    }

    /// Looks at the first information matrix, in which rows count by their weights alone.
    #[inline(never)]
    pub(super) fn check_rank(&mut self) -> Result<()> {
        let (width, total) = (self.state.width, pivot(self.sums, self.state.width, 0));
        for column in 1..width {
            let rounding = ROUNDED * at(self.centres, column);
            let least = larger(COLLINEAR * diagonal(self.sums, width, column), total * rounding * rounding);
            if pivot(self.sums, width, column) <= least {
                self.state.subject = column;
                return Err(Error::Collinear);
            }
        }
        Ok(())
    }
}
