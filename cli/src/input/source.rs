//! A file as UTF-8 text that can be read more than once.

use anyhow::{Context, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// The detector is slow, so it sees only this much more than the text that woke it.
const SAMPLE_BYTES: u64 = 32 << 10;

pub struct Source {
    path: PathBuf,
    /// A pipe's contents.
    spool: Option<TempPath>,
    is_ascii: Cell<bool>,
    pub bytes: u64,
}

impl Source {
    /// Opens a file or a pipe. `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        Self::try_open(path).with_context(|| format!("{}: cannot read it", path.display()))
    }

    fn try_open(path: &Path) -> io::Result<Self> {
        let spool = if path == Path::new("-") {
            Some(spooled(io::stdin())?)
        } else if path.metadata()?.is_file() {
            None
        } else {
            Some(spooled(File::open(path)?)?)
        };
        let file = File::open(spool.as_deref().unwrap_or(path))?;
        Ok(Self { path: path.into(), spool, bytes: file.metadata()?.len(), is_ascii: Cell::new(true) })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// Of what has been read so far.
    pub fn is_ascii(&self) -> bool {
        self.is_ascii.get()
    }

    /// The text, from its start.
    pub fn text(&self) -> Result<Text<'_>> {
        let file = File::open(self.spool.as_deref().unwrap_or(&self.path))
            .with_context(|| format!("{}: cannot read it", self.name()))?;
        Ok(Text { file, decoded: None, is_ascii: &self.is_ascii })
    }

    /// The line on which the first text at or after `offset` stands, whatever the line ends are.
    pub fn line_at(&self, offset: u64) -> Result<u64> {
        let (mut line, mut previous) = (1, 0);
        for (position, byte) in (0..).zip(BufReader::new(self.text()?).bytes()) {
            match byte? {
                b'\n' if previous == b'\r' => previous = b'\n',
                end @ (b'\n' | b'\r') => (line, previous) = (line + 1, end),
                _ if position >= offset => break,
                other => previous = other,
            }
        }
        Ok(line)
    }
}

fn spooled(mut pipe: impl Read) -> io::Result<TempPath> {
    let mut copy = tempfile::NamedTempFile::new()?;
    io::copy(&mut pipe, &mut copy)?;
    Ok(copy.into_temp_path())
}

/// The encoding is settled where ASCII ends, however far down the file that is.
pub struct Text<'a> {
    file: File,
    decoded: Option<Box<dyn Read>>,
    is_ascii: &'a Cell<bool>,
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(decoded) = &mut self.decoded {
            return decoded.read(buffer);
        }
        let length = self.file.read(buffer)?;
        if buffer[..length].is_ascii() {
            return Ok(length);
        }
        self.is_ascii.set(false);
        let mut sample = buffer[..length].to_vec();
        let is_last = (&self.file).take(SAMPLE_BYTES).read_to_end(&mut sample)? < SAMPLE_BYTES as usize;
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&sample, is_last);
        // A western domain makes Windows-1252 the choice where the text is too short to tell.
        let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
        let rest = Cursor::new(sample).chain(self.file.try_clone()?);
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .strip_bom(true)
            .bom_override(true)
            .build(rest);
        self.decoded.insert(Box::new(decoder)).read(buffer)
    }
}
