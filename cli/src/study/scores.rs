//! Writes the evaluated rows again, with what the model said of each.

use super::Study;
use crate::input::{Mark, cell_text, is_number};
use anyhow::Result;
use std::io::Write;
use std::ops::ControlFlow;

/// A column to add, whose name is "score" and a suffix.
pub enum Added<'a> {
    Numbers(String, &'a [f64]),
    Classes(String, &'a [u8]),
}

impl Study {
    /// For more than two classes: the call, and each class's score.
    pub fn class_columns<'a>(&self, called: &'a [u8], scores: &'a [Vec<f64>]) -> Vec<Added<'a>> {
        let scores = self
            .classes
            .names
            .iter()
            .zip(scores)
            .map(|(name, scores)| Added::Numbers(format!("_{name}"), scores));
        [Added::Classes(String::new(), called)].into_iter().chain(scores).collect()
    }

    /// Keeps the file's separator and decimal mark, so that it opens where the original did.
    pub fn write_scores(&self, mut output: &mut dyn Write, added: &[Added]) -> Result<()> {
        let (file, rows) = (self.evaluated_file(), self.evaluated());
        let sheet = &file.sheet;
        let suffixes = || added.iter().map(|(Added::Numbers(suffix, _) | Added::Classes(suffix, _))| suffix);
        let stems = (1..).map(|number| if number == 1 { "score".into() } else { format!("score{number}") });
        let is_free = |stem: &String| {
            !sheet.has_column(stem) && !suffixes().any(|suffix| sheet.has_column(&format!("{stem}{suffix}")))
        };
        let stem = stems.into_iter().find(is_free).unwrap_or_default();
        if !sheet.is_ascii() || !self.file.sheet.is_ascii() {
            // Without this mark Excel would not read the file as UTF-8.
            output.write_all("\u{FEFF}".as_bytes())?;
        }
        let mut writer = csv::WriterBuilder::new().delimiter(sheet.separator()).from_writer(&mut output);
        let names = sheet.names().iter().cloned().chain(suffixes().map(|suffix| format!("{stem}{suffix}")));
        writer.write_record(names.map(inert))?;

        let mark = file.mark.unwrap_or_else(|| sheet.mark_to_write());
        let mut next = 0;
        sheet.for_each_row(|row, offset| {
            if offset != rows.offsets[next] {
                return Ok(ControlFlow::Continue(()));
            }
            for column in 0..sheet.names().len() {
                match row.get(column).unwrap_or_default() {
                    plain @ [b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z', ..] => writer.write_field(plain)?,
                    other => writer.write_field(inert(cell_text(other)))?,
                }
            }
            writer.write_record(added.iter().map(|column| match column {
                Added::Numbers(_, numbers) if mark == Mark::Comma => {
                    format!("{:?}", numbers[next]).replace('.', ",")
                }
                Added::Numbers(_, numbers) => format!("{:?}", numbers[next]),
                Added::Classes(_, classes) => inert(self.classes.names[usize::from(classes[next])].clone()),
            }))?;
            next += 1;
            Ok(if next == rows.len() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        anyhow::ensure!(next == rows.len(), "{} changed while it was being read", sheet.name());
        Ok(writer.flush()?)
    }
}

/// Text that a spreadsheet would run as a formula gets an apostrophe, which reading drops again.
fn inert(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number(&text) {
        format!("'{text}")
    } else {
        text
    }
}
