//! A file's header and rows, and the places in it that messages name.

use super::decimal::{customary_mark, find_mark};
use super::layout::{self, Layout, cell_text, name_key};
use super::number::{Mark, is_number};
use super::source::Source;
use crate::progress::Progress;
use crate::words::{counted, listed, quoted};
use anyhow::{Context, Error, Result, anyhow, bail};
use csv::ByteRecord;
use std::fmt::Display;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

/// How alike two names must be for one to be suggested for the other.
const SUGGESTION_LIKENESS: f64 = 0.5;

pub struct Sheet {
    source: Source,
    layout: Layout,
    keys: Vec<String>,
    pub(super) stated_mark: Option<Mark>,
}

impl Sheet {
    /// `expected` are names that the header should hold, by which it is told from a title.
    pub fn open(path: &Path, expected: &[&str], stated_mark: Option<Mark>) -> Result<Self> {
        let source = Source::open(path)?;
        let mut head = Vec::new();
        source.text()?.take(layout::HEAD_BYTES).read_to_end(&mut head).with_context(|| source.name())?;
        let layout = Layout::find(&head, expected).with_context(|| source.name())?;
        let keys = layout.names.iter().map(|name| name_key(name)).collect();
        Ok(Self { source, layout, keys, stated_mark })
    }

    pub fn name(&self) -> String {
        self.source.name()
    }

    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    pub fn separator(&self) -> u8 {
        self.layout.separator
    }

    pub fn is_ascii(&self) -> bool {
        self.source.is_ascii()
    }

    /// The decimal mark for numbers added to a copy of this file, where no used column has shown one.
    pub fn mark_to_write(&self) -> Mark {
        let found = (self.separator() != b',').then(|| find_mark(self, &[]).ok()).flatten();
        found.unwrap_or_else(|| customary_mark(self))
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.keys.contains(&name_key(name))
    }

    /// The columns that `.` stands for: not the row names that R and pandas write.
    pub fn named_columns(&self) -> impl Iterator<Item = usize> {
        let is_index = |name: &str| name.is_empty() || name.starts_with("Unnamed: ");
        (0..self.keys.len()).filter(move |&column| !is_index(&self.names()[column]))
    }

    /// The column spelt exactly so or, failing that, in another case or spacing.
    pub fn column(&self, name: &str) -> Result<usize> {
        let key = name_key(name);
        let positions = |names: &[String], name: &str| -> Vec<usize> {
            (0..names.len()).filter(|&column| names[column] == name).collect()
        };
        let exact = positions(self.names(), name);
        match if exact.is_empty() { positions(&self.keys, &key) } else { exact }[..] {
            [column] => Ok(column),
            [first, second, ..] => bail!(
                "{}: columns {} and {} are both named {}; rename one",
                self.name(),
                first + 1,
                second + 1,
                quoted(name)
            ),
            [] => bail!("{}: no column is named {}; {}", self.name(), quoted(name), self.suggestion(&key)),
        }
    }

    fn suggestion(&self, key: &str) -> String {
        let likeness = |column: usize| {
            let has_words = format!(" {} ", self.keys[column]).contains(&format!(" {key} "));
            let floor = if has_words { SUGGESTION_LIKENESS } else { 0.0 };
            strsim::normalized_damerau_levenshtein(key, &self.keys[column]).max(floor)
        };
        let candidates = self.named_columns().map(|column| (column, likeness(column)));
        match candidates.min_by(|left, right| right.1.total_cmp(&left.1)) {
            Some((column, likeness)) if likeness >= SUGGESTION_LIKENESS => {
                format!("did you mean {}?", quoted(&self.names()[column]))
            }
            _ => {
                format!("the header has {}", listed(self.named_columns().map(|column| &self.names()[column])))
            }
        }
    }

