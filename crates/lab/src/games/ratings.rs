//! `gerenuk-lab ratings`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gerenuk_arena::{Rating, Results};
use gerenuk_chess::Color;
use gerenuk_files::{Entries, Entry};

use super::journal;
use crate::progress;

/// Rate the players of any games, with 95% intervals.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gerenuk-lab ratings games.pgn --anchor Ethereal=3300")]
pub struct Arguments {
    /// PGN files, or journals of matches
    #[arg(required = true)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    anchor: Anchor,
}

#[derive(clap::Args)]
pub struct Anchor {
    /// Give this player this rating [default: the mean rating is 0]
    #[arg(long, value_name = "NAME=ELO", value_parser = parse_anchor)]
    anchor: Option<(String, f64)>,
}

fn parse_anchor(text: &str) -> Result<(String, f64)> {
    let anchor = text.rsplit_once('=').and_then(|(name, elo)| {
        Some((name.trim().into(), elo.trim().parse().ok().filter(|elo: &f64| elo.abs() < 1e6)?))
    });
    anchor.context("expected a name and a rating, such as Ethereal=3300")
}

pub struct List {
    pub ratings: Vec<Rating>,
    strangers: Vec<String>,
}

impl Anchor {
    /// So that a misspelt name does not come to light only after the games.
    pub fn check<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<()> {
        let names: Vec<_> = names.collect();
        if let Some((anchor, _)) = &self.anchor {
            ensure!(names.contains(&&**anchor), "the anchor {anchor:?} is none of {names:?}");
        }
        Ok(())
    }

    pub fn list(&self, results: &Results) -> Result<List> {
        let (ratings, strangers) =
            results.ratings(self.anchor.as_ref().map(|(name, elo)| (&**name, *elo)))?;
        Ok(List { ratings, strangers })
    }
}

/// A name from a file must not be able to command a terminal.
fn printable(name: &str) -> String {
    name.replace(char::is_control, " ")
}

impl List {
    pub fn lines(&self) -> Vec<String> {
        let names = self.ratings.iter().map(|rating| rating.name.chars().count());
        let width = names.fold("Name".len(), usize::max);
        let mut lines = vec![format!("Rank  {:width$}      Elo      ±    Games   Score", "Name")];
        for (rank, Rating { name, elo, games, points, .. }) in (1..).zip(&self.ratings) {
            let (margin, score) = (elo.high - elo.estimate, 100.0 * points / *games as f64);
            let (name, elo) = (printable(name), elo.estimate);
            lines.push(format!(
                "{rank:4}  {name:width$} {elo:8.1} {margin:6.1} {games:8} {score:6.1}%"
            ));
        }
        if !self.strangers.is_empty() {
            let names = printable(&self.strangers.join(", "));
            lines.push(format!("Not rated, since no games link them to these: {names}"));
        }
        lines
    }
}

/// Adds the finished games of a file. A broken game is reported and left out.
pub fn read_results(path: &Path, results: &mut Results) -> Result<()> {
    if path.is_file() && journal::is_journal(path) {
        journal::read(path)?.1.iter().for_each(|entry| entry.pair.add_to(results));
        return Ok(());
    }
    for entry in Entries::open(path)? {
        match entry {
            Ok(Entry::Game(pgn)) => {
                let name =
                    |tag| pgn.tag(tag).map(str::trim).filter(|name| !matches!(*name, "" | "?"));
                if let (Some(white), Some(black), Some(outcome)) =
                    (name("White"), name("Black"), pgn.outcome)
                {
                    results.add(white, black, outcome.half_points(Color::White));
                }
            }
            Ok(Entry::Position(_)) => bail!("{}: it holds positions, not games", path.display()),
            Err(error) => eprintln!("warning: {error}"),
        }
    }
    Ok(())
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let mut results = Results::default();
        self.games.iter().try_for_each(|path| read_results(path, &mut results))?;
        self.anchor.list(&results)?.lines().into_iter().for_each(progress::say);
        Ok(())
    }
}
