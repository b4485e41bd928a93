//! The complete rows of the columns that a command uses.

use super::column::{ColumnReader, LazyMark, Wanted};
use super::labels::Labels;
use super::layout::cell_text;
use super::number::{self, Mark};
use super::sheet::Sheet;
use crate::limits;
use crate::words::quoted;
use anyhow::{Result, bail, ensure};
use csv::ByteRecord;
use std::ops::ControlFlow;

/// How far a sum may be from that of the cells as they were saved, relative.
const SUM_ROUNDING: f64 = 0.01;

pub struct Table {
    /// Row after row. A label is held as its position in its column's labels.
    pub values: Vec<f64>,
    /// For each column, its labels, or `None` if it holds numbers.
    pub labels: Vec<Option<Labels>>,
    /// Where each row starts in the file.
    pub offsets: Vec<u64>,
    /// The rows that had a missing value.
    pub left_out: usize,
    /// `None` if no number had a fraction.
    pub mark: Option<Mark>,
}

impl Table {
    pub fn read(sheet: &Sheet, columns: &[(usize, Wanted)]) -> Result<Self> {
        let width = columns.len();
        let most_rows = limits::ROWS.min(limits::VALUES / width);
        let mut readers: Vec<_> =
            columns.iter().map(|&(column, wanted)| ColumnReader::new(sheet, column, wanted)).collect();
        let numeric = columns.iter().filter(|(_, wanted)| *wanted != Wanted::Labels);
        let mut mark = LazyMark { known: None, columns: numeric.map(|&(column, _)| column).collect() };
        let (mut values, mut offsets, mut left_out) = (Vec::new(), Vec::new(), 0);
        let mut missing = vec![0_usize; width];
        let total = sheet.for_each_row(|row, offset| {
            let mut is_complete = true;
            for (reader, missing) in readers.iter_mut().zip(&mut missing) {
                let value = reader.read(&row[reader.column], offset, &mut mark)?;
                if value.is_nan() {
                    (is_complete, *missing) = (false, *missing + 1);
                }
                values.push(value);
            }
            if is_complete {
                offsets.push(offset);
            } else {
                values.truncate(offsets.len() * width);
                left_out += 1;
            }
            ensure!(
                offsets.len() <= most_rows,
                "{}: the limit for {width} columns is {most_rows} rows",
                sheet.name()
            );
            Ok(ControlFlow::Continue(()))
        })?;

        if offsets.is_empty() {
            ensure!(left_out > 0, "{}: it has a header, but no rows", sheet.name());
            let (count, (column, _)) =
                missing.iter().zip(columns).max_by_key(|(count, _)| **count).expect("a column");
            let name = quoted(&sheet.names()[*column]);
            bail!(
                "{}: every row has a missing value; column {name} lacks {count} of {left_out}",
                sheet.name()
            );
        }
        readers.iter().try_for_each(ColumnReader::check_units)?;
        for (reader, missing) in readers.iter().zip(missing) {
            reader.check_grouping(offsets.len() + left_out - missing)?;
        }
        let labels =
            readers.iter().enumerate().map(|(first, reader)| reader.finish(&mut values, first, width));
        let table = Self { labels: labels.collect(), values, offsets, left_out, mark: mark.known };
        if let Some((row, offset)) = total.filter(|(row, _)| table.could_be_a_sample(row, columns)) {
            let problem = format!(
                "{} could be a label or start a row of totals; move the row up, or delete it",
                quoted(&cell_text(&row[0]))
            );
            return Err(sheet.error_in_cell(offset, 0, problem));
        }
        Ok(table)
    }

    /// Whether a last row that starts with "Total" has that in a used column, is complete, and holds no sum.
    fn could_be_a_sample(&self, row: &ByteRecord, columns: &[(usize, Wanted)]) -> bool {
        let is_sample_cell = |(position, &(column, _)): (usize, &(usize, Wanted))| {
            let text = cell_text(row.get(column).unwrap_or_default());
            if number::is_missing(&text) || self.labels[position].is_some() {
                return !number::is_missing(&text);
            }
            let sum: f64 = self.column(position).sum();
            let value = number::parse(&text, self.mark.unwrap_or(Mark::Point));
            value.is_some_and(|value| (value - sum).abs() > SUM_ROUNDING * sum.abs())
        };
        columns.iter().any(|&(column, _)| column == 0) && columns.iter().enumerate().all(is_sample_cell)
    }

    pub fn width(&self) -> usize {
        self.labels.len()
    }

    /// The labels of a column that was read as labels.
    pub fn labels_of(&self, position: usize) -> &Labels {
        self.labels[position].as_ref().expect("the column was read as labels")
    }

    pub fn column(&self, position: usize) -> impl Iterator<Item = f64> {
        self.values.iter().skip(position).step_by(self.width()).copied()
    }
}
