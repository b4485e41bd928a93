//! Tunes a Cortex-M build function by function, which stable Rust has no syntax for.
//!
//! A first compilation lists the functions, and LLVM then reads their attributes from a file. An
//! attribute changes how a function is compiled, never what it computes.

use crate::process::output;
use crate::symbols;
use crate::target::Target;
use anyhow::Result;
use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;

/// A function whose name holds one of these runs for each sample or row. The rest are made as small as
/// they can be: among other things, they share repeated runs of instructions.
const HOT: &[&str] = &[
    "kernel::",
    "dxk_cutoff_call",
    "dxk_quantise",
    "dxk_confusion_record",
    "confusion::batches",
    "dxk_multiclass_add",
    "dxk_grid_record",
    "dxk_roc_record",
    "ranging::state",
    "dxk_logistic_call",
    "dxk_logistic_logit",
    "dxk_logistic_probability",
    "logistic::checks",
    "check_as",
    "dxk_knn_query",
    "dxk_knn_index_query",
    "is_plainly_sound",
    "write_row",
    "knn::query",
    "knn::nearest",
    "knn::poll",
    "index::geometry",
    "index::sweep",
];

const LLVM_OPTIONS: [&str; 3] = [
    // That of `opt-level = "s"`, for all functions. With less inlining, checks that cannot fail stay in as panics.
    "-inline-threshold=50",
    "-align-loops=2",
    // A second round of scheduling would shuffle equal runs of instructions, which could then not be shared.
    "-disable-post-ra",
];

/// The arguments that `compilation`, a `cargo rustc` that writes `archive`, needs after its `--`.
pub fn arguments(target: &Target, mut compilation: Command, archive: &Path) -> Result<Vec<String>> {
    // Before any pass has run, every function still has a symbol.
    output(compilation.arg("-Cno-prepopulate-passes"))?;
    let mut table = String::new();
    for symbol in symbols::functions(target, archive)? {
        // Rust's Thumb targets keep a frame pointer, in one of the eight registers that short instructions reach.
        writeln!(table, "{symbol},frame-pointer=none")?;
        let name = rustc_demangle::demangle(&symbol).to_string();
        // A batch's C call only checks its arguments, once for all samples.
        let is_batch_call = name.starts_with("dxk_") && name.contains("_batch");
        if is_batch_call || !HOT.iter().any(|word| name.contains(word)) {
            writeln!(table, "{symbol},minsize")?;
        }
    }

    // Cargo sees a change in an argument, but not in a file that one names.
    let mut contents = DefaultHasher::new();
    table.hash(&mut contents);
    let path = archive.with_file_name(format!("attributes-{:x}.csv", contents.finish()));
    fs::write(&path, table)?;
    let table = format!("-forceattrs-csv-path={}", path.display());
    Ok(LLVM_OPTIONS.iter().chain([&table.as_str()]).map(|option| format!("-Cllvm-args={option}")).collect())
}
