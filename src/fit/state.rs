//! What a fit remembers between calls, beside its workspace.

use super::columns::{self, RECIPE_WORDS};
use super::{Design, FitPenalty, FitWeights, softmax_workspace_len};
use crate::stats::linear::{clear, copy, take};
use crate::{Error, Result};

pub(super) const DEFAULT_ITERATION_LIMIT: u32 = 200;

/// A `bool` of which every bit pattern is a value, since C holds the state.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Flag(u8);

impl Flag {
    pub fn get(self) -> bool {
        self.0 != 0
    }

    pub fn set(&mut self, value: bool) {
        self.0 = value.into();
    }
}

/// What the current pass over the rows is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Stage(u8);

impl Stage {
    /// No pass is wanted.
    pub const IDLE: Self = Self(0);
    /// Checks the rows, and finds each term's range.
    pub const SURVEY: Self = Self(1);
    /// Sums the log likelihood and its derivatives at the current point.
    pub const EVALUATE: Self = Self(2);
    /// Sums the gradient of Firth's penalty.
    pub const LEVERAGE: Self = Self(3);
    /// Sums the squared scores, for sandwich errors.
    pub const SANDWICH: Self = Self(4);
    /// Not passes, but steps between two, which take their turns in one loop to keep the stack shallow:
    /// accept a point, steer a profile from it, start for a profile's other limit, keep a fit's results,
    /// look for another maximum, try a step.
    pub const ADVANCE: Self = Self(5);
    pub const STEER: Self = Self(6);
    pub const DEPART: Self = Self(7);
    pub const FINISH: Self = Self(8);
    pub const SCOUT: Self = Self(9);
    pub const TRY: Self = Self(10);
    /// Finds each column's typical size, for the test of separation.
    pub const MAGNITUDES: Self = Self(11);
    /// Sums the rows, each turned towards its class.
    pub const TARGET: Self = Self(12);
    /// Asks whether the classes overlap.
    pub const OVERLAP: Self = Self(13);
    /// Asks whether classes that do not overlap touch.
    pub const CONTACT: Self = Self(14);

    pub fn tests_separation(self) -> bool {
        self.0 >= Self::MAGNITUDES.0
    }
}

/// What the passes are working towards, or last answered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Task(u8);

impl Task {
    pub const NONE: Self = Self(0);
    pub const FIT: Self = Self(1);
    pub const INTERVAL: Self = Self(2);
    pub const TERM_TEST: Self = Self(3);
    pub const SCORE_TEST: Self = Self(4);
}

/// One pass's tally.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Pass {
    /// Rows offered, those of weight 0 too.
    pub seen: u64,
    pub hash: u64,
    pub log_likelihood: f64,
    /// What rounding has left out of the log likelihood so far.
    pub lost: f64,
    /// The share of the step that stops short of the first row to fall far on its wrong side, or 0.
    pub clear_share: f64,
    /// Rows that wait in the block.
    pub waiting: usize,
    /// Whether a row changed the separation test's plane, or felt a step that seemed to be noise.
    pub has_moved: Flag,
    /// Whether a row's logit is so uncertain that Firth's likelihood may not be concave.
    pub is_doubtful: Flag,
}

/// One climb to a maximum, free or with one coefficient held.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub(super) struct Climb {
    /// The penalised log likelihood at the last accepted point.
    pub height: f64,
    /// The step's product with the gradient there: twice the rise that it promises.
    pub gain: f64,
    /// The step's largest change in a coefficient, relative to the coefficient's size.
    pub size: f64,
    pub least_size: f64,
    /// How far the separation test is from its target.
    pub distance: f64,
    /// The held coefficient at the last accepted point, and the step's change in it.
    pub held: f64,
    pub stride: f64,
    /// The fall in height that the stride is expected to cost.
    pub cost: f64,
    pub steps: u32,
    /// Accepted steps since `least_size` last fell.
    pub stalled: u32,
    /// Whether the next point's own information replaces the metric.
    pub refreshes: Flag,
    /// A profile has moved some logit so far that the information at the summit says little.
    pub is_far: Flag,
    /// The step is only a part of Newton's.
    pub is_shortened: Flag,
    /// The climb only looks for a higher maximum than the known one, and has not yet passed that.
    pub is_scout: Flag,
}

