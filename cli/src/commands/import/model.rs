//! A model's JSON file.

use crate::export::{Reference, Verdict};
use crate::input::label_key;
use crate::limits;
use crate::words::{counted, listed, quoted};
use anyhow::{Context, Result, ensure};
use dxkit::inputs::Interaction;
use dxkit::logistic::Coefficients;
use serde::Deserialize;
use serde_json::Value as Json;

/// R writes a list of one as its item and scikit-learn nests two-class coefficients, so shapes are
/// checked later.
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

pub struct Model {
    pub inputs: Vec<String>,
    pub classes: Vec<String>,
    /// The inputs' names, then the interactions'.
    pub terms: Vec<String>,
    pub interactions: Vec<Interaction>,
    pub intercepts: Vec<f64>,
    pub weights: Vec<f64>,
    pub means: Vec<f64>,
    pub scales: Vec<f64>,
    pub centres: Vec<f64>,
    pub samples: Vec<f64>,
    pub probabilities: Vec<f64>,
}

impl Model {
    pub fn parse(text: &str) -> Result<Self> {
        let file: ModelFile = serde_json::from_str(text).context("it is not a model in JSON")?;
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

    /// scikit-learn sorts the labels, so its model of "ill" and "well" gives the probability of "well".
    pub fn make_positive(&mut self, label: &str) -> Result<()> {
        let position = self.classes.iter().position(|class| label_key(class) == label_key(label));
        let position = position.filter(|_| self.classes.len() == 2).with_context(|| {
            format!("--positive names one of two classes, and the classes are {}", listed(&self.classes))
        })?;
        if position == 0 {
            self.classes.reverse();
            self.intercepts.iter_mut().chain(&mut self.weights).for_each(|number| *number = -*number);
            self.probabilities.iter_mut().for_each(|probability| *probability = 1.0 - *probability);
        }
        Ok(())
    }

    pub fn coefficients(&self) -> Coefficients<'_> {
        let Self { interactions, means, scales, centres, .. } = self;
        Coefficients {
            interactions,
            means,
            scales,
            centres,
            ..Coefficients::new(&self.intercepts, &self.weights)
        }
    }

    pub fn references(&self) -> Vec<Reference<'_>> {
        let samples = self.samples.chunks(self.inputs.len());
        let width = self.probabilities.len().checked_div(samples.len()).unwrap_or(1);
        let verdict = |probabilities: &[f64]| match *probabilities {
            [positive] => Verdict::of_probability(positive),
            _ => Verdict::of_probabilities(probabilities.to_vec()),
        };
        samples.zip(self.probabilities.chunks(width).map(verdict)).collect()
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
