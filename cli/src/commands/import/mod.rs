//! `dxkit import`

mod model;

use super::{Command, Job};
use crate::export::{Description, Device, Exporting, Reference, export_coefficients};
use crate::input::read_small_text;
use crate::options;
use crate::report::{Report, Row, Section, number_text};
use crate::study::Spread;
use anyhow::{Context, Result, ensure};
use model::Model;
use std::path::{Path, PathBuf};

/// How far the imported model may be from the probabilities that the file gives for its samples.
const AGREEMENT: f64 = 1e-3;

/// Take a logistic model that was fitted elsewhere, for export
#[derive(clap::Args)]
pub struct Import {
    /// The model's inputs, intercept and coefficients, as JSON
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// Which of two classes is the condition [default: the second, whose probability the model gives]
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    positive: Option<String>,
    /// With two classes, probabilities from this on are called positive
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = options::probability)]
    cutoff: f64,
    #[command(flatten)]
    exporting: Exporting,
}

impl Command for Import {
    fn inputs(&self) -> Vec<&Path> {
        vec![&self.model]
    }

    fn outputs(&self) -> Vec<&Path> {
        self.exporting.paths().collect()
    }

    fn run(&self, job: &mut Job) -> Result<Report> {
        let file = self.model.display().to_string();
        let mut model = Model::parse(&read_small_text(&self.model)?).with_context(|| file.clone())?;
        if let Some(label) = &self.positive {
            model.make_positive(label).with_context(|| file.clone())?;
        }
        let references = model.references();
        model.check(&references).with_context(|| file.clone())?;
        let mut sections = vec![model.section(references.len())];
        if !self.exporting.export.is_empty() {
            let description = Description {
                origin: format!("imported from {}", self.model.file_name().unwrap_or_default().display()),
                inputs: model.inputs.clone(),
                classes: model.classes.clone(),
                cutoff: (model.classes.len() == 2).then_some(self.cutoff),
                spreads: model.spreads(&self.exporting)?,
                has_index: false,
                file: file.clone(),
            };
            sections.push(export_coefficients(
                &model.coefficients(),
                &description,
                &references,
                &self.exporting,
                &mut job.outputs,
            )?);
        }
        Ok(Report { command: "import", title: format!("Imported model: {file}"), sections })
    }
}

impl Model {
    /// Catches inputs in another order, or scaling that was left behind.
    fn check(&self, references: &[Reference]) -> Result<()> {
        let coefficients = self.coefficients();
        let storage = &mut vec![0; coefficients.words()];
        let device = match self.intercepts.len() {
            1 => coefficients.to_logistic(storage).map(|(model, _)| Device::Logistic(model)),
            _ => coefficients.to_softmax(storage).map(|(model, _)| Device::Softmax(model)),
        };
        let device = device.context("the model does not fit a device's 32-bit floats")?;
        for (number, (sample, expected)) in (1..).zip(references) {
            let verdict =
                device.answer(sample).with_context(|| format!("sample {number} cannot be scored"))?.verdict;
            for (&got, &wanted) in verdict.probabilities.iter().zip(&expected.probabilities).rev() {
                ensure!(
                    (got - wanted).abs() <= AGREEMENT,
                    "the model gives sample {number} a probability of {}, where the file says {}; \
                     check the order of \
                     the inputs, and their means, scales and centres",
                    number_text(got),
                    number_text(wanted)
                );
            }
        }
        Ok(())
    }

    fn spreads(&self, exporting: &Exporting) -> Result<Vec<Spread>> {
        let spread = |(input, range): (usize, Option<dxkit::inputs::Range>)| {
            let middle = range.map(|range| f64::from(range.min.midpoint(range.max)));
            let mean = self.centres.get(input).or(self.means.get(input)).copied().or(middle).unwrap_or(0.0);
            // A step that moves the logit by about 1.
            let deviation =
                self.scales.get(input).copied().unwrap_or(self.weights[input].abs().clamp(1e-6, 1e6).recip());
            Spread { mean, deviation, seen: None }
        };
        Ok(exporting.stated_ranges(&self.inputs)?.into_iter().enumerate().map(spread).collect())
    }

    fn section(&self, samples: usize) -> Section {
        let mut rows = Vec::new();
        for (class, (&intercept, weights)) in
            self.intercepts.iter().zip(self.weights.chunks(self.terms.len())).enumerate()
        {
            for (term, &weight) in [("(Intercept)", &intercept)]
                .into_iter()
                .chain(self.terms.iter().map(String::as_str).zip(weights))
            {
                let row = if self.intercepts.len() > 1 {
                    Row::default().with("Class", &self.classes[class])
                } else {
                    Row::default()
                };
                rows.push(row.with("Term", term).with("Coefficient", weight));
            }
        }
        let mut section = Section::new(("", "Model"));
        section.fact("Classes", self.classes.clone());
        if let [_, positive] = &self.classes[..] {
            section.fact("Positive class", positive);
        }
        section
            .fact(
                ("is_scaled", "Coefficients are for scaled inputs"),
                !(self.means.is_empty() && self.scales.is_empty()),
            )
            .fact(("samples_checked", "Samples that agree with their probabilities"), samples)
            .table("coefficients", rows);
        section
    }
}
