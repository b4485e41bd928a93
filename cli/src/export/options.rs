//! The options of `--export`.

use crate::input::name_key;
use crate::options::{Usage, finite};
use crate::words::{listed, quoted};
use anyhow::{Result, ensure};
use dxkit::inputs::Range;
use std::path::{Path, PathBuf};

/// The words that C or C++ would not take as a variable's name.
const KEYWORDS: &str = "\
    alignas alignof and asm auto bitand bitor bool break case catch char class compl concept const \
    constexpr continue decltype default delete do double else enum explicit export extern false float \
    for friend goto if inline int long main mutable namespace new noexcept not nullptr operator or \
    private protected public register requires restrict return short signed sizeof static struct switch \
    template this throw true try typedef typeid typename typeof union unsigned using virtual void \
    volatile while xor";
/// The variables of the header's check, which would hide a model of the same name.
const LOCALS: &str = "counts known likeliest output outputs row scratch shares status vote";

#[derive(clap::Args)]
#[command(next_help_heading = "Exporting the model")]
pub struct Exporting {
    /// Write the model as a C header (.h), Rust source (.rs) or a snapshot (.dxk). It may be repeated
    #[arg(long, value_name = "FILE", value_parser = target)]
    pub export: Vec<Target>,
    /// The model's name in the source [default: the file's name]
    #[arg(long, requires = "export", value_parser = name)]
    name: Option<String>,
    /// Export a model that takes 16-bit codes, for parts without an FPU
    #[arg(long = "i16", requires = "export")]
    pub is_integer: bool,
    /// An input's valid range, outside which the device refuses a sample. Repeat it for each
    #[arg(long, value_name = "NAME=MIN:MAX", requires = "export", value_parser = named_range)]
    range: Vec<(String, Range)>,
}

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub format: Format,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    C,
    Rust,
    Snapshot,
}

impl Exporting {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.export.iter().map(|target| target.path.as_path())
    }

    pub fn name_in(&self, path: &Path) -> String {
        self.name.clone().unwrap_or_else(|| {
            let stem = identifier(&path.file_stem().unwrap_or_default().to_string_lossy()).to_lowercase();
            name(&stem).unwrap_or_else(|_| format!("model_{stem}").trim_end_matches('_').into())
        })
    }

    /// The range that was given for each of `inputs`, if any.
    pub fn stated_ranges(&self, inputs: &[String]) -> Result<Vec<Option<Range>>> {
        let mut ranges = vec![None; inputs.len()];
        for (name, range) in &self.range {
            let position = inputs.iter().position(|input| input == name);
            let position =
                position.or_else(|| inputs.iter().position(|input| name_key(input) == name_key(name)));
            let unknown =
                || Usage(format!("--range names {}, but the inputs are {}", quoted(name), listed(inputs)));
            let earlier = ranges[position.ok_or_else(unknown)?].replace(*range);
            ensure!(earlier.is_none(), Usage(format!("--range names {} twice", quoted(name))));
        }
        Ok(ranges)
    }
}

/// `text` in ASCII letters and digits, with an underscore for each run of anything else. Other letters are
/// respelt, since dropping one would turn µg into g.
pub fn identifier(text: &str) -> String {
    any_ascii::any_ascii(text)
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

fn target(text: &str) -> Result<Target, String> {
    let path = PathBuf::from(text);
    let format = match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "h" | "hpp" => Format::C,
        "rs" => Format::Rust,
        "dxk" => Format::Snapshot,
        _ => return Err("the name must end in .h, .rs or .dxk".into()),
    };
    Ok(Target { path, format })
}

fn name(text: &str) -> Result<String, String> {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic()) || identifier(text) != text {
        Err("a name is a letter, then letters, digits and single underscores".into())
    } else if text.to_lowercase().starts_with("dxk")
        || KEYWORDS.split(' ').chain(LOCALS.split(' ')).any(|keyword| keyword == text)
    {
        Err("C, C++ or dxkit has taken that name".into())
    } else {
        Ok(text.into())
    }
}

fn named_range(text: &str) -> Result<(String, Range), String> {
    let parts = text.rsplit_once('=').and_then(|(name, ends)| Some((name, ends.split_once(':')?)));
    let (name, (min, max)) = parts.ok_or("write it as NAME=MIN:MAX, such as glucose=0.5:40")?;
    let range = Range { min: finite(min)? as f32, max: finite(max)? as f32 };
    if range.min < range.max && range.has_codes() {
        Ok((name.into(), range))
    } else {
        Err("MIN must be below MAX, and both must fit 32-bit floats".into())
    }
}
