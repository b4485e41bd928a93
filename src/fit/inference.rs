//! What needs the rows again after a fit: profile intervals, a coefficient's likelihood-ratio test,
//! and the score test.
//!
//! A profile holds one coefficient at a distance from its estimate and climbs in the others. For an
//! interval, Newton's method moves that distance until the height has fallen by z^2 / 2.

use super::columns::Columns;
use super::engine::Engine;
use super::state::{Stage, State, Task};
use super::{FitTest, Fitted};
use crate::stats::linear::{add_scaled, at, clear, copy, dot, larger, set, smaller, solve};
use crate::stats::{Estimate, Level, Method};
use crate::{Error, Result};

/// The climb in the other coefficients is over when it promises no more than this.
const SETTLED: f64 = 1e-10;
/// Newton's last move is taken unseen once it is this small, since its error is the square.
const CLOSE: f64 = 1e-5;
/// Steps that make do without the information matrix.
const CHEAP_STEPS: u32 = 12;

impl State {
    /// No earlier answer may outlast a request, even one that fails.
    #[inline(never)]
    pub(crate) fn forget_task(&mut self, workspace: &[f64]) -> Result<()> {
        self.fitted(workspace)?;
        (self.stage, self.task) = (Stage::IDLE, Task::NONE);
        Ok(())
    }

    /// Begins an interval, or without a level a test.
    #[inline(never)]
    pub(crate) fn begin_profile(
        &mut self,
        workspace: &mut [f64],
        index: usize,
        critical: Option<f64>,
    ) -> Result<()> {
        self.forget_task(workspace)?;
        if self.is_l2() || self.is_sampled() {
            return Err(Error::NoInference);
        }
        if index >= self.width {
            return Err(Error::InvalidArgument);
        }
        self.task = if critical.is_some() { Task::INTERVAL } else { Task::TERM_TEST };
        (self.subject, self.critical) = (index, -critical.unwrap_or(0.0));
        Engine::new(self, workspace).reach_next_pass(Stage::DEPART).map_err(|error| self.abandon(error))?;
        self.begin_pass(workspace, Stage::EVALUATE);
        Ok(())
    }

    pub(crate) fn begin_interval(&mut self, workspace: &mut [f64], index: usize, level: Level) -> Result<()> {
        self.begin_profile(workspace, index, Some(level.z()))
    }

    #[inline(never)]
    pub(crate) fn begin_score_test(&mut self, workspace: &mut [f64], smaller: &Fitted<'_>) -> Result<()> {
        self.forget_task(workspace)?;
        self.subject = self.fitted(workspace)?.extra_terms(smaller)?;
        self.task = Task::SCORE_TEST;
        let mut engine = Engine::new(self, workspace);
        engine.move_to(smaller);
        engine.begin_climb(true);
        self.begin_pass(workspace, Stage::EVALUATE);
        Ok(())
    }

    fn check_answered(&self, workspace: &[f64], tasks: [Task; 2]) -> Result<()> {
        self.check(workspace)?;
        if self.stage == Stage::IDLE && tasks.contains(&self.task) { Ok(()) } else { Err(Error::WrongState) }
    }

    #[inline(never)]
    pub(crate) fn interval_answer(&self, workspace: &[f64]) -> Result<Estimate> {
        self.check_answered(workspace, [Task::INTERVAL; 2])?;
        let estimate = at(self.results(workspace).coefficients, self.subject);
        let method = if self.is_firth() { Method::PenalisedProfile } else { Method::Profile };
        Ok(Estimate::between(estimate, estimate + self.answer[0], estimate + self.answer[1], method))
    }

    #[inline(never)]
    pub(crate) fn test_answer(&self, workspace: &[f64]) -> Result<FitTest> {
        self.check_answered(workspace, [Task::TERM_TEST, Task::SCORE_TEST])?;
        FitTest::new(self.answer[0], if self.task == Task::SCORE_TEST { self.subject } else { 1 })
    }
}

