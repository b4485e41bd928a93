//! Values as C and Rust spell them.

use dxkit::inputs::{Interaction, Range};
use dxkit::knn::{KnnScale, KnnScaleI16};
use std::fmt::Write;

const LINE_WIDTH: usize = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Rust,
}

impl Language {
    pub fn pick<T>(self, c: T, rust: T) -> T {
        if self == Self::C { c } else { rust }
    }

    /// C++11 has no designated initialisers, so in C the fields go by their order.
    fn record<T: Literal>(self, fields: &[(&str, String)]) -> String {
        let field = |(name, value): &(&str, String)| self.pick(value.clone(), format!("{name}: {value}"));
        let fields = fields.iter().map(field).collect::<Vec<_>>().join(", ");
        self.pick(format!("{{{fields}}}"), format!("{} {{ {fields} }}", T::TYPES[1]))
    }

    pub fn list<T: Literal>(self, items: &[T]) -> String {
        let items = items.iter().map(|item| item.literal(self)).collect::<Vec<_>>().join(", ");
        self.pick(format!("{{{items}}}"), format!("[{items}]"))
    }

    /// The items of a long list, on indented lines.
    pub fn lines(items: impl Iterator<Item = String>) -> String {
        let (mut text, mut line_start) = (String::from("   "), 0);
        for item in items {
            if text.len() - line_start + item.len() + 2 > LINE_WIDTH && text.len() - line_start > 3 {
                line_start = text.len() + 1;
                text.push_str("\n   ");
            }
            text.extend([" ", &item, ","]);
        }
        text
    }
}

pub trait Literal {
    /// The type's names in C and in Rust.
    const TYPES: [&'static str; 2];

    fn literal(&self, language: Language) -> String;
}

macro_rules! integers {
    ($($type:ident as $c_type:literal,)*) => {$(
        impl Literal for $type {
            const TYPES: [&'static str; 2] = [$c_type, stringify!($type)];

            fn literal(&self, _: Language) -> String {
                self.to_string()
            }
        }
    )*};
}

integers! {
    u8 as "uint8_t",
    i16 as "int16_t",
    u16 as "uint16_t",
}

impl Literal for u32 {
    const TYPES: [&'static str; 2] = ["uint32_t", "u32"];

    fn literal(&self, language: Language) -> String {
        format!("{self:#010x}{}", language.pick("u", ""))
    }
}

/// The shortest decimal that reads back as the same bits. Exports hold only finite floats.
impl Literal for f32 {
    const TYPES: [&'static str; 2] = ["float", "f32"];

    fn literal(&self, language: Language) -> String {
        format!("{self:?}{}", language.pick("f", ""))
    }
}

/// Only ASCII reaches the source, so no compiler's character set, trigraphs or comments can change the text.
impl Literal for String {
    const TYPES: [&'static str; 2] = ["char *const", "&str"];

    fn literal(&self, language: Language) -> String {
        if language == Language::Rust {
            return format!("\"{}\"", self.escape_default());
        }
        let mut text = String::from('"');
        for byte in self.bytes() {
            match byte {
                b' '..=b'~' if !b"\"\\?".contains(&byte) => text.push(byte.into()),
                _ => _ = write!(text, "\\{byte:03o}"),
            }
        }
        text + "\""
    }
}

macro_rules! records {
    ($($type:ident as $c_type:literal in $module:literal { $($field:ident),* })*) => {$(
        impl Literal for $type {
            const TYPES: [&'static str; 2] = [$c_type, concat!($module, "::", stringify!($type))];

            fn literal(&self, language: Language) -> String {
                let Self { $($field),* } = self;
                language.record::<Self>(&[$((stringify!($field), $field.literal(language))),*])
            }
        }
    )*};
}

records! {
    Range as "dxk_range" in "dxkit::inputs" { min, max }
    KnnScale as "dxk_knn_scale" in "dxkit::knn" { centre, gain }
    KnnScaleI16 as "dxk_knn_scale_i16" in "dxkit::knn" { centre, gain, min, max }
}

impl Literal for Interaction {
    const TYPES: [&'static str; 2] = ["dxk_interaction", "dxkit::inputs::Interaction"];

    fn literal(&self, language: Language) -> String {
        language.record::<Self>(&[("order", self.order.to_string()), ("inputs", language.list(&self.inputs))])
    }
}
