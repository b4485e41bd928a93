//! Finds a table's separator and header in the first lines of a file.

use super::number::{self, trimmed};
use crate::limits;
use anyhow::{Result, bail, ensure};
use csv::{ByteRecord, Reader, ReaderBuilder};
use std::collections::HashSet;
use std::io::Read;
use unicode_normalization::UnicodeNormalization;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// Enough for the widest header and a few rows.
pub const HEAD_BYTES: u64 = 4 << 20;
/// The header is among this many first rows.
const HEAD_ROWS: usize = 100;

pub struct Layout {
    pub separator: u8,
    pub names: Vec<String>,
    /// The rows above the data, the header included.
    pub leading_rows: usize,
}

pub fn csv_reader<R: Read>(text: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text)
}

/// A cell's text. An apostrophe that only keeps a spreadsheet from seeing a formula is dropped.
pub fn cell_text(cell: &[u8]) -> String {
    let text = String::from_utf8_lossy(cell);
    let text = trimmed(&text);
    text.strip_prefix('\'')
        .filter(|rest| rest.trim_start().starts_with(['=', '+', '-', '@']))
        .unwrap_or(text)
        .into()
}

/// What two spellings of one name share. R's `read.csv` turns spaces into points.
pub fn name_key(name: &str) -> String {
    let name = name.nfkc().collect::<String>().to_lowercase();
    let words = name.split(|c: char| c.is_whitespace() || c == '_' || c == '.');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl Layout {
    /// The header is the row with most of the `expected` names and, among those, with most words.
    pub fn find(head: &[u8], expected: &[&str]) -> Result<Self> {
        let is_workbook =
            head.starts_with(b"PK\x03\x04") || head.get(..24).is_some_and(|start| start.contains(&0x1A));
        ensure!(!is_workbook, "it is a workbook or an archive, not text; save the sheet as CSV");
        let expected: HashSet<_> = expected.iter().map(|name| name_key(name)).collect();
        let mut best = None;
        for separator in SEPARATORS {
            let rows = first_rows(head, separator);
            for (position, row) in rows.iter().enumerate().filter(|(_, row)| row.len() > 1) {
                let merit = merit(row, &expected);
                if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                    let mut names: Vec<_> = row.iter().map(cell_text).collect();
                    if separator != b',' && has_row_names(row, &rows[position + 1..]) {
                        names.insert(0, String::new());
                    }
                    best = Some((merit, Self { separator, names, leading_rows: position + 1 }));
                }
            }
        }
        let names_found = best.as_ref().map_or(0, |((found, _), _)| *found);
        ensure!(
            names_found > 0 || !head.contains(&0),
            "it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8"
        );
        let Some((_, layout)) = best else {
            ensure!(!head.trim_ascii().is_empty(), "it is empty");
            bail!("no line has a comma, semicolon or tab between columns");
        };
        let columns = layout.names.len();
        ensure!(columns <= limits::COLUMNS, "it has {columns} columns; the limit is {}", limits::COLUMNS);
        Ok(layout)
    }
}

fn first_rows(head: &[u8], separator: u8) -> Vec<ByteRecord> {
    let mut rows: Vec<_> =
        csv_reader(head, separator).into_byte_records().take(HEAD_ROWS).flatten().collect();
    let is_cut = head.len() as u64 == HEAD_BYTES && rows.len() < HEAD_ROWS;
    if is_cut && rows.len() > 1 {
        rows.pop();
    }
    rows
}

/// How many expected names a row holds, and how many words. A row with a number has no words, so that
/// one whose label is also a column's name never beats the header. Nor does the first cell count,
/// since the column of row names has no name.
fn merit(row: &ByteRecord, expected: &HashSet<String>) -> (usize, usize) {
    let (mut found, mut words, mut has_number) = (HashSet::new(), 0, false);
    for (column, text) in row.iter().map(cell_text).enumerate().filter(|(_, text)| !text.is_empty()) {
        let name = expected.get(&name_key(&text));
        has_number =
            has_number || (name.is_none() && (number::is_number(&text) || number::is_missing(&text)));
        words += usize::from(column > 0);
        found.extend(name);
    }
    (found.len(), if has_number { 0 } else { words })
}

/// R's `write.table` starts each row with its name, and leaves that column out of the header.
fn has_row_names(header: &ByteRecord, rows: &[ByteRecord]) -> bool {
    let mut seen = HashSet::new();
    rows.iter().all(|row| row.len() == header.len() + 1 && seen.insert(&row[0]))
        && rows.iter().any(|row| !row[header.len()].trim_ascii().is_empty())
}
