//! How well a model's scores or calls match the evaluated rows.

use super::{calibration, confusion, multiclass, roc};
use crate::options::{Intervals, RocOptions};
use crate::plot::Samples;
use crate::report::{Section, Value};
use crate::study::Study;
use anyhow::Result;
use dxkit::calibration::RiskScale;
use dxkit::confusion::{Actual, Confusion, Multiclass, Predicted};
use dxkit::roc::Curve;
use dxkit::stats::inverse_logit;
use dxkit::{Cutoff, Direction, Rule};

/// Which rows a model was evaluated on.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Test,
    Training,
    LeaveOneOut,
}

pub struct Evaluation<'a> {
    pub study: &'a Study,
    pub basis: Basis,
    pub intervals: &'a Intervals,
    pub roc: &'a RocOptions,
    pub draws: bool,
}

/// A two-class model's output for each evaluated row.
pub struct Scores<'a> {
    pub name: &'a str,
    pub probabilities: &'a [f64],
    /// Rows are ranked by these where a model has them, since probabilities tie at 0 and 1.
    pub logits: Option<&'a [f64]>,
}

impl Evaluation<'_> {
    fn heading(&self, subject: &str) -> String {
        match self.basis {
            Basis::Test => format!("{subject} on the test rows"),
            Basis::Training => format!("{subject} on the training rows (optimistic)"),
            Basis::LeaveOneOut => format!("{subject}, leaving each row out in turn"),
        }
    }

    fn describe(&self, section: &mut Section) {
        let basis = match self.basis {
            Basis::Test => "test",
            Basis::Training => "training",
            Basis::LeaveOneOut => "leave_one_out",
        };
        section.data("basis", basis).data("rows", self.study.evaluated().len());
        if self.basis == Basis::Training {
            section.note(
                "The model was fitted to these rows. For figures that carry over to new \
                 samples, give --test, --split or --holdout.",
            );
        }
    }

    pub fn of_scores(&self, scores: &Scores, cutoff: f64) -> Result<Vec<Section>> {
        let rows = self.study.evaluated();
        let truths = rows.truths();
        let mut table = Confusion::new(0);
        table
            .record_score_batch(&Cutoff::new(Rule::AtLeast, cutoff)?, scores.probabilities, &truths)?
            .complete()?;
        let heading = self.heading(&format!("Calls at a cut-off of {cutoff}"));
        let mut calls = confusion::brief(("evaluation", heading), &table, self.intervals)?;
        calls.data("cutoff", Value::Exact(cutoff));
        self.describe(&mut calls);

        let ranked = scores.logits.unwrap_or(scores.probabilities);
        let mut scratch = vec![0; rows.len()];
        let (curve, batch) = Curve::exact(ranked, &truths, Direction::HigherIsPositive, &mut scratch)?;
        batch.complete()?;
        let as_probability =
            |score: f64| if scores.logits.is_some() { inverse_logit(score).unwrap_or(score) } else { score };
        let analysis = roc::Analysis {
            curve: &curve,
            intervals: self.intervals,
            options: self.roc,
            threshold: &as_probability,
        };
        let mut ranking = analysis.section(("evaluation", self.heading("ROC")))?;
        if self.draws {
            let samples = Samples { class_names: &self.study.classes.names, classes: &rows.classes };
            calls.plots([samples.histogram(scores.name, scores.probabilities, Some(cutoff))]);
            ranking.plots(analysis.plots(&scores.name.to_lowercase()));
        }
        let scale = if scores.logits.is_some() { RiskScale::Logit } else { RiskScale::Probability };
        let name = ("evaluation.calibration", self.heading("Calibration"));
        Ok(vec![calls, ranking, calibration::of_risks(name, scale, ranked, &truths, self.intervals)?])
    }

    /// `shares` holds each class's probability or share of the votes, class by class.
    pub fn of_calls(&self, called: &[u8], shares: &[Vec<f64>]) -> Result<Vec<Section>> {
        let (rows, names) = (self.study.evaluated(), &self.study.classes.names);
        let mut table = Multiclass::with_storage(0, names.len(), vec![0; names.len() * names.len()])?;
        table.record_batch(Predicted(called), Actual(&rows.classes))?.complete()?;
        let mut calls =
            multiclass::section(("evaluation", self.heading("Calls")), &table, names, self.intervals)?;
        self.describe(&mut calls);

        let (mut areas, mut traces, mut scratch) = (Vec::new(), Vec::new(), vec![0; rows.len()]);
        for (class, (name, shares)) in (0..=u8::MAX).zip(names.iter().zip(shares)) {
            let truths: Vec<_> = rows.classes.iter().map(|&of| (of == class).into()).collect();
            let (curve, batch) = Curve::exact(shares, &truths, Direction::HigherIsPositive, &mut scratch)?;
            batch.complete()?;
            let analysis = roc::Analysis {
                curve: &curve,
                intervals: self.intervals,
                options: self.roc,
                threshold: &|share| share,
            };
            areas.push(crate::report::Row::default().with("Class", name).with("AUC", analysis.auc()));
            traces.extend(self.draws.then(|| analysis.trace(name)).flatten());
        }
        let mut ranking = Section::new(("evaluation", self.heading("ROC of each class against the rest")));
        ranking.table("against_rest", areas).plots((!traces.is_empty()).then(|| roc::curves_plot(&traces)));
        Ok(vec![calls, ranking])
    }
}
