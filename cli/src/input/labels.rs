//! The different labels of a column, whatever their case and spacing.

use super::number;
use std::cmp::Ordering;
use unicode_normalization::UnicodeNormalization;

/// From here on, different codes such as lot numbers can round to one `f64`.
const EXACT_INTEGERS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// What two spellings of one label share.
pub fn label_key(label: &str) -> String {
    let label = number::trimmed(label);
    match number::parse_either(label).filter(|number| number.abs() < EXACT_INTEGERS) {
        // Adding zero turns minus zero into zero.
        Some(number) => (number + 0.0).to_string(),
        None => label
            .trim_end_matches('.')
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .nfkc()
            .collect::<String>()
            .to_lowercase(),
    }
}

/// Numbers by value, then words by their letters.
pub fn key_order(left: &str, right: &str) -> Ordering {
    let value = |key: &str| number::parse_either(key).unwrap_or(f64::INFINITY);
    value(left).total_cmp(&value(right)).then_with(|| left.cmp(right))
}

#[derive(Clone, Debug)]
pub struct Label {
    /// The commonest spelling.
    pub text: String,
    pub key: String,
    pub rows: usize,
    /// Where the first row with this label starts in the file.
    pub first_offset: u64,
}

/// The labels of one column, in order. A cell's code is its label's position here.
#[derive(Clone, Debug, Default)]
pub struct Labels(pub Vec<Label>);

impl Labels {
    pub fn position(&self, label: &str) -> Option<usize> {
        let key = label_key(label);
        self.0.iter().position(|label| label.key == key)
    }

    pub fn texts(&self) -> Vec<String> {
        self.0.iter().map(|label| label.text.clone()).collect()
    }
}
