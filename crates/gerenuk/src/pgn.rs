//! `gerenuk pgn`.

use std::{
    io::{self, BufWriter, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, bail};
use gerenuk_chess::{Game, pgn::Pgn};
use gerenuk_files::{Draft, Entries, Entry};
use serde_json::{Map, Value, json};

use crate::display;

/// Check the games of a PGN file, and print them as clean PGN
///
/// A broken game is reported and left out, and the exit status is then 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  gerenuk pgn messy.pgn --out clean.pgn
  gerenuk pgn lichess.pgn.zst --json")]
pub struct Arguments {
    /// PGN or EPD, plain, .gz or .zst; - for standard input
    file: PathBuf,
    /// Print one object a game: its tags, its plies and its last FEN, or its error
    #[arg(long)]
    json: bool,
    /// Write to this file, once all is read
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let entries = Entries::open(&self.file)?;
        let Some(path) = self.out.as_ref().filter(|path| path.as_os_str() != "-") else {
            let is_terminal = io::stdout().is_terminal();
            return Ok(self
                .convert(entries, &mut BufWriter::new(io::stdout().lock()), is_terminal)?
                .status());
        };
        let mut draft = Draft::new(path)?;
        let tally = self.convert(entries, &mut draft, false)?;
        if tally.broken > 0 && (is_same_file(path, &self.file) || tally.sound == 0) {
            bail!("{} is left as it was, so that nothing is lost", path.display());
        }
        draft.save()?;
        Ok(tally.status())
    }

    fn convert(
        &self,
        entries: Entries,
        out: &mut impl Write,
        is_terminal: bool,
    ) -> io::Result<Tally> {
        let mut tally = Tally::default();
        for entry in entries {
            let text = match entry.map(as_game) {
                Ok(pgn) => {
                    tally.sound += 1;
                    if self.json { summary(&pgn).to_string() } else { pgn.to_string() }
                }
                Err(error) => {
                    tally.broken += 1;
                    out.flush()?;
                    display::complain(&error);
                    if !self.json {
                        continue;
                    }
                    json!({ "error": error.cause() }).to_string()
                }
            };
            writeln!(out, "{}", if is_terminal { display::harmless(&text) } else { text })?;
        }
        out.flush().map(|()| tally)
    }
}

#[derive(Default)]
struct Tally {
    sound: u64,
    broken: u64,
}

impl Tally {
    fn status(&self) -> ExitCode {
        ExitCode::from(u8::from(self.broken > 0))
    }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// A position becomes a game with no moves, and its operations a comment.
pub fn as_game(entry: Entry) -> Pgn {
    match entry {
        Entry::Game(pgn) => pgn,
        Entry::Position(epd) => {
            let mut pgn = Pgn::new(&Game::new(epd.position), None);
            let operations = epd
                .operations
                .iter()
                .map(|(opcode, operands)| format!("{opcode} {}", operands.join(" ")));
            pgn.main_line.comments.extend(operations);
            pgn
        }
    }
}

pub fn tags(pgn: &Pgn) -> Map<String, Value> {
    pgn.tags.iter().map(|(name, value)| (name.clone(), json!(value))).collect()
}

fn summary(pgn: &Pgn) -> Value {
    let plies = &pgn.main_line.plies;
    let end = plies.iter().fold(pgn.start.clone(), |position, ply| ply.after(&position));
    json!({ "tags": tags(pgn), "plies": plies.len(), "fen": end.fen() })
}
