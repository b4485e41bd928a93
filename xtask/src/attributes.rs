//! Tunes a Cortex-M build function by function, which stable Rust has no syntax for.
//!
//! A first compilation lists the functions, and LLVM then reads their attributes from a file. An
//! attribute changes how a function is compiled, never what it computes.

use crate::process::output;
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
    "record",
    "dxk_multiclass_add",
    "dxk_cutoff_call",
    "dxk_quantise",
    "ranging::state",
    "dxk_logistic_call",
    "dxk_logistic_logit",
    "dxk_logistic_probability",
    "logistic::any",
    "logistic::checks",
    "dxk_knn_query",
    "dxk_knn_index_query",
    "knn::query",
    "knn::request",
    "knn::nearest",
    "knn::poll",
    "index::geometry",
    "index::sweep",
    "write_row",
];

const LLVM_OPTIONS: [&str; 3] = [
    // That of `opt-level = "s"`, for all functions. With less inlining, checks that cannot fail stay in as panics.
    "-inline-threshold=50",
    "-align-loops=2",
    // A second round of scheduling would shuffle equal runs of instructions, which could then not be shared.
    "-disable-post-ra",
];

/// Runs `listing`, a `cargo rustc`, and returns the arguments that the same command needs after `--`.
pub fn arguments(mut listing: Command, folder: &Path) -> Result<Vec<String>> {
    let functions = folder.join("functions.ll");
    let emit = format!("--emit=llvm-ir={}", functions.display());
    output(listing.args(["-Cno-prepopulate-passes", "-Clto=off", &emit]))?;
    let table = table(&fs::read_to_string(functions)?)?;

    // Cargo sees a change in an argument, but not in a file that one names.
    let mut contents = DefaultHasher::new();
    table.hash(&mut contents);
    let path = folder.join(format!("attributes-{:x}.csv", contents.finish()));
    fs::write(&path, table)?;
    let table = format!("-forceattrs-csv-path={}", path.display());
    Ok(LLVM_OPTIONS.iter().chain([&table.as_str()]).map(|option| format!("-Cllvm-args={option}")).collect())
}

fn table(llvm_ir: &str) -> Result<String> {
    let mut table = String::new();
    for line in llvm_ir.lines().filter(|line| line.starts_with("define ")) {
        let Some(symbol) = line.split('@').nth(1).and_then(|rest| rest.split('(').next()) else { continue };
        let symbol = symbol.trim_matches('"');
        // Rust's Thumb targets keep a frame pointer, in one of the eight registers that short instructions reach.
        writeln!(table, "{symbol},frame-pointer=none")?;
        let name = rustc_demangle::demangle(symbol).to_string();
        if !HOT.iter().any(|word| name.contains(word)) {
            writeln!(table, "{symbol},minsize")?;
        }
    }
    Ok(table)
}
