//! Looks for other maxima of Firth's likelihood.
//!
//! The determinant in the penalty is a sum over sets of rows, and each set can raise a hill of its own.
//! So once a climb has ended, scouts climb from scattered starts: freely for a fit, with the coefficient
//! at 0 for a test, and with it at or past the limit for an interval. One that passes the height to beat
//! carries on as the climb itself.

use super::columns::Columns;
use super::engine::Engine;
use super::passes::mix;
use super::state::{Stage, State, Task};
use crate::Result;
use crate::stats::linear::{add_scaled, at, clear, copy, dot, row};

/// Whether a row could raise another hill, given its logit and the variance v of that.
///
/// Where rows have the curvatures w, the likelihood's is at least the sum of w (1 - v / 2) x x', so it
/// is concave while each v is under 2. Bringing a row to the boundary costs about logit^2 / 2 v, and
/// adds under ln(v) / 2 to the penalty. Both tests leave room to spare.
#[inline(never)]
pub(super) fn may_raise_hill(values: &[f64], point: &[f64], variance: f64) -> bool {
    variance > 1.5 && {
        let logit = dot(values, point);
        logit * logit < variance * (16.0 + libm::log(variance))
    }
}

/// Scouts for each coefficient, and in all.
const SCOUTS_EACH: usize = 20;
const MOST_SCOUTS: usize = 120;

/// A number in [0, 1), the same on every target and in every run.
#[inline(never)]
fn next_uniform(hash: &mut u64) -> f64 {
    *hash = mix(mix(*hash, 0), 0);
    f64::from((*hash >> 32) as u32) / 4_294_967_296.0
}

impl State {
    /// Heights that differ by less are those of one maximum.
    #[inline(never)]
    pub(super) fn tie(&self) -> f64 {
        1e-7 - 1e-13 * self.summit
    }

    /// Whether the climb is a scout's that has ended too low. One that is high enough is a scout no more.
    #[inline(never)]
    pub(super) fn is_spent_scout(&mut self, gain: f64) -> bool {
        let fall = if self.task == Task::TERM_TEST { 0.5 * self.answer[0] } else { self.wanted_fall() };
        let lacking = self.summit - fall + self.tie() - self.climb.height;
        if lacking < 0.0 {
            self.climb.is_scout.set(false);
        }
        self.climb.is_scout.get() && gain < 0.01 * lacking + 1e-6
    }
}

impl Engine<'_> {
    /// Starts the next scout. Once none is left, or if none is needed, the answer in hand stands.
    #[inline(never)]
    pub(super) fn send_scout(&mut self) -> Result<Stage> {
        let state = &mut *self.state;
        let is_doubtful = state.is_doubtful.get() || state.pass.is_doubtful.get() || state.scouts > 0;
        if !is_doubtful || usize::from(state.scouts) >= MOST_SCOUTS.min(SCOUTS_EACH * state.width) {
            state.is_fitted.set(true);
            let has_other_limit = state.task == Task::INTERVAL && state.critical < 0.0;
            state.critical = -state.critical;
            return Ok(if has_other_limit { Stage::DEPART } else { Stage::IDLE });
        }
        state.scouts += 1;
        state.is_careful.set(false);
        let (scout, width) = (state.scouts, state.width);
        let mut hash = u64::from(scout);
        let mut uniform = || next_uniform(&mut hash);
        let (subject, estimate) = (state.subject, at(self.coefficients, state.subject));
        let (task, mut held, mut spread) = (state.task, 0.0, 2.0 + 8.0 * uniform());
        if task == Task::INTERVAL {
            let (limit, past) = (*state.answer_in_hand(), uniform());
            held = limit + 3.0 * past * past * (limit - estimate);
        }
        self.begin_climb(true);
        let climb = &mut self.state.climb;
        climb.held = held;
        climb.is_scout.set(true);
        climb.is_far.set(task != Task::FIT);
        copy(self.metric, self.information);
        let variance = self.find_ridge();
        if task == Task::INTERVAL {
            // The further out the limit, the less the standard errors say of the others' range.
            spread += 2.0 * uniform() * (held - estimate).abs() / libm::sqrt(variance);
        }

        // The estimate, shrunk or stretched, and moved by some standard errors.
        let stretch = uniform();
        clear(self.step);
        clear(self.base);
        add_scaled(self.base, 4.0 * stretch * stretch, self.estimate);
        for index in 0..width {
            add_scaled(self.base, spread * (uniform() - 0.5), row(self.root, width, index));
        }
        if task != Task::FIT && scout & 1 == 0 {
            let stride = held - self.columns().user_coefficient(subject, self.base);
            add_scaled(self.base, stride / variance, self.spare);
        }
        if task != Task::FIT {
            Columns::new(self.recipes, self.centres).hold(subject, held, self.base);
        }
        Ok(Stage::TRY)
    }
}
