//! Climbs the likelihood, one pass for each point that it tries.
//!
//! A step is the gradient times the inverse of a metric. Newton's method takes each point's
//! information for the metric. Where that is not the curvature (Firth's penalty) or not worth its cost
//! (a profile), the BFGS formula corrects the last metric instead. A step that loses height is shortened.

use super::FitPenalty;
use super::columns::Columns;
use super::engine::{Block, Engine};
use super::state::{Climb, DEFAULT_ITERATION_LIMIT, Stage, Task};
use crate::stats::linear::{
    add_at, add_scaled, at, copy, dot, factorise, larger, multiply, rotate_in, row, scale, smaller, solve,
};
use crate::{Error, Result};

/// A Gram matrix loses as many digits as its pivots do. Past six, its inverse would miss 1e-8.
const LEAST_PIVOT: f64 = 1e-6;
/// With an L2 penalty the matrix only steers, and needs few digits.
const LEAST_STEERING_PIVOT: f64 = 1e-13;

/// A step of this relative size ends the fit.
const CONVERGED: f64 = 1e-12;
/// So does a Newton step that moves no logit by this much, which bounds the covariance's relative error.
const UNFELT: f64 = 1e-9;
/// Steps below this size that have stopped shrinking are rounding errors, and end it too.
const NOISY: f64 = 1e-4;

/// Past a logit of this size, a row's curvature is lost in rounding.
const WALL: f64 = 50.0;

/// A fit that is not known to have a maximum after this many steps is tested for separation.
const PATIENCE: u32 = 24;

