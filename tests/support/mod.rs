//! The reference data and expected values, for every integration test.

// Each test program uses only part of this.
#![allow(dead_code)]

pub mod fit;
pub mod snapshot;
pub mod tolerance;

use dxkit::Truth;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;
use std::path::{Path, PathBuf};

fn reference(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reference").join(file)
}

/// The contents of `tests/reference/expected/<name>.json`.
pub fn expected(name: &str) -> Value {
    let text = std::fs::read_to_string(reference(&format!("expected/{name}.json"))).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// A number, which may be written "Inf", "-Inf" or "NaN".
#[track_caller]
pub fn number(value: &Value) -> f64 {
    let parsed = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    parsed.unwrap_or_else(|| panic!("{value} is not a number"))
}

/// The numbers of a list, or of a matrix row by row.
#[track_caller]
pub fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(|| vec![number(value)], |items| items.iter().flat_map(numbers).collect())
}

/// The `rows` of `table` in the expected values named `file`.
pub fn rows<const N: usize>(file: &str, table: &str) -> Vec<[f64; N]> {
    let values = numbers(&expected(file)[table]["rows"]);
    let (rows, rest) = values.as_chunks();
    assert!(!rows.is_empty() && rest.is_empty());
    rows.to_vec()
}

/// Asserts that `actual` is within a relative `tolerance` of `expected`. Infinities must be equal.
#[track_caller]
pub fn assert_close(actual: f64, expected: f64, tolerance: f64, what: &str) {
    let is_close = expected.is_finite() && (actual - expected).abs() <= tolerance * expected.abs();
    assert!(actual == expected || is_close, "{what}: {actual:e}, expected {expected:e}");
}

/// The training or the test rows of a data set.
pub struct Split {
    pub rows: Vec<Vec<f64>>,
    /// Classes in alphabetical order, so in `wdbc` malignant is 1.
    pub labels: Vec<u8>,
    /// Each row's position in the file.
    pub positions: Vec<usize>,
}

impl Split {
    /// `name` is "wdbc" or "iris", and `split` is "train" or "test".
    pub fn load(name: &str, split: &str) -> Self {
        let mut reader = csv::Reader::from_path(reference(&format!("data/{name}.csv"))).unwrap();
        let records: Vec<_> = reader.records().map(Result::unwrap).collect();
        let features = records[0].len() - 2;
        let classes: std::collections::BTreeSet<_> = records.iter().map(|record| &record[features]).collect();
        let positions: Vec<_> =
            (0..records.len()).filter(|&at| &records[at][features + 1] == split).collect();
        let chosen = || positions.iter().map(|&at| &records[at]);
        Self {
            rows: chosen()
                .map(|row| row.iter().take(features).map(|cell| cell.parse().unwrap()).collect())
                .collect(),
            labels: chosen().map(|row| classes.range(..&row[features]).count() as u8).collect(),
            positions,
        }
    }

    /// The chosen columns, row by row.
    pub fn columns(&self, columns: &[usize]) -> Vec<f64> {
        self.rows.iter().flat_map(|row| columns.iter().map(|&column| row[column])).collect()
    }

    pub fn truths(&self) -> Vec<Truth> {
        self.labels.iter().map(|&label| Truth::from(label == 1)).collect()
    }
}

/// Seeded inputs for property tests, made without the library.
pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        (self.0.next_u64() % limit as u64) as usize
    }

    /// Uniform on [0, 1).
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Standard normal, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.unit()).ln()).sqrt() * (std::f64::consts::TAU * self.unit()).cos()
    }

    /// Any finite `f32`, with every exponent as likely.
    pub fn any_f32(&mut self) -> f32 {
        std::iter::repeat_with(|| f32::from_bits(self.0.next_u32())).find(|value| value.is_finite()).unwrap()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