/// Everything about a fit that is not in its workspace. Every bit pattern is a value.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
// The small fields stay first, where short instructions reach them.
#[repr(C)]
pub(crate) struct State {
    pub(super) stage: Stage,
    pub(super) task: Task,
    pub(super) weights: u8,
    pub(super) penalty: u8,
    pub(super) is_softmax: Flag,
    pub(super) is_fitted: Flag,
    /// The information is too near singular to be summed as a Gram matrix, and is rotated in row by row.
    pub(super) is_careful: Flag,
    /// A finite maximum is known to exist.
    pub(super) is_bounded: Flag,
    /// How many scouts have set out for the maximum or limit in hand.
    pub(super) scouts: u8,
    /// Firth's likelihood may have several maxima.
    pub(super) is_doubtful: Flag,
    /// The number of the error that ended the fit, or 0.
    pub(super) failure: i32,
    pub(super) inputs: usize,
    /// Columns: the terms and the intercept.
    pub(super) width: usize,
    pub(super) classes: usize,
    pub(super) leading: usize,
    pub(super) iteration_limit: u32,
    pub(super) iterations: u32,
    pub(super) passes: u32,
    /// The collinear column; the separation test's edges in use; a task's coefficient, or its degrees of freedom.
    pub(super) subject: usize,
    pub(super) pass: Pass,
    pub(super) climb: Climb,
    pub(super) lambda: f64,
    /// Rows of weight above 0.
    pub(super) rows: u64,
    pub(super) total_weight: f64,
    pub(super) least_weight: f64,
    /// Hashes of the first pass: of everything, and of the classes and weights alone.
    pub(super) rows_hash: u64,
    pub(super) outcomes_hash: u64,
    /// At the point under evaluation.
    pub(super) trial_log_likelihood: f64,
    pub(super) trial_height: f64,
    /// At the maximum.
    pub(super) log_likelihood: f64,
    pub(super) summit: f64,
    pub(super) null_log_likelihood: f64,
    /// An interval's critical value, signed by the side in hand.
    pub(super) critical: f64,
    /// A task's lower and upper limits, or its statistic.
    pub(super) answer: [f64; 2],
}

impl State {
    /// Checks the design, and lays it out in the workspace. Returns what [`State::new`] needs.
    #[inline(never)]
    pub(crate) fn prepare(design: &Design<'_>, workspace: &mut [f64]) -> Result<usize> {
        design.check()?;
        if columns::has_repeat(design.terms.unwrap_or_default()) {
            return Err(Error::InvalidArgument);
        }
        let mut workspace = workspace.get_mut(..design.workspace_len()).ok_or(Error::BufferTooShort)?;
        clear(workspace);
        let recipes = take(&mut workspace, RECIPE_WORDS * (design.term_count() + 1));
        Ok(columns::plan(design, bytemuck::try_cast_slice_mut(recipes).unwrap_or_default()))
    }

    /// A step apart from [`State::prepare`], so that no copy of a state lies on the stack during that.
    #[inline(never)]
    pub(crate) fn new(design: &Design<'_>, leading: usize) -> Self {
        let limit = design.iteration_limit;
        Self {
            stage: Stage::SURVEY,
            task: Task::FIT,
            weights: design.weights as u8,
            penalty: design.penalty as u8,
            lambda: design.lambda,
            inputs: design.inputs,
            width: design.term_count() + 1,
            classes: design.softmax_classes.max(2),
            leading,
            is_softmax: Flag((design.softmax_classes != 0).into()),
            is_bounded: Flag((design.penalty != FitPenalty::None).into()),
            iteration_limit: if limit == 0 { DEFAULT_ITERATION_LIMIT } else { limit },
            ..Self::default()
        }
    }

    /// `usize::MAX` for a state that was never started.
    pub(crate) fn workspace_len(&self) -> usize {
        softmax_workspace_len(self.inputs, self.width.wrapping_sub(1), self.classes)
    }

    /// How many coefficients the fit solves for. The last class of a softmax model has none.
    pub(super) fn order(&self) -> usize {
        (self.classes - 1) * self.width
    }

    /// How many coefficients the user gets.
    pub(super) fn coefficient_count(&self) -> usize {
        if self.is_softmax.get() { self.classes * self.width } else { self.width }
    }

    pub(super) fn is_first_climb(&self) -> bool {
        self.task == Task::FIT && self.scouts == 0
    }

    pub(super) fn is_firth(&self) -> bool {
        self.penalty == FitPenalty::Firth as u8
    }

    pub(super) fn is_l2(&self) -> bool {
        self.penalty >= FitPenalty::L2 as u8
    }

    pub(super) fn is_sampled(&self) -> bool {
        self.weights == FitWeights::Sampling as u8
    }

    pub(super) fn has_likelihood_tests(&self) -> bool {
        self.penalty == FitPenalty::None as u8 && !self.is_sampled()
    }

    /// The coefficient or the row that the fit's error names.
    pub(crate) fn culprit(&self) -> Option<u64> {
        match Error::from_code(self.failure)? {
            Error::Collinear => Some(self.subject as u64),
            Error::NotFinite | Error::InvalidChoice | Error::InvalidArgument => self.pass.seen.checked_sub(1),
            _ => None,
        }
    }

    /// Copies the fit's workspace, which is then good with a copy of this state.
    pub(crate) fn copy_workspace(&self, from: &[f64], to: &mut [f64]) -> Result<()> {
        let from = from.get(..self.workspace_len()).ok_or(Error::InvalidObject)?;
        copy(to.get_mut(..from.len()).ok_or(Error::BufferTooShort)?, from);
        Ok(())
    }

    /// The mean weight: the size of one row's part in the log likelihood.
    #[inline(never)]
    pub(super) fn unit(&self) -> f64 {
        self.total_weight / self.rows as f64
    }
}