impl Engine<'_> {
    #[inline(never)]
    pub(super) fn begin_climb(&mut self, refreshes: bool) {
        self.state.climb = Climb { height: f64::NEG_INFINITY, least_size: f64::INFINITY, ..Climb::default() };
        self.state.climb.refreshes.set(refreshes);
    }

    /// Forgets the last point, but not how many steps were taken.
    #[inline(never)]
    pub(super) fn resume_climb(&mut self) {
        let steps = self.state.climb.steps;
        self.begin_climb(true);
        self.state.climb.steps = steps;
    }

    #[inline(never)]
    pub(super) fn end_evaluation(&mut self) -> Result<Stage> {
        let penalty = if self.state.is_l2() { self.add_l2() } else { 0.0 };
        let sums_matrix = self.sums_matrix();
        let state = &mut *self.state;
        state.trial_log_likelihood = state.pass.log_likelihood;
        state.trial_height = state.pass.log_likelihood - penalty;
        if !state.is_firth() && !self.is_acceptable() {
            return self.retreat();
        }
        if sums_matrix && !self.factor_sums() {
            return if self.state.is_softmax.get() { Err(Error::NumericRange) } else { Ok(Stage::EVALUATE) };
        }
        if self.state.is_first_climb() && self.state.iterations == 0 && !self.state.is_l2() {
            self.check_rank()?;
        }
        if self.state.is_firth() {
            self.state.trial_height += self.half_log_determinant();
            return if self.is_high_enough() { Ok(Stage::LEVERAGE) } else { self.retreat() };
        }
        Ok(Stage::ADVANCE)
    }

    /// Decides on a point once Firth's gradient is complete.
    pub(super) fn judge(&mut self) -> Result<Stage> {
        if self.is_acceptable() { Ok(Stage::ADVANCE) } else { self.retreat() }
    }

    /// False if the pass must be made again, with care.
    #[inline(never)]
    pub(super) fn factor_sums(&mut self) -> bool {
        let least = if self.state.is_l2() { LEAST_STEERING_PIVOT } else { LEAST_PIVOT };
        let is_done = self.state.is_careful.get() || factorise(self.sums, self.state.order(), least);
        if !is_done {
            self.state.is_careful.set(true);
        }
        is_done
    }

    /// Whether the trial point lost no more height than rounding, or a profile's stride, explains.
    #[inline(never)]
    fn is_high_enough(&self) -> bool {
        let (state, climb) = (&*self.state, &self.state.climb);
        let rounding = 1e-6 * (state.unit() - state.trial_log_likelihood);
        let allowance = if climb.stride == 0.0 { 0.0 } else { 2.0 * climb.cost + 1.0 };
        state.trial_height.is_finite()
            && state.trial_height >= climb.height - smaller(rounding, 1e-6 * state.total_weight) - allowance
    }

    /// Where the height cannot tell, the slope does (Hager and Zhang's approximate Wolfe condition).
    #[inline(never)]
    fn is_acceptable(&self) -> bool {
        let climb = &self.state.climb;
        self.is_high_enough()
            && (self.state.trial_height > climb.height
                || climb.stride != 0.0
                || climb.size < NOISY
                || dot(self.gradient, self.step) >= -0.9 * dot(self.last_gradient, self.step))
    }

    #[inline(never)]
    fn retreat(&mut self) -> Result<Stage> {
        let climb = &mut self.state.climb;
        if climb.height == f64::NEG_INFINITY {
            return Err(Error::NumericRange);
        }
        let clear_share = self.state.pass.clear_share;
        let share = if clear_share > 0.0 { clear_share } else { smaller(0.3, 4.0 / climb.size) };
        scale(self.step, share);
        climb.is_shortened.set(true);
        (climb.size, climb.stride, climb.cost) =
            (share * climb.size, share * climb.stride, share * climb.cost);
        Ok(Stage::TRY)
    }

    #[inline(never)]
    pub(super) fn try_step(&mut self) -> Result<Stage> {
        let state = &mut *self.state;
        // A scout's failure is silent, so a low limit must not cause it.
        let limit = if state.climb.is_scout.get() { DEFAULT_ITERATION_LIMIT } else { state.iteration_limit };
        if state.climb.steps >= limit {
            return if state.is_bounded.get() { Err(Error::IterationLimit) } else { Ok(Stage::MAGNITUDES) };
        }
        state.climb.steps += 1;
        if state.is_first_climb() {
            state.iterations = state.climb.steps;
        }
        copy(self.point, self.base);
        add_scaled(self.point, 1.0, self.step);
        if state.task != Task::FIT {
            // Exactly, since a wild value would magnify what rounding leaves of a 0.
            let (columns, climb) = (Columns::new(self.recipes, self.centres), &state.climb);
            columns.hold(state.subject, climb.stride, self.step);
            columns.hold(state.subject, climb.held + climb.stride, self.point);
        }
        Ok(Stage::EVALUATE)
    }

    /// Accepts the trial point, and finds the step from it.
    #[inline(never)]
    pub(super) fn advance(&mut self) -> Result<Stage> {
        if self.state.climb.refreshes.get() {
            copy(self.metric, self.sums);
        } else {
            self.correct_metric();
        }
        copy(self.base, self.point);
        copy(self.last_gradient, self.gradient);
        copy(self.step, self.gradient);
        let state = &mut *self.state;
        state.climb.height = state.trial_height;
        state.climb.gain = solve(self.metric, self.step);
        match state.task {
            Task::FIT => self.steer_fit(),
            Task::SCORE_TEST => {
                state.answer[0] = state.climb.gain;
                Ok(Stage::IDLE)
            }
            _ => Ok(Stage::STEER),
        }
    }

    /// The BFGS update, with Powell's damping, which keeps the metric positive definite.
    fn correct_metric(&mut self) {
        let (fall, expected) = (&mut *self.last_gradient, &mut *self.spare);
        add_scaled(fall, -1.0, self.gradient);
        copy(expected, self.step);
        multiply(self.metric, expected);
        let (curvature, assumed) = (dot(fall, self.step), dot(expected, self.step));
        if assumed > 0.0 && self.state.climb.size > CONVERGED {
            if curvature < 0.1 * assumed {
                let share = 0.9 * assumed / (assumed - curvature);
                scale(fall, share);
                add_scaled(fall, 1.0 - share, expected);
            }
            rotate_in(self.metric, 1.0 / larger(curvature, 0.1 * assumed), fall);
            rotate_in(self.metric, -1.0 / assumed, expected);
        }
    }

    /// Stores the step's relative size, and returns a bound on how far it moves any row's logit.
    #[inline(never)]
    pub(super) fn measure_step(&mut self) -> f64 {
        let (mut size, mut bound) = (0.0, 0.0);
        for ((step, base), reach) in self.step.iter().zip(&*self.base).zip(self.reaches.iter().cycle()) {
            let change = step.abs() * reach;
            size = larger(size, change / (1.0 + base.abs() * reach));
            bound += change;
        }
        self.state.climb.size = size;
        bound
    }

    /// Notes whether the last step moved a row's logit by more than noise would. A wild row that is slowly
    /// leaving the boundary makes steps that look tiny by every other measure. One that is far from it
    /// is a wall, of which the derivatives give no warning.
    #[inline(never)]
    pub(super) fn look_for_movement(&mut self, count: usize) {
        let (width, is_logistic) = (self.state.width, !self.state.is_softmax.get());
        let (block, pass) = (Block::new(self.block, width, count), &mut self.state.pass);
        for class in 0..self.state.classes - 1 {
            let (step, base) = (row(self.step, width, class), row(self.base, width, class));
            for index in 0..count {
                let (values, sign) = (row(block.values, width, index), 2.0 * at(block.labels, index) - 1.0);
                let (margin, fall) = (sign * dot(values, base), -sign * dot(values, step));
                if fall.abs() > NOISY * (1.0 + margin.abs()) {
                    pass.has_moved.set(true);
                }
                if is_logistic && margin > 1.0 && fall > margin + WALL {
                    let share = (margin - smaller(0.5 * margin, larger(1e-6 * margin, WALL))) / fall;
                    if pass.clear_share == 0.0 || share < pass.clear_share {
                        pass.clear_share = share;
                    }
                }
            }
        }
    }

    /// The first step has the direction of Fisher's discriminant, but falls short by the factor 1 - R^2.
    /// The whole of it is the answer for normal classes, and near for most others.
    #[inline(never)]
    fn step_to_discriminant(&mut self) {
        let explained = self.state.climb.gain / self.state.total_weight;
        let extra = smaller(explained / (1.0 - explained), 3.0);
        // With the share p of positives, the logit at the mean gains (p - 1/2) / p (1 - p) times that.
        let odds = libm::exp(at(self.base, 0));
        let lift = 0.5 * (odds - 1.0 / odds) * extra;
        if extra > 0.0 && lift.abs() < 4.0 {
            scale(self.step, 1.0 + extra);
            add_at(self.step, 0, lift);
        }
    }

    fn steer_fit(&mut self) -> Result<Stage> {
        let bound = self.measure_step();
        let state = &mut *self.state;
        let unit = state.unit();
        let climb = &mut state.climb;
        if !state.is_bounded.get() {
            // Newton's step d gives the rows the multiples |r| (1 - (1 - |r|) s x'd), for residuals r
            // and signs s, under which they add up to 0. If no logit moves by 1, all of these are
            // positive, and no plane can separate the classes.
            if bound < 0.5 && !state.is_careful.get() {
                state.is_bounded.set(true);
            } else if climb.height > -0.5 * state.least_weight {
                // One row on the wrong side, or on the plane, would cost ln 2.
                return Err(Error::Separation);
            } else if climb.gain < 1e-6 * unit || climb.steps >= PATIENCE || !bound.is_finite() {
                return Ok(Stage::MAGNITUDES);
            }
        }
        if !bound.is_finite() {
            return Err(Error::NumericRange);
        }
        if self.state.is_spent_scout(self.state.climb.gain) {
            return Ok(Stage::SCOUT);
        }
        let state = &mut *self.state;
        let (is_firth, climb) = (state.is_firth(), &mut state.climb);
        climb.stalled = if climb.size < 0.7 * climb.least_size { 0 } else { climb.stalled.saturating_add(1) };
        climb.least_size = smaller(climb.least_size, climb.size);
        let most_stalled = if climb.refreshes.get() { 2 } else { 12 };
        let is_noise = climb.size < NOISY && climb.stalled >= most_stalled && !state.pass.has_moved.get();
        if is_noise || (climb.size <= CONVERGED && bound < 0.5) || (bound < UNFELT && !is_firth) {
            return Ok(Stage::FINISH);
        }
        if climb.gain < 0.1 && is_firth {
            state.climb.refreshes.set(false);
        } else if climb.steps == 0 && state.penalty == FitPenalty::None as u8 {
            self.step_to_discriminant();
        }
        Ok(Stage::TRY)
    }
}
