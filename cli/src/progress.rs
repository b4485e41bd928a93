//! Progress on standard error. It shows only on a terminal, and only once work has taken a while.

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use std::time::Duration;

const QUIET_START: Duration = Duration::from_millis(500);

/// Clears itself when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Work of `length` steps, or of an unknown number.
    pub fn new(task: impl Into<String>, length: Option<u64>) -> Self {
        let template =
            if length.is_some() { "{msg} {wide_bar} {eta} left" } else { "{msg} {pos} ({elapsed})" };
        let style = ProgressStyle::with_template(template).expect("the templates are valid");
        let bar = ProgressBar::with_draw_target(length, ProgressDrawTarget::hidden());
        Self(bar.with_style(style).with_message(task.into()).with_finish(ProgressFinish::AndClear))
    }

    pub fn set(&self, position: u64) {
        self.show_if_due();
        self.0.set_position(position);
    }

    /// Several threads may call this.
    pub fn advance(&self, steps: u64) {
        self.show_if_due();
        self.0.inc(steps);
    }

    fn show_if_due(&self) {
        if self.0.is_hidden() && self.0.elapsed() > QUIET_START {
            self.0.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}
