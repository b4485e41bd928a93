//! A model's inputs and terms: a formula's variables, with each text one as indicators.

use crate::formula::{self, Term, Terms, Variable};
use crate::input::{Label, Sheet};
use crate::limits;
use crate::words::quoted;
use anyhow::{Result, bail, ensure};
use dxkit::inputs::Interaction;

/// One value of the sample that a model takes.
pub struct Input {
    pub name: String,
    pub variable: usize,
    /// For an indicator, the position of the level at which it is 1.
    pub level: Option<usize>,
}

/// How a text predictor becomes indicators.
#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    /// R's treatment contrasts: the first level is the reference, and has none.
    Reference,
    /// One for each level, so that all levels are equally far apart. Two levels need only one.
    Symmetric,
}

pub struct Design {
    pub variables: Vec<Variable>,
    /// For each text variable, the labels of the training rows.
    pub levels: Vec<Option<Vec<Label>>>,
    pub inputs: Vec<Input>,
    /// The positions of the inputs that each term multiplies.
    pub terms: Vec<Vec<u16>>,
}

/// A variable, and the level of an indicator.
type Factor = (usize, Option<usize>);

impl Design {
    pub fn new(sheet: &Sheet, terms: Terms, levels: Vec<Option<Vec<Label>>>, coding: Coding) -> Result<Self> {
        let mut design = Self { variables: terms.variables, levels, inputs: Vec::new(), terms: Vec::new() };
        for (variable, levels) in design.variables.iter().zip(&design.levels) {
            let fault = match levels.as_deref() {
                Some([only]) => format!("is {} in every training row", quoted(&only.text)),
                Some(levels) if levels.len() > 2 && levels.iter().all(|level| level.rows == 1) => {
                    "has another label in every row".into()
                }
                _ => continue,
            };
            bail!(
                "{}: {} {fault}; leave it out of the formula, with - NAME",
                sheet.name(),
                quoted(&variable.name)
            );
        }
        let products = design.products(sheet, &terms.terms, coding)?;
        let mut factors = products.concat();
        factors.sort_unstable();
        factors.dedup();
        ensure!(factors.len() <= limits::TERMS, formula::too_many_terms(sheet));
        let input = |&(variable, level): &Factor| {
            let name = &design.variables[variable].name;
            let label =
                design.levels[variable].as_ref().zip(level).map(|(levels, level)| &levels[level].text);
            Input {
                name: label.map_or_else(|| name.clone(), |label| format!("{name}={label}")),
                variable,
                level,
            }
        };
        design.inputs = factors.iter().map(input).collect();
        design.terms = products.iter().filter_map(|product| design.positions(product)).collect();
        Ok(design)
    }

    /// The terms of a smaller formula, if each is one of this design's.
    pub fn nested_terms(&self, sheet: &Sheet, smaller: &Terms) -> Option<Vec<Vec<u16>>> {
        let own = |variable: &Variable| {
            let position = self.variables.iter().position(|own| own.column == variable.column)?;
            (!variable.is_factor || self.levels[position].is_some()).then_some(position)
        };
        let variables = smaller.variables.iter().map(own).collect::<Option<Vec<_>>>()?;
        let renumbered = |term: &Term| {
            let mut term: Term = term.iter().map(|&variable| variables[variable]).collect();
            term.sort_unstable();
            term
        };
        let terms: Vec<_> = smaller.terms.iter().map(renumbered).collect();
        let products = self.products(sheet, &terms, Coding::Reference).ok()?;
        products
            .iter()
            .map(|product| self.positions(product).filter(|term| self.terms.contains(term)))
            .collect()
    }

    fn positions(&self, product: &[Factor]) -> Option<Vec<u16>> {
        let position =
            |factor: &Factor| self.inputs.iter().position(|input| (input.variable, input.level) == *factor);
        product.iter().map(|factor| position(factor).map(|position| position as u16)).collect()
    }

    fn products(&self, sheet: &Sheet, terms: &[Term], coding: Coding) -> Result<Vec<Vec<Factor>>> {
        let mut all = Vec::new();
        for (position, term) in terms.iter().enumerate() {
            let most = Interaction::MAX_ORDER;
            ensure!(term.len() <= most, "{}: an interaction takes at most {most} columns", sheet.name());
            let mut products = vec![Vec::new()];
            for &variable in term {
                // R's rule: the reference is left out only if an earlier term holds the rest of this one.
                let holds_rest =
                    |earlier: &Term| term.iter().all(|other| *other == variable || earlier.contains(other));
                let choices: Vec<_> = match &self.levels[variable] {
                    None => vec![None],
                    Some(levels) => {
                        let has_reference = match coding {
                            Coding::Reference => term.len() == 1 || terms[..position].iter().any(holds_rest),
                            Coding::Symmetric => levels.len() == 2,
                        };
                        (usize::from(has_reference)..levels.len()).map(Some).collect()
                    }
                };
                ensure!(
                    all.len() + products.len() * choices.len() <= limits::TERMS,
                    formula::too_many_terms(sheet)
                );
                let extended = |level| {
                    products.iter().map(move |product| [product.as_slice(), &[(variable, level)]].concat())
                };
                products = choices.into_iter().flat_map(extended).collect();
            }
            all.extend(products);
        }
        Ok(all)
    }

    pub fn input_names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    pub fn term_name(&self, term: &[u16]) -> String {
        term.iter().map(|&input| self.inputs[usize::from(input)].name.as_str()).collect::<Vec<_>>().join(":")
    }

    /// The positions of the inputs that are measurements.
    pub fn numeric_inputs(&self) -> impl Iterator<Item = usize> {
        (0..self.inputs.len()).filter(|&input| self.inputs[input].level.is_none())
    }

    /// Each text predictor that has a reference level, with that level.
    pub fn references(&self) -> impl Iterator<Item = (&str, &str)> {
        self.levels.iter().enumerate().filter_map(|(variable, levels)| {
            let has_reference = self.inputs.iter().any(|input| input.variable == variable)
                && !self.inputs.iter().any(|input| (input.variable, input.level) == (variable, Some(0)));
            Some((
                self.variables[variable].name.as_str(),
                levels.as_ref().filter(|_| has_reference)?[0].text.as_str(),
            ))
        })
    }
}
