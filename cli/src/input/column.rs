//! Turns one column's cells into numbers, or into the codes of their labels.

use super::decimal::{ask_for_mark, customary_mark, find_mark};
use super::labels::{Label, Labels, key_order, label_key};
use super::layout::cell_text;
use super::number::{self, Evidence, Mark};
use super::sheet::Sheet;
use crate::limits;
use crate::words::{listed, quoted};
use anyhow::{Error, Result};
use std::collections::HashMap;

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Numbers,
    Labels,
    /// Numbers if any cell is one, and otherwise labels.
    Either,
}

/// The file's decimal mark, which is looked for when a cell first needs it.
pub struct LazyMark {
    pub known: Option<Mark>,
    pub columns: Vec<usize>,
}

struct Spelling {
    text: String,
    key: String,
    first_offset: u64,
}

pub struct ColumnReader<'a> {
    sheet: &'a Sheet,
    pub column: usize,
    wanted: Wanted,
    /// `wanted`, until the first cell settles an `Either`.
    found: Wanted,
    spellings: Vec<Spelling>,
    codes: HashMap<Box<[u8]>, f64, foldhash::fast::RandomState>,
    keys: usize,
    /// How many cells were read as grouped by what is usually the decimal mark, and the first of them.
    oddly_grouped: Option<(usize, String, u64)>,
}

impl<'a> ColumnReader<'a> {
    pub fn new(sheet: &'a Sheet, column: usize, wanted: Wanted) -> Self {
        Self {
            sheet,
            column,
            wanted,
            found: wanted,
            spellings: Vec::new(),
            codes: HashMap::default(),
            keys: 0,
            oddly_grouped: None,
        }
    }

    /// The cell's number or the code of its spelling; NaN if it is missing.
    #[inline]
    pub fn read(&mut self, cell: &[u8], offset: u64, mark: &mut LazyMark) -> Result<f64> {
        let quick = match (self.found, mark.known) {
            (Wanted::Numbers, Some(mark)) => number::parse_plain(cell.trim_ascii(), mark),
            (Wanted::Numbers, None) if !cell.contains(&b'.') => number::parse_plain(cell, Mark::Point),
            (Wanted::Labels, _) => self.codes.get(cell).copied(),
            _ => None,
        };
        quick.map_or_else(|| self.read_unusual(cell, offset, mark), Ok)
    }

    #[cold]
    fn read_unusual(&mut self, cell: &[u8], offset: u64, mark: &mut LazyMark) -> Result<f64> {
        let text = cell_text(cell);
        if number::is_missing(&text) {
            return Ok(f64::NAN);
        }
        let is_number = number::parse_either(&text).is_some();
        if self.found == Wanted::Either {
            self.found = if is_number { Wanted::Numbers } else { Wanted::Labels };
        }
        match (self.found, is_number) {
            (Wanted::Numbers, true) => self.read_number(&text, offset, mark),
            (Wanted::Numbers, false) => Err(self.stray_word(&text, offset)),
            (_, true) if self.wanted == Wanted::Either => {
                Err(self.stray_word(&self.spellings[0].text, self.spellings[0].first_offset))
            }
            _ => self.add_spelling(cell, text, offset),
        }
    }

    fn read_number(&mut self, text: &str, offset: u64, mark: &mut LazyMark) -> Result<f64> {
        if mark.known.is_none() && number::has_mark(text) {
            mark.known = Some(find_mark(self.sheet, &mark.columns)?);
        }
        let mark = mark.known.unwrap_or(Mark::Point);
        if mark != customary_mark(self.sheet) && number::evidence(text) == Evidence::Holds(mark.other()) {
            self.oddly_grouped.get_or_insert_with(|| (0, text.into(), offset)).0 += 1;
        }
        number::parse(text, mark).ok_or_else(|| {
            let mark = mark.character();
            self.error(offset, format!("{} is not a number where the decimal mark is '{mark}'", quoted(text)))
        })
    }

    fn stray_word(&self, text: &str, offset: u64) -> Error {
        let hint = "; correct it, leave it empty, or write factor(NAME) if the column holds categories";
        let hint = if self.wanted == Wanted::Either { hint } else { "" };
        self.error(offset, format!("{} is not a finite number{hint}", quoted(text)))
    }