    /// Visits each row of data, with the offset that identifies it. Every row has a cell for each
    /// named column. Returns the last row if it was passed over as a total.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(&ByteRecord, u64) -> Result<ControlFlow<()>>,
    ) -> Result<Option<(ByteRecord, u64)>> {
        let progress = Progress::new(format!("Reading {}", self.name()), Some(self.source.bytes));
        let mut reader = layout::csv_reader(self.source.text()?, self.separator());
        let needed_cells = self.names().iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut checked_visit = |row: &ByteRecord, offset: u64| {
            self.check_shape(row, needed_cells).map_err(|problem| self.error_in_row(offset, problem))?;
            visit(row, offset)
        };
        let mut row = ByteRecord::new();
        // The first row that starts with "Total" is data only if more rows follow it.
        let (mut held, mut has_held) = (None, false);
        for number in 0_usize.. {
            let offset = reader.position().byte();
            if !reader.read_byte_record(&mut row).with_context(|| self.name())? {
                break;
            }
            if number % 4096 == 0 {
                progress.set(offset);
            }
            let is_empty = row.as_slice().trim_ascii().is_empty();
            if number < self.layout.leading_rows
                || is_empty
                || (row.len() != self.names().len() && is_remark(&row))
            {
                continue;
            }
            if let Some((held, offset)) = held.take()
                && checked_visit(&held, offset)?.is_break()
            {
                break;
            }
            if !has_held && is_total(&row) {
                (held, has_held) = (Some((row.clone(), offset)), true);
            } else if checked_visit(&row, offset)?.is_break() {
                break;
            }
        }
        Ok(held)
    }

    fn check_shape(&self, row: &ByteRecord, needed_cells: usize) -> Result<()> {
        let width = self.names().len();
        // An open quote takes in the lines after it, which would otherwise vanish unnoticed.
        let holds_a_row = |(column, cell): (usize, &[u8])| {
            let lines = cell.split(|&byte| byte == b'\n' || byte == b'\r');
            let cells: Vec<_> =
                lines.map(|line| memchr::memchr_iter(self.separator(), line).count() + 1).collect();
            let [first, later @ ..] = &cells[..] else { return false };
            // As with ditto marks: the rest of this row, and the next one up to the same column.
            let joins_two_rows = column + first == width && later.last() == Some(&(column + 1));
            joins_two_rows || later.iter().any(|&cells| cells >= width)
        };
        if memchr::memchr2(b'\n', b'\r', row.as_slice()).is_some() && row.iter().enumerate().any(holds_a_row)
        {
            bail!("a quote opens here and is not closed in this row");
        }
        let has_extra = row.len() > width && row.iter().skip(width).any(|cell| !cell.trim_ascii().is_empty());
        if row.len() < needed_cells || has_extra {
            let hint = "; a cell with a comma in it, such as a decimal comma, needs quotes";
            let hint = if has_extra && self.separator() == b',' { hint } else { "" };
            bail!("the row has {}, but the header has {width}{hint}", counted(row.len(), "cell"));
        }
        Ok(())
    }

    fn place(&self, offset: u64) -> String {
        match self.source.line_at(offset) {
            Ok(line) => format!("{}, line {line}", self.name()),
            Err(_) => self.name(),
        }
    }

    pub fn error_in_row(&self, offset: u64, problem: impl Display) -> Error {
        anyhow!("{}: {problem}", self.place(offset))
    }

    pub fn error_in_cell(&self, offset: u64, column: usize, problem: impl Display) -> Error {
        anyhow!("{}, column {}: {problem}", self.place(offset), quoted(&self.names()[column]))
    }
}

/// A comment, or a rule of dashes. A row such as "# 7,0.5" is a sample.
fn is_remark(row: &ByteRecord) -> bool {
    let is_rule = row.as_slice().iter().all(|byte| b"-=_ ".contains(byte));
    is_rule || (row[0].starts_with(b"# ") && !row.iter().any(|cell| is_number(&cell_text(cell))))
}

fn is_total(row: &ByteRecord) -> bool {
    let first = row[0].trim_ascii();
    let first = first.strip_suffix(b":").unwrap_or(first);
    ["total", "totals", "grand total", "sum"].iter().any(|word| first.eq_ignore_ascii_case(word.as_bytes()))
}
