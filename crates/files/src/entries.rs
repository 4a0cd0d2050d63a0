//! The games of a PGN file or the positions of an EPD file, whichever it turns out to be.

use std::{
    io::{BufRead, Cursor, Read},
    path::{Path, PathBuf},
};

use gerenuk_chess::{
    Epd,
    pgn::{self, Pgn},
};

use crate::{FileError, InFile, open_text};

const MAX_LINE_BYTES: u64 = 1 << 20;
/// This much of a file says what it is.
const SAMPLE_BYTES: u64 = 4096;

/// One thing in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entry {
    /// From PGN.
    Game(Pgn),
    /// From EPD, or from a list of FENs.
    Position(Epd),
}

/// The entries of one file, read as they are needed. After a broken one it goes on with the next.
/// A file with none at all gives one error.
pub struct Entries {
    path: PathBuf,
    format: Format,
    has_given_any: bool,
}

enum Format {
    Pgn(Box<pgn::Reader<Box<dyn BufRead>>>),
    /// With the number of the last line read.
    Epd(Box<dyn BufRead>, u64),
}

impl Entries {
    /// Opens a file as [`open_text`] does.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (mut text, mut sample) = (open_text(path)?, Vec::new());
        text.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample).in_file(path)?;
        if sample.iter().filter(|&&byte| byte < b'\t').count() > sample.len() / 64 + 1
            && !sample.starts_with(b"[")
        {
            return Err(FileError::new(path, "this is not text, so neither PGN nor EPD"));
        }
        let is_epd = is_epd(&String::from_utf8_lossy(&sample));
        let text: Box<dyn BufRead> = Box::new(Cursor::new(sample).chain(text));
        let format = if is_epd {
            Format::Epd(text, 0)
        } else {
            Format::Pgn(Box::new(pgn::Reader::new(text)))
        };
        Ok(Self { path: path.into(), format, has_given_any: false })
    }
}

/// A board at the start of a line, before any tag, settles it.
fn is_epd(sample: &str) -> bool {
    let mut lines = sample.lines().map(str::trim_start).take_while(|line| !line.starts_with('['));
    lines.any(|line| {
        line.split_whitespace()
            .take(3)
            .any(|word| word.matches('/').count() >= 5 && !word.contains("//"))
    })
}

fn next_position(text: &mut Box<dyn BufRead>, number: &mut u64) -> Option<Result<Epd, String>> {
    let mut line = String::new();
    let fault = loop {
        line.clear();
        *number += 1;
        match text.by_ref().take(MAX_LINE_BYTES + 1).read_line(&mut line) {
            Ok(0) => return None,
            Ok(length) if length as u64 > MAX_LINE_BYTES => {
                break format!("longer than the limit of {MAX_LINE_BYTES} bytes");
            }
            Err(cause) => break cause.to_string(),
            Ok(_) if line.trim().is_empty() || line.trim_start().starts_with(['#', '%', ';']) => {}
            Ok(_) => return Some(line.parse().map_err(|cause| format!("line {number}: {cause}"))),
        }
    };
    *text = Box::new(std::io::empty());
    Some(Err(format!("line {number}: {fault}; the rest of the file is not read")))
}

impl Iterator for Entries {
    type Item = Result<Entry, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = match &mut self.format {
            Format::Pgn(games) => {
                games.next().map(|game| game.map(Entry::Game).in_file(&self.path))
            }
            Format::Epd(text, line) => {
                next_position(text, line).map(|epd| epd.map(Entry::Position).in_file(&self.path))
            }
        };
        let is_first = !std::mem::replace(&mut self.has_given_any, true);
        entry.or_else(|| {
            is_first.then(|| Err(FileError::new(&self.path, "holds no games or positions")))
        })
    }
}
