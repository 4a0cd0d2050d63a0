//! The flags that all kinds of games share.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use fastrand::Rng;
use gerenuk_arena::{Contestant, Hall, TimeControl};
use gerenuk_chess::{Game, Position, Variant};

const RANDOM_OPENING_PLIES: usize = 4;
const MAX_RANDOM_OPENINGS: usize = 100_000;

/// A UCI option's name and value.
pub type Setting = (String, String);

pub fn parse_option(text: &str) -> Result<Setting> {
    let (name, value) = text.split_once('=').context("expected NAME=VALUE, such as Hash=16")?;
    ensure!(!text.contains(char::is_control), "expected one line");
    Ok((name.trim().into(), value.trim().into()))
}

/// It is named for its program, and for the options that only it has.
pub fn contestant(line: &str, shared: &[Setting], own: &[Setting]) -> Result<Contestant> {
    let bare =
        Contestant::of_command(line).with_context(|| format!("{line:?} is not a command"))?;
    Ok(Contestant { options: shared.to_vec(), ..bare }.distinguished_by(own))
}

/// A limit on each move.
#[derive(clap::Args)]
#[group(id = "limit", multiple = false)]
pub struct Limit {
    /// Nodes for each move
    #[arg(long, value_parser = value_parser!(u64).range(1..1 << 40))]
    nodes: Option<u64>,
    /// Plies for each move
    #[arg(long, value_parser = value_parser!(u32).range(1..=1000))]
    depth: Option<u32>,
    /// Seconds for each move
    #[arg(long, value_name = "SECONDS", value_parser = parse_move_time)]
    time: Option<TimeControl>,
}

fn parse_move_time(text: &str) -> Result<TimeControl> {
    format!("{text} s a move").parse().ok().context("expected seconds, such as 0.1")
}

impl Limit {
    pub fn or(&self, default: TimeControl) -> TimeControl {
        let fixed = self.nodes.map(TimeControl::Nodes).or(self.depth.map(TimeControl::Depth));
        fixed.or(self.time).unwrap_or(default)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct Conditions {
    /// A UCI option for every engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_option)]
    pub option: Vec<Setting>,
    /// The clock, in seconds, unless a limit on each move takes its place
    #[arg(
        long,
        value_name = "[MOVES/]BASE+INCREMENT",
        default_value = "2+0.02",
        conflicts_with = "limit"
    )]
    tc: TimeControl,
    #[command(flatten)]
    limit: Limit,
    /// How far a move may overstep the clock, for a machine that stalls
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 0, conflicts_with = "limit")]
    time_margin: u32,
    /// A PGN or EPD book [default: four random plies]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Play Chess960: with no book, from random starts
    #[arg(long)]
    chess960: bool,
    /// Chooses the order of the openings, and all else that is random
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// End a game when both engines agree on its result
    #[arg(long)]
    adjudicate: bool,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pub pgn: Option<PathBuf>,
    /// Keep the results in this file, and carry on from those that it has
    #[arg(long, value_name = "FILE")]
    pub journal: Option<PathBuf>,
    /// On a cluster: the pairs of games in each job
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    pub shard_pairs: u16,
}

impl Conditions {
    /// The hall, and openings for that many pairs. If there are too few, they come round again.
    pub fn prepare(&self, pairs: usize) -> Result<(Hall, Vec<Game>)> {
        let mut random = Rng::with_seed(self.seed);
        let mut openings = match &self.openings {
            Some(path) => gerenuk_arena::read_openings(path)?,
            None => {
                (0..pairs.min(MAX_RANDOM_OPENINGS)).map(|_| self.opening(&mut random)).collect()
            }
        };
        random.shuffle(&mut openings);
        let mut hall = Hall::new(self.limit.or(self.tc), &openings);
        if openings.len() < pairs
            && matches!(hall.time_control, TimeControl::Nodes(_) | TimeControl::Depth(_))
        {
            let count = openings.len();
            eprintln!(
                "warning: with only {count} openings, games at fixed nodes or depth will repeat"
            );
        }
        if self.chess960 {
            hall.variant = Variant::Chess960;
        }
        (hall.concurrency, hall.adjudicates) = (rayon::current_num_threads(), self.adjudicate);
        hall.time_margin = Duration::from_millis(self.time_margin.into());
        Ok((hall, openings))
    }

    fn opening(&self, random: &mut Rng) -> Game {
        let shuffled = self.chess960.then(|| Position::chess960(random.u16(..960)));
        let mut game = Game::new(shuffled.unwrap_or_default());
        for _ in 0..RANDOM_OPENING_PLIES {
            let moves = game.position().legal_moves();
            if !moves.is_empty() {
                game.play(moves[random.usize(..moves.len())]);
            }
        }
        game
    }

    /// The time control and the book, as a result should name them.
    pub fn describe(&self) -> String {
        let book =
            self.openings.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy());
        format!("{}, {}", self.limit.or(self.tc), book.unwrap_or("random openings".into()))
    }
}
