//! The header, and the C and C++ programs, on the host.

use anyhow::Result;
use std::sync::LazyLock;
use xtask::library::{self, Library};
use xtask::process::output;
use xtask::program::WARNINGS;
use xtask::target::HOST;
use xtask::{ffi_tests, header};

static LIBRARY: LazyLock<Library> = LazyLock::new(|| library::build(&HOST).expect("the host library builds"));

#[test]
fn committed_header_is_what_cbindgen_writes() -> Result<()> {
    let is_current = std::fs::read_to_string(header::committed_path())? == header::generate()?;
    assert!(is_current, "include/dxkit.h is stale; run: cargo xtask header");
    Ok(())
}

#[test]
fn header_compiles_as_c99_and_cpp11() -> Result<()> {
    for (compiler, language, standard) in [("gcc", "c", "-std=c99"), ("g++", "c++", "-std=c++11")] {
        let flags = ["-fsyntax-only", standard, "-x", language];
        output(HOST.tool(compiler).args(WARNINGS).args(flags).arg(header::committed_path()))?;
    }
    Ok(())
}

#[test]
fn c_and_cpp_programs_pass() -> Result<()> {
    ffi_tests::programs("")?.iter().try_for_each(|program| program.run(&LIBRARY).map(drop))
}
