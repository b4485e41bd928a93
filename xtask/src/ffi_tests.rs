//! Runs the programs in `ffi-tests`. Each checks its own results, and prints digests of their bits.

use crate::program::Program;
use crate::target::{BOARDS, HOST, Target};
use crate::{c_sources, library, root};
use anyhow::{Result, bail, ensure};

/// The programs whose file name contains `filter`.
pub fn programs(filter: &str) -> Result<Vec<Program>> {
    let sources = c_sources("ffi-tests")?;
    let programs: Vec<_> =
        sources.into_iter().map(Program::new).filter(|it| it.name().contains(filter)).collect();
    ensure!(!programs.is_empty(), "no program in ffi-tests matches {filter:?}");
    Ok(programs)
}

pub fn compare_boards(filter: &str, boards: &[&'static Target]) -> Result<()> {
    let programs = programs(filter)?;
    let host = library::build(&HOST)?;
    let expected: Vec<String> = programs.iter().map(|program| program.run(&host)).collect::<Result<_>>()?;
    for board in if boards.is_empty() { &BOARDS } else { boards } {
        let library = library::build(board)?;
        for (program, expected) in programs.iter().zip(&expected) {
            compare(&program.name(), board, expected, &program.run(&library)?)?;
        }
        println!("{}: {} programs give the host's bits", board.name, programs.len());
    }
    Ok(())
}

fn compare(program: &str, board: &Target, expected: &str, actual: &str) -> Result<()> {
    ensure!(!expected.is_empty(), "{program} prints nothing to compare");
    if let Some((expected, actual)) = expected.lines().zip(actual.lines()).find(|(left, right)| left != right)
    {
        bail!("{program} differs on {}:\n  host:  {expected}\n  board: {actual}", board.name);
    }
    ensure!(expected == actual, "{program} prints another number of lines on {}", board.name);
    Ok(())
}

pub fn sanitize(filter: &str) -> Result<()> {
    let library = library::build_sanitized()?;
    for program in programs(filter)? {
        let checks = ["-g", "-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all"];
        let program = program.with(checks).with([root().join("ffi-tests/support/on_panic.c")]);
        program.run(&library)?;
        println!("{}: clean", program.name());
    }
    Ok(())
}