    fn add_spelling(&mut self, cell: &[u8], text: String, offset: u64) -> Result<f64> {
        if text.starts_with('#') && text.ends_with(['!', '?']) {
            return Err(self.error(offset, format!("{} is a spreadsheet's error", quoted(&text))));
        }
        let key = label_key(&text);
        match self.spellings.iter().find(|spelling| spelling.key == key && spelling.text != text) {
            Some(other) if is_heterozygote(&text) || is_heterozygote(&other.text) => {
                let both = listed([&other.text, &text]);
                let problem = format!("{both} differ only in case, but look like two genotypes; rename one");
                return Err(self.error(offset, problem));
            }
            Some(_) => {}
            None => self.keys += usize::from(self.spellings.iter().all(|spelling| spelling.key != key)),
        }
        if self.keys > limits::LABELS {
            self.check_units()?;
            let hint = "; if it identifies the rows, leave it out of the formula with - NAME";
            let hint = if self.wanted == Wanted::Either { hint } else { "" };
            let problem = format!("the column has more than {} different labels{hint}", limits::LABELS);
            return Err(self.error(offset, problem));
        }
        let code = self.spellings.len() as f64;
        self.spellings.push(Spelling { text, key, first_offset: offset });
        self.codes.insert(cell.into(), code);
        Ok(code)
    }

    /// A column whose `cells` are all like 7,412 may have another decimal mark than its neighbours.
    pub fn check_grouping(&self, cells: usize) -> Result<()> {
        match &self.oddly_grouped {
            Some((count, text, offset)) if *count == cells && self.sheet.stated_mark.is_none() => {
                Err(self.error(*offset, ask_for_mark(text)))
            }
            _ => Ok(()),
        }
    }

    /// Measurements with their unit typed in each cell must not become categories.
    pub fn check_units(&self) -> Result<()> {
        let [first, rest @ ..] = &self.spellings[..] else { return Ok(()) };
        let unit = number::unit_around(&first.text);
        let is_measurement =
            unit.is_some() && rest.iter().all(|other| number::unit_around(&other.text) == unit);
        if self.wanted == Wanted::Either && is_measurement {
            let problem = format!(
                "{} is a number with a unit; move the unit to the header, or write factor(NAME) if the \
                 column holds categories",
                quoted(&first.text)
            );
            return Err(self.error(first.first_offset, problem));
        }
        Ok(())
    }

    /// Joins the spellings of each label, and turns this column of `values` into their positions.
    /// `None` for a column of numbers.
    pub fn finish(&self, values: &mut [f64], first: usize, stride: usize) -> Option<Labels> {
        if self.found != Wanted::Labels {
            return None;
        }
        let mut rows = vec![0_usize; self.spellings.len()];
        values.iter().skip(first).step_by(stride).for_each(|&code| rows[code as usize] += 1);
        let mut order: Vec<_> = (0..rows.len()).filter(|&code| rows[code] > 0).collect();
        order.sort_by(|&left, &right| {
            key_order(&self.spellings[left].key, &self.spellings[right].key)
                .then(rows[right].cmp(&rows[left]))
        });
        let mut labels: Vec<Label> = Vec::new();
        let mut positions = vec![0.0; rows.len()];
        for code in order {
            let Spelling { text, key, first_offset } = &self.spellings[code];
            match labels.last_mut() {
                Some(label) if label.key == *key => {
                    label.rows += rows[code];
                    label.first_offset = label.first_offset.min(*first_offset);
                }
                _ => {
                    // The key of 1,125 is only one of its two readings.
                    let is_plain_number =
                        number::is_number(text) && number::evidence(text) != Evidence::Holds(Mark::Comma);
                    let text = if is_plain_number { key } else { text }.clone();
                    labels.push(Label {
                        text,
                        key: key.clone(),
                        rows: rows[code],
                        first_offset: *first_offset,
                    });
                }
            }
            positions[code] = (labels.len() - 1) as f64;
        }
        values.iter_mut().skip(first).step_by(stride).for_each(|code| *code = positions[*code as usize]);
        Some(Labels(labels))
    }

    fn error(&self, offset: u64, problem: String) -> Error {
        self.sheet.error_in_cell(offset, self.column, problem)
    }
}

/// One letter in both cases, as in "Aa".
fn is_heterozygote(label: &str) -> bool {
    matches!(label.as_bytes(), [first, second] if first != second && first.eq_ignore_ascii_case(second))
}
