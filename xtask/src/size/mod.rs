//! Measures flash, static RAM and the worst stack of the M4F archive, and holds them to budgets.

mod budgets;
mod stack;

use crate::library::{self, Library};
use crate::process::output;
use crate::target::M4F;
use crate::{out_folder, symbols};
use anyhow::{Context, Result, ensure};
use budgets::{EVERYTHING, EVERYTHING_CEILING, PARTS, stack_budget};
use stack::CallGraph;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Prints a table of the parts and, with `each_call`, one of every call's stack.
pub fn report(each_call: bool, hold_total: bool) -> Result<()> {
    let library = library::build(&M4F)?;
    let exported = symbols::exported(&M4F, &library.archive())?;
    let stacks = worst_stacks(&link(&library, exported.iter())?)?;
    let mut overruns = Vec::new();

    println!("| Part | Flash (B) | Budget | Static RAM (B) | Worst stack (B) |\n|---|---:|---:|---:|---:|");
    for part in PARTS {
        let calls = part.calls(&exported)?;
        let [flash, ram] = flash_and_ram(&link(&library, calls.iter().copied())?)?;
        let stack = calls.iter().map(|&call| stacks[call]).max().unwrap_or(0);
        let budget = part.flash_budget.map_or(String::new(), |bytes| bytes.to_string());
        println!("| {} | {flash} | {budget} | {ram} | {stack} |", part.name);
        let limit =
            if hold_total && part.name == EVERYTHING { Some(EVERYTHING_CEILING) } else { part.flash_budget };
        if limit.is_some_and(|limit| flash > limit) || ram > 0 {
            overruns.push(format!("{}: {flash} B of flash and {ram} B of RAM", part.name));
        }
    }
    if each_call {
        println!("\n| Call | Worst stack (B) | Budget |\n|---|---:|---:|");
    }
    for (call, &stack) in &stacks {
        if each_call {
            println!("| {call} | {stack} | {} |", stack_budget(call));
        }
        if stack > stack_budget(call) {
            overruns.push(format!("{call}: {stack} B of stack, against {}", stack_budget(call)));
        }
    }
    ensure!(overruns.is_empty(), "over budget:\n  {}", overruns.join("\n  "));
    Ok(())
}

/// Links `calls` and all that they need, from the archive and the C library, and nothing else.
pub fn link<'a>(library: &Library, calls: impl Iterator<Item = &'a String>) -> Result<PathBuf> {
    let linked = out_folder("size")?.join(format!("{}.elf", library.target.name));
    let mut gcc = library.target.tool("gcc");
    gcc.args(library.target.c_flags).args(["-nostartfiles", "-Wl,--gc-sections,--entry=0,-z,noexecstack"]);
    gcc.args(calls.map(|call| format!("-Wl,--require-defined={call}")));
    output(gcc.arg(library.archive()).arg("-o").arg(&linked))?;
    Ok(linked)
}

fn flash_and_ram(linked: &Path) -> Result<[u64; 2]> {
    let table = output(M4F.tool("size").arg(linked))?;
    let row = table.lines().nth(1).context("size printed no row")?;
    let sizes: Vec<u64> = row.split_whitespace().take(3).map(str::parse).collect::<Result<_, _>>()?;
    let [text, data, bss] = sizes[..] else { anyhow::bail!("size printed {row:?}") };
    Ok([text + data, data + bss])
}

fn worst_stacks(linked: &Path) -> Result<BTreeMap<String, u64>> {
    let flags = ["--disassemble", "--no-show-raw-insn", "--demangle"];
    let graph = CallGraph::parse(&output(M4F.tool("objdump").args(flags).arg(linked))?)?;
    let mut stacks = BTreeMap::new();
    // By address, since calls with equal code share one body, which the listing names once.
    for line in output(M4F.tool("nm").arg(linked))?.lines() {
        if let Some((address, call)) = line.split_once(" T ").filter(|(_, name)| name.starts_with("dxk_")) {
            let worst = graph.worst(u64::from_str_radix(address, 16)?).with_context(|| call.to_owned())?;
            stacks.insert(call.to_owned(), worst);
        }
    }
    Ok(stacks)
}
