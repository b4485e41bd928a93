//! Users' text inside messages and plain-text reports.

use std::fmt::Display;

const LONGEST_QUOTE: usize = 60;
const LONGEST_LIST: usize = 8;

/// `text` with escapes for the characters that would steer a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// `text` cut to about `length` characters.
pub fn shortened(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}...", printable(&text[..end])),
        None => printable(text),
    }
}

pub fn quoted(text: &str) -> String {
    format!("'{}'", shortened(text, LONGEST_QUOTE))
}

/// The first few of `texts`, quoted.
pub fn listed(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut texts = texts.into_iter();
    let first: Vec<_> = texts.by_ref().take(LONGEST_LIST).map(|text| quoted(text.as_ref())).collect();
    match texts.count() {
        0 => first.join(", "),
        rest => format!("{} and {rest} more", first.join(", ")),
    }
}

/// "1 row" or "2 rows".
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    format!("{count} {noun}{}", if count == N::from(1) { "" } else { "s" })
}
