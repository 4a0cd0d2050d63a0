//! The results of a match so far, one JSON line for each pair, as `docs/formats.md` describes.

use std::{
    fs::File,
    io::{Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use gerenuk_files::InFile;
use serde::{Deserialize, Serialize};

use super::Pair;

const FORMAT: u32 = 1;
const MAX_BYTES: u64 = 4 << 30;

/// The first line.
#[derive(Clone, Serialize, Deserialize)]
pub struct Heading {
    journal: u32,
    pub title: String,
    pub sprt: Option<[f64; 2]>,
}

impl Heading {
    pub fn new(title: String, sprt: Option<[f64; 2]>) -> Self {
        Self { journal: FORMAT, title, sprt }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// A checksum of the conditions, the opening, the engines and their files.
    pub fixture: u32,
    /// The length of the PGN file once these games were in it.
    pub pgn_bytes: Option<u64>,
    #[serde(flatten)]
    pub pair: Pair,
}

/// Whether a file begins as a journal does.
pub fn is_journal(path: &Path) -> bool {
    let mut start = [0; 10];
    let text = gerenuk_files::open_text(path);
    text.is_ok_and(|mut text| text.read_exact(&mut start).is_ok()) && &start == br#"{"journal""#
}

/// A last line that was cut short is left out.
pub fn read(path: &Path) -> Result<(Heading, Vec<Entry>)> {
    let (name, text) = (path.display(), gerenuk_files::read_text(path, MAX_BYTES)?);
    let mut lines = (1..).zip(text.split_inclusive('\n')).filter(|line| !line.1.trim().is_empty());
    let heading = lines.next().and_then(|(_, line)| serde_json::from_str::<Heading>(line).ok());
    let heading = heading.ok_or("not a journal of games").in_file(path)?;
    let format = heading.journal;
    ensure!(format == FORMAT, "{name}: format {format} is unknown to this program");
    let mut entries = Vec::new();
    for (number, line) in lines {
        match serde_json::from_str::<Entry>(line).ok().filter(|entry| entry.pair.is_sound()) {
            Some(entry) => entries.push(entry),
            None => ensure!(!line.ends_with('\n'), "{name}: line {number} is not a pair of games"),
        }
    }
    Ok((heading, entries))
}

/// A journal that is being added to.
pub struct Journal {
    pub path: PathBuf,
    file: File,
}

impl Journal {
    /// Returns it with the entries that it has.
    pub fn open(path: &Path, heading: &Heading) -> Result<(Self, Vec<Entry>)> {
        let (heading, entries) = match path.metadata() {
            Ok(found) if found.len() > 0 => read(path)?,
            _ => (heading.clone(), Vec::new()),
        };
        // Written afresh, since its last line may be broken.
        let mut text = line_of(&heading)?;
        for entry in &entries {
            text += &line_of(entry)?;
        }
        gerenuk_files::write(path, text)?;
        let file = File::options().append(true).open(path).in_file(path)?;
        Ok((Self { path: path.into(), file }, entries))
    }

    pub fn add(&mut self, entry: &Entry) -> Result<()> {
        Ok(self.file.write_all(line_of(entry)?.as_bytes()).in_file(&self.path)?)
    }
}

fn line_of(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}
