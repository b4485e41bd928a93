//! Shorthands for the tests of fitting.

use super::{assert_close, numbers, tolerance::FIT};
use dxkit::fit::{Design, Fit};
use serde_json::Value;

/// A fit in a workspace of exactly the stated size, which holds NaN and is never freed.
pub fn started(design: &Design) -> Fit<'static> {
    Fit::new(design, vec![f64::NAN; design.workspace_len()].leak()).unwrap()
}

/// Asserts that `actual` agrees with the numbers of `reference[key]`.
#[track_caller]
pub fn assert_all_close(actual: &[f64], reference: &Value, key: &str) {
    let wanted = numbers(&reference[key]);
    assert_eq!(actual.len(), wanted.len(), "{key}");
    for (index, (&actual, wanted)) in actual.iter().zip(wanted).enumerate() {
        assert_close(actual, wanted, FIT, &format!("{key}[{index}] of {}", reference["formula"]));
    }
}

/// A list of classes.
pub fn classes_of(list: &Value) -> Vec<u8> {
    numbers(list).iter().map(|&class| class as u8).collect()
}
