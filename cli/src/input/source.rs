//! A file as UTF-8 text that can be read more than once.

use anyhow::{Context, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

const CHUNK_BYTES: usize = 32 << 10;

pub struct Source {
    path: PathBuf,
    /// A pipe's contents.
    spool: Option<TempPath>,
    /// `None` for ASCII.
    encoding: Option<&'static Encoding>,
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
        Ok(Self { path: path.into(), spool, bytes: file.metadata()?.len(), encoding: encoding_of(file)? })
    }

    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    pub fn is_ascii(&self) -> bool {
        self.encoding.is_none()
    }

    /// The text, from its start.
    pub fn text(&self) -> Result<impl Read + use<>> {
        let file = File::open(self.spool.as_deref().unwrap_or(&self.path))
            .with_context(|| format!("{}: cannot read it", self.name()))?;
        Ok(DecodeReaderBytesBuilder::new()
            .encoding(self.encoding)
            .bom_override(true)
            .strip_bom(true)
            .build(file))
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

/// The detector is slow past ASCII, so it sees two chunks from where ASCII ends.
fn encoding_of(file: File) -> io::Result<Option<&'static Encoding>> {
    let mut reader = BufReader::with_capacity(CHUNK_BYTES, file);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let mut chunks_past_ascii = 0;
    while chunks_past_ascii < 2 {
        let chunk = reader.fill_buf()?;
        let length = chunk.len();
        chunks_past_ascii += usize::from(detector.feed(chunk, length == 0));
        if length == 0 {
            break;
        }
        reader.consume(length);
    }
    // A western domain makes Windows-1252 the choice where the text is too short to tell.
    Ok((chunks_past_ascii > 0).then(|| detector.guess(Some(b"uk"), Utf8Detection::Allow)))
}
