//! Keeps `include/dxkit.h` equal to what the build script writes.

use crate::process::{cargo, output};
use crate::{out_folder, root};
use anyhow::{Context, Result};
use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};

pub fn committed_path() -> PathBuf {
    root().join("include/dxkit.h")
}

/// The header as cbindgen writes it now.
pub fn generate() -> Result<String> {
    let mut check = cargo();
    check.args(["check", "--quiet", "--package=dxkit", "--features=header,ffi", "--target-dir"]);
    // The first run reports faults for people; the second only says where OUT_DIR is.
    output(check.arg(out_folder("header")?))?;
    let messages = output(check.arg("--message-format=json"))?;
    let header = messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter_map(|message| Some(Path::new(message["out_dir"].as_str()?).join("dxkit.h")))
        .find(|path| path.exists());
    Ok(fs::read_to_string(header.context("the build script wrote no header")?)?)
}

pub fn rewrite() -> Result<()> {
    Ok(fs::write(committed_path(), generate()?)?)
}
