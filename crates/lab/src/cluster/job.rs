//! A piece of work that any machine can do, and do again with the same result.

use std::{collections::BTreeMap, ops::Range, path::Path, time::Duration};

use anyhow::{Context, Result, anyhow};
use gerenuk_arena::{Contestant, Fixture, Hall};
use gerenuk_chess::{Game, Position, Variant};
use serde::{Deserialize, Serialize};

use crate::{device::Kind, models};

#[derive(Serialize, Deserialize)]
pub enum Job {
    /// Gives the bytes of one shard. With no `device` it takes a GPU if there is one.
    SelfPlay {
        evaluator: String,
        seed: u64,
        index: u64,
        games: u64,
        nodes: u64,
        device: Option<Kind>,
    },
    /// Gives a byte for each pair: the first evaluator's half-points.
    Duel { evaluators: [String; 2], seed: u64, pairs: Range<u64>, nodes: u64 },
    /// Gives the pairs as JSON.
    Games(Games),
}

/// Some pairs of games between UCI engines.
#[derive(Serialize, Deserialize)]
pub struct Games {
    /// The number of the first pair.
    pub first: usize,
    time_control: String,
    is_chess960: bool,
    adjudicates: bool,
    time_margin: Duration,
    /// The engines, the starting FEN and the opening's moves.
    pairs: Vec<([Seat; 2], String, Vec<String>)>,
}

/// A [`Contestant`] that can travel.
#[derive(Serialize, Deserialize)]
struct Seat {
    name: String,
    command: Vec<String>,
    options: Vec<(String, String)>,
}

impl Seat {
    /// Its words and values that name files.
    fn files(&mut self) -> impl Iterator<Item = &mut String> {
        let is_plain = |value: &str| value.parse::<f64>().is_ok() || value.parse::<bool>().is_ok();
        let values = self.options.iter_mut().map(|option| &mut option.1);
        let words = self.command.iter_mut().chain(values);
        words.filter(move |word| !is_plain(word) && Path::new(word).is_file())
    }
}

impl Games {
    pub fn new(hall: &Hall, first: usize, fixtures: impl Iterator<Item = Fixture>) -> Self {
        let seat = |Contestant { name, command, options }| Seat { name, command, options };
        let pair = |(contestants, opening): Fixture| {
            let moves = opening.moves().iter().map(|mv| mv.uci(Variant::Chess960)).collect();
            (contestants.map(seat), opening.start().fen(), moves)
        };
        Self {
            first,
            time_control: hall.time_control.to_string(),
            is_chess960: hall.variant == Variant::Chess960,
            adjudicates: hall.adjudicates,
            time_margin: hall.time_margin,
            pairs: fixtures.map(pair).collect(),
        }
    }

    pub fn unpack(self) -> Result<(Hall, Vec<Fixture>)> {
        let mut hall =
            Hall::new(self.time_control.parse().map_err(|cause| anyhow!("{cause}"))?, &[]);
        hall.variant = if self.is_chess960 { Variant::Chess960 } else { Variant::Standard };
        (hall.adjudicates, hall.time_margin) = (self.adjudicates, self.time_margin);
        let contestant = |Seat { name, command, options }| Contestant { name, command, options };
        let fixture = |(seats, fen, moves): ([Seat; 2], String, Vec<String>)| {
            let mut opening = Game::new(Position::from_fen(&fen, Variant::Chess960)?);
            for mv in moves {
                opening.play(opening.position().parse_uci(&mv)?);
            }
            Ok((seats.map(contestant), opening))
        };
        Ok((hall, self.pairs.into_iter().map(fixture).collect::<Result<_>>()?))
    }

    pub fn files(&mut self) -> impl Iterator<Item = &mut String> {
        self.pairs.iter_mut().flat_map(|pair| &mut pair.0).flat_map(Seat::files)
    }
}

impl Job {
    /// Renames its files to where a worker will find them, and returns their paths here by those names.
    pub fn pack_files(&mut self) -> Result<BTreeMap<String, String>> {
        let files: Vec<_> = match self {
            Self::SelfPlay { evaluator, .. } => vec![evaluator],
            Self::Duel { evaluators, .. } => evaluators.iter_mut().collect(),
            Self::Games(games) => games.files().collect(),
        };
        let mut names = BTreeMap::<String, String>::new();
        for file in files.into_iter().filter(|file| !models::BUILT_IN.contains(&file.as_str())) {
            let name =
                Path::new(file).file_name().with_context(|| format!("{file}: not a file"))?;
            let name = format!("./{}/{}", names.len(), name.to_string_lossy());
            *file = names.entry(std::mem::take(file)).or_insert(name).clone();
        }
        Ok(names.into_iter().map(|(path, name)| (name, path)).collect())
    }
}
