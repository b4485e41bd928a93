//! Output files: all of them whole, or none, and never over an input.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// Files that are written beside their places, and moved there once all are complete.
pub struct Outputs(Vec<(PathBuf, NamedTempFile)>);

impl Outputs {
    /// Fails now, before any long work, if an output cannot be written or would replace an input.
    pub fn check(outputs: &[&Path], inputs: &[&Path]) -> Result<Self> {
        let mut targets = Vec::new();
        for &path in outputs {
            let name = path.display();
            ensure!(
                !inputs.iter().any(|input| is_same_file(path, input)),
                "{name}: an input cannot be an output too"
            );
            let (target, _) = stage(path).with_context(|| format!("{name}: cannot write it"))?;
            ensure!(!targets.contains(&target), "{name}: it is named for two outputs");
            targets.push(target);
        }
        Ok(Self(Vec::new()))
    }

    pub fn write(&mut self, path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let staged = stage(path).and_then(|(target, file)| {
            let mut writer = BufWriter::new(file);
            contents(&mut writer)?;
            let file = writer.into_inner()?;
            file.as_file().sync_all()?;
            Ok((target, file))
        });
        self.0.push(staged.with_context(|| format!("{}: cannot write it", path.display()))?);
        Ok(())
    }

    pub fn write_bytes(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.write(path, |writer| Ok(writer.write_all(bytes)?))
    }

    pub fn commit(self) -> Result<()> {
        self.0.into_iter().try_for_each(|(target, file)| {
            file.persist(&target).map(drop).with_context(|| format!("{}: cannot write it", target.display()))
        })
    }
}

/// `path` with its links followed, and a new file beside that.
fn stage(path: &Path) -> Result<(PathBuf, NamedTempFile)> {
    let existing = fs::metadata(path).ok();
    let target = if let Some(existing) = &existing {
        ensure!(existing.is_file(), "it is not a regular file");
        ensure!(!existing.permissions().readonly(), "it is read-only");
        fs::canonicalize(path)?
    } else {
        ensure!(!path.to_string_lossy().ends_with(std::path::is_separator), "it names a folder");
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).context("it has no file name")?;
        fs::canonicalize(folder)?.join(name)
    };
    let mut builder = tempfile::Builder::new();
    // A temporary file is private by default; an output gets what any new file would.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let file = builder.prefix(".dxkit-").tempfile_in(target.parent().context("it has no folder")?)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    Ok((target, file))
}

/// Whether two names lead to one file. `-` is standard input, which may be redirected from a file.
pub fn is_same_file(path: &Path, other: &Path) -> bool {
    let identity = |path: &Path| {
        file_id::get_file_id(if path == Path::new("-") { Path::new("/dev/stdin") } else { path }).ok()
    };
    identity(path).is_some_and(|found| Some(found) == identity(other))
}
