//! Which rows train a model and which test it, and that no row does both.

use super::{Classes, Rows};
use crate::input::{Label, Sheet, Table, Wanted};
use crate::words::quoted;
use anyhow::{Context, Result, ensure};
use dxkit::simulate::{Generator, Subset, split_stratified};
use dxkit::stats::{Interval, Level, Proportion};
use foldhash::fast::RandomState;
use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::ops::ControlFlow;

/// How sure it must be that rows are shared between two files, and not alike by chance.
const OVERLAP_LEVEL: f64 = 1.0 - 1e-6;

/// The columns of nothing but "train" and "test", which `.` must not take for predictors.
pub fn find_split_columns(sheet: &Sheet) -> Result<Vec<usize>> {
    let mut candidates: Vec<_> = sheet.named_columns().map(|column| (column, false)).collect();
    sheet.for_each_row(|row, _| {
        candidates.retain_mut(|(column, has_train)| {
            let holds = |word: &[u8]| row[*column].trim_ascii().eq_ignore_ascii_case(word);
            *has_train |= holds(b"train");
            holds(b"train") || holds(b"test") || holds(b"")
        });
        Ok(if candidates.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(candidates.into_iter().filter(|(_, has_train)| *has_train).map(|(column, _)| column).collect())
}

pub fn read_subsets(sheet: &Sheet, column: usize, table: &Table, subsets: &mut [Subset]) -> Result<()> {
    let position = table.width() - 1;
    let subset = |label: &Label| match label.key.as_str() {
        "train" => Ok(Subset::Train),
        "test" => Ok(Subset::Test),
        _ => Err(sheet.error_in_cell(
            label.first_offset,
            column,
            format!("{} is neither 'train' nor 'test'", quoted(&label.text)),
        )),
    };
    let of_label = table.labels_of(position).0.iter().map(subset).collect::<Result<Vec<_>>>()?;
    subsets
        .iter_mut()
        .zip(table.column(position))
        .for_each(|(subset, code)| *subset = of_label[code as usize]);
    Ok(())
}

pub fn drop_subset(subsets: &mut [Subset], unused: Subset) {
    subsets.iter_mut().filter(|subset| **subset == unused).for_each(|subset| *subset = Subset::None);
}

/// Draws `share` of each class. Rows that lack a predictor take part in the draw, so that a seed holds
/// out the same rows for every formula.
pub fn hold_out(
    (sheet, outcome): (&Sheet, usize),
    table: &Table,
    (classes, row_classes): (&Classes, &[u8]),
    (share, seed): (f64, u64),
) -> Result<Vec<Subset>> {
    let draw = |strata: &[Option<u8>]| {
        let mut subsets = vec![Subset::Train; strata.len()];
        split_stratified(&mut Generator::new(seed), share, strata, &mut subsets)
            .with_context(|| format!("{}: there are too few rows for --holdout", sheet.name()))?;
        Ok(subsets)
    };
    if table.left_out == 0 {
        return draw(&row_classes.iter().copied().map(Some).collect::<Vec<_>>());
    }
    let all = Table::read(sheet, &[(outcome, Wanted::Labels)])?;
    let of_label: Vec<_> = all.labels_of(0).0.iter().map(|label| classes.of_label(label)).collect();
    let subsets = draw(&all.column(0).map(|code| of_label[code as usize]).collect::<Vec<_>>())?;
    let mut complete = table.offsets.iter().peekable();
    let kept = all.offsets.iter().zip(subsets).filter(|(offset, _)| complete.next_if_eq(offset).is_some());
    let subsets: Vec<_> = kept.map(|(_, subset)| subset).collect();
    ensure!(subsets.len() == table.offsets.len(), "{} changed while it was being read", sheet.name());
    Ok(subsets)
}

/// Refuses a test file that repeats training rows far more often than those repeat each other, which is
/// how often a new sample would.
pub fn check_overlap(train: &Rows, test: &Rows, sheet: &Sheet) -> Result<()> {
    let mut copies = HashMap::<_, u64, RandomState>::default();
    Row::all(train).for_each(|row| *copies.entry(row).or_default() += 1);
    let distinct: HashSet<_, RandomState> = Row::all(test).collect();
    let shared = distinct.iter().filter(|row| copies.contains_key(row)).count();
    let limits = |count: u64, of: usize| {
        Proportion::new(count, of as u64)?.interval(Level::new(OVERLAP_LEVEL)?, Interval::Wilson)
    };
    let by_chance = limits(copies.values().filter(|&&copies| copies > 1).sum(), train.len())?;
    if limits(shared as u64, distinct.len())?.lower <= by_chance.upper {
        return Ok(());
    }
    let repeats: Vec<_> =
        Row::all(test).zip(&test.offsets).filter(|(row, _)| copies.contains_key(row)).collect();
    let problem = format!(
        "this row is also a training row, as are {} of the {} test rows, so the figures would flatter the \
         model; keep them out of training with --split, or with the --holdout that drew them",
        repeats.len(),
        test.len()
    );
    Err(sheet.error_in_row(*repeats[0].1, problem))
}

/// A sample and its class. No value is NaN.
#[derive(PartialEq)]
struct Row<'a>(&'a [f64], u8);

impl<'a> Row<'a> {
    fn all(rows: &'a Rows) -> impl Iterator<Item = Self> {
        rows.samples().zip(&rows.classes).map(|(sample, &class)| Self(sample, class))
    }
}

impl Eq for Row<'_> {}

impl Hash for Row<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // Adding zero turns minus zero into zero.
        self.0.iter().for_each(|value| hasher.write_u64((value + 0.0).to_bits()));
    }
}
