//! `dxkit import`

use super::{Command, Job};
use crate::export::{Description, Device, Exporting, Reference, Verdict, export_coefficients};
use crate::input::read_small_text;
use crate::limits;
use crate::options;
use crate::report::{Report, Row, Section, number_text};
use crate::study::Spread;
use crate::words::{counted, listed, quoted};
use anyhow::{Context, Result, ensure};
use dxkit::inputs::Interaction;
use dxkit::logistic::Coefficients;
use serde::Deserialize;
use serde_json::Value as Json;
use std::path::{Path, PathBuf};

/// How far the imported model may be from the probabilities that the file gives for its samples.
const AGREEMENT: f64 = 1e-3;

/// Take a logistic model that was fitted elsewhere, for export
#[derive(clap::Args)]
pub struct Import {
    /// The model's inputs, intercept and coefficients, as JSON
    #[arg(value_name = "MODEL.json")]
    model: PathBuf,
    /// With two classes, probabilities from this on are called positive
    #[arg(long, value_name = "P", default_value_t = 0.5, value_parser = options::probability)]
    cutoff: f64,
    #[command(flatten)]
    exporting: Exporting,
}

/// R writes a list of one as its item and scikit-learn nests two-class coefficients, so shapes are checked later.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ModelFile {
    inputs: Json,
    intercept: Json,
    coefficients: Json,
    #[serde(default)]
    classes: Json,
    #[serde(default)]
    interactions: Vec<Vec<String>>,
    #[serde(default)]
    means: Json,
    #[serde(default)]
    scales: Json,
    #[serde(default, alias = "centers")]
    centres: Json,
    #[serde(default)]
    samples: Json,
    #[serde(default)]
    probabilities: Json,
}

struct Model {
    inputs: Vec<String>,
    classes: Vec<String>,
    /// The inputs' names, then the interactions'.
    terms: Vec<String>,
    interactions: Vec<Interaction>,
    intercepts: Vec<f64>,
    weights: Vec<f64>,
    means: Vec<f64>,
    scales: Vec<f64>,
    centres: Vec<f64>,
    samples: Vec<f64>,
    probabilities: Vec<f64>,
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
        let model = Model::parse(&read_small_text(&self.model)?).with_context(|| file.clone())?;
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
    fn parse(text: &str) -> Result<Self> {
        let file: ModelFile = serde_json::from_str(text)?;
        let inputs = names("inputs", &file.inputs)?;
        let terms =
            [inputs.clone(), file.interactions.iter().map(|names| names.join(":")).collect()].concat();
        ensure!(
            !inputs.is_empty() && terms.len() <= limits::TERMS,
            "a model has from 1 to {} terms",
            limits::TERMS
        );
        let intercepts = numbers("intercept", &file.intercept, 1)?;
        ensure!(
            (1..=limits::LABELS).contains(&intercepts.len()),
            "\"intercept\" needs one number, or one for each class"
        );
        let class_count = intercepts.len().max(2);
        let mut classes = names("classes", &file.classes)?;
        if classes.is_empty() {
            classes = (0..class_count).map(|class| class.to_string()).collect();
        }
        ensure!(
            classes.len() == class_count,
            "\"classes\" has {}, where the intercepts call for {class_count}",
            counted(classes.len(), "name")
        );

        let interaction = |names: &Vec<String>| {
            let position =
                |name| inputs.iter().position(|input| input == name).map(|position| position as u16);
            let positions = names.iter().map(position).collect::<Option<Vec<_>>>();
            positions.and_then(|positions| Interaction::new(&positions).ok()).with_context(|| {
                format!(
                    "the interaction of {} must name 2 to {} of the inputs",
                    listed(names),
                    Interaction::MAX_ORDER
                )
            })
        };
        let rows = |key: &str, json: &Json, width: usize, rows: usize| {
            let numbers = numbers(key, json, width)?;
            let is_whole = numbers.len() == width * rows || (json.is_null() && key != "coefficients");
            ensure!(
                is_whole,
                "\"{key}\" has {}, where {} are needed",
                counted(numbers.len(), "number"),
                width * rows
            );
            Ok(numbers)
        };
        let sample_count = numbers("samples", &file.samples, inputs.len())?.len() / inputs.len();
        ensure!(
            file.samples.is_null() == file.probabilities.is_null(),
            "\"samples\" and \"probabilities\" go together"
        );
        // Two classes may have the positive one's probability alone.
        let is_positive_alone = class_count == 2 && flattened(&file.probabilities).len() == sample_count;
        let model = Self {
            interactions: file.interactions.iter().map(interaction).collect::<Result<_>>()?,
            weights: rows("coefficients", &file.coefficients, terms.len(), intercepts.len())?,
            means: rows("means", &file.means, inputs.len(), 1)?,
            scales: rows("scales", &file.scales, inputs.len(), 1)?,
            centres: rows("centres", &file.centres, inputs.len(), 1)?,
            samples: rows("samples", &file.samples, inputs.len(), sample_count)?,
            probabilities: rows(
                "probabilities",
                &file.probabilities,
                if is_positive_alone { 1 } else { class_count },
                sample_count,
            )?,
            inputs,
            classes,
            terms,
            intercepts,
        };
        ensure!(!model.scales.contains(&0.0), "a scale is 0");
        Ok(model)
    }

    fn coefficients(&self) -> Coefficients<'_> {
        let Self { interactions, means, scales, centres, .. } = self;
        Coefficients {
            interactions,
            means,
            scales,
            centres,
            ..Coefficients::new(&self.intercepts, &self.weights)
        }
    }

    fn references(&self) -> Vec<Reference<'_>> {
        let samples = self.samples.chunks(self.inputs.len());
        let width = self.probabilities.len().checked_div(samples.len()).unwrap_or(1);
        let verdict = |probabilities: &[f64]| match *probabilities {
            [positive] => Verdict::of_probability(positive),
            _ => Verdict::of_probabilities(probabilities.to_vec()),
        };
        samples.zip(self.probabilities.chunks(width).map(verdict)).collect()
    }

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
                    "the model gives sample {number} a probability of {}, where the file says {}; check the order of \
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

fn flattened(json: &Json) -> Vec<&Json> {
    match json {
        Json::Null => Vec::new(),
        Json::Array(items) => items
            .iter()
            .flat_map(|item| item.as_array().map_or(std::slice::from_ref(item), Vec::as_slice))
            .collect(),
        item => vec![item],
    }
}

/// A number, a list, or a list of rows of `width`.
fn numbers(key: &str, json: &Json, width: usize) -> Result<Vec<f64>> {
    for row in json.as_array().into_iter().flatten().filter_map(Json::as_array) {
        ensure!(
            row.len() == width,
            "a row of \"{key}\" has {}, where {width} are needed",
            counted(row.len(), "number")
        );
    }
    let number = |item: &Json| {
        item.as_f64()
            .with_context(|| format!("\"{key}\" holds {}, which is not a number", quoted(&item.to_string())))
    };
    flattened(json).into_iter().map(number).collect()
}

fn names(key: &str, json: &Json) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for item in flattened(json).into_iter().take(limits::TERMS + 1) {
        ensure!(
            !(item.is_null() || item.is_object() || item.is_array()),
            "\"{key}\" must be a list of names"
        );
        let name = item.as_str().map_or_else(|| item.to_string(), String::from);
        ensure!(!names.contains(&name), "\"{key}\" has {} twice", quoted(&name));
        names.push(name);
    }
    Ok(names)
}