impl Engine<'_> {
    /// Sets the point to a nested model's fit.
    fn move_to(&mut self, smaller: &Fitted<'_>) {
        let (columns, theirs) = (Columns::new(self.recipes, self.centres), &smaller.results);
        let place = |column| smaller.place_among(column, self.prints).unwrap_or(0);
        // Going by the user's units would cost digits where there are offsets.
        let is_alike = (0..theirs.columns.len())
            .all(|column| theirs.columns.parents(column).len() == columns.parents(place(column)).len());
        clear(self.point);
        for (column, &value) in if is_alike { theirs.estimate } else { theirs.coefficients }
            .iter()
            .enumerate()
            .take(theirs.columns.len())
        {
            set(self.point, place(column), value);
        }
        if !is_alike {
            columns.convert(self.point, false);
        }
    }

    /// Readies a profile for its first stride.
    #[inline(never)]
    pub(super) fn return_to_summit(&mut self) {
        self.begin_climb(false);
        self.state.climb.height = self.state.summit;
        copy(self.metric, self.information);
        copy(self.base, self.estimate);
        clear(self.last_gradient);
        clear(self.step);
    }

    /// Keeps the step from moving the held coefficient, and adds a stride once the others are near their best.
    #[inline(never)]
    pub(super) fn steer_profile(&mut self) -> Result<Stage> {
        // The ridge is the way in which the others follow the held coefficient.
        let ridge = &mut *self.spare;
        Columns::new(self.recipes, self.centres).recipe_for_coefficient(self.state.subject, ridge);
        let variance = solve(self.metric, ridge);
        let slope = dot(ridge, self.last_gradient) / variance;
        add_scaled(self.step, -slope, ridge);

        let state = &mut *self.state;
        let (is_firth, climb) = (state.is_firth(), &mut state.climb);
        climb.distance += core::mem::take(&mut climb.stride);
        let gain = dot(self.step, self.last_gradient);
        let fall = state.summit - climb.height - 0.5 * gain;
        let (error, far) = (libm::sqrt(variance), climb.distance.abs());
        if !(gain + error).is_finite() {
            return Err(Error::NumericRange);
        }
        let rounding = 4.0 * f64::EPSILON * state.summit.abs();
        let is_settled = gain.abs() <= SETTLED * smaller(1.0, fall.abs()) + 1e-3 * rounding;

        let stride = if state.task == Task::TERM_TEST {
            let left = -at(self.coefficients, state.subject) - climb.distance;
            let has_arrived = left.abs() <= 4.0 * f64::EPSILON * far;
            if has_arrived && is_settled && climb.steps > 0 {
                state.answer[0] = 2.0 * fall;
                // Firth's likelihood may have a higher maximum than the fit's, and then there is no test.
                return if is_firth && fall < -1e-6 - rounding {
                    Err(Error::Undefined)
                } else {
                    Ok(Stage::IDLE)
                };
            }
            let longest = larger(3.0 * error, 3.0 * far);
            let may_move = !has_arrived && gain <= 0.1 * larger(1.0, fall);
            if may_move { larger(smaller(left, longest), -longest) } else { 0.0 }
        } else if far == 0.0 {
            state.critical * error
        } else {
            let (side, wanted) = (1.0_f64.copysign(state.critical), 0.5 * state.critical * state.critical);
            let (short, descent) = (wanted - fall, -side * slope);
            let outward = if descent > 0.0 { short / descent } else { far.copysign(short) };
            if is_settled && descent > 0.0 && short.abs() <= CLOSE * wanted + rounding {
                let limit = climb.distance + side * outward;
                if side > 0.0 {
                    state.answer[1] = limit;
                    return Ok(Stage::IDLE);
                }
                (state.answer[0], state.critical) = (limit, -state.critical);
                return Ok(Stage::DEPART);
            }
            let may_move = gain <= 0.2 * short.abs() || gain <= 1e-3 * wanted;
            if may_move { side * larger(smaller(outward, 2.0 * far), -0.7 * far) } else { 0.0 }
        };
        add_scaled(self.step, stride / variance, ridge);
        climb.stride = stride;
        climb.cost = (stride * slope).abs() + 0.5 * stride * stride / variance;
        climb.refreshes.set(!is_firth && climb.steps >= CHEAP_STEPS);
        self.measure_step();
        self.try_step()
    }
}
