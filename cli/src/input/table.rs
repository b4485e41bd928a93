//! The complete rows of the columns that a command uses.

use super::column::{ColumnReader, LazyMark, Wanted};
use super::labels::Labels;
use super::number::Mark;
use super::sheet::Sheet;
use crate::limits;
use crate::words::quoted;
use anyhow::{Result, bail, ensure};
use std::ops::ControlFlow;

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
        sheet.for_each_row(|row, offset| {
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
        let labels =
            readers.iter().enumerate().map(|(first, reader)| reader.finish(&mut values, first, width));
        Ok(Self { labels: labels.collect(), values, offsets, left_out, mark: mark.known })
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
