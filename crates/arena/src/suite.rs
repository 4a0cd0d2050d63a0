//! Test suites: positions whose good moves are known.

use std::{ops::ControlFlow, path::Path};

use gerenuk_chess::{Epd, Game, Move, Position};
use gerenuk_files::{Entries, Entry, FileError};

use crate::{Contestant, Engine, EngineError, Hall, TimeControl, in_order::run_in_order};

/// One position of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Its `id`, or else its number.
    pub name: String,
    /// What the side to move faces.
    pub position: Position,
    /// The moves that earn points. A suite without points gives 1 for each right move.
    pub rewards: Vec<(Move, u32)>,
}

impl Problem {
    fn of(epd: Epd, number: usize) -> Result<Self, String> {
        let [best, avoided] =
            ["bm", "am"].map(|opcode| epd.moves(opcode).map_err(|e| e.to_string()));
        let (best, avoided) = (best?, avoided?);
        let rewards = match graded_moves(&epd) {
            Some(graded) => graded?,
            None if best.is_empty() && avoided.is_empty() => {
                return Err("it has no bm or am to say which moves are right".into());
            }
            None => (epd.position.legal_moves().into_iter())
                .filter(|mv| (best.is_empty() || best.contains(mv)) && !avoided.contains(mv))
                .map(|mv| (mv, 1))
                .collect(),
        };
        let name = epd.operands("id").map_or(number.to_string(), |words| words.join(" "));
        Ok(Self { name, position: epd.position, rewards })
    }

    /// What a move earns.
    pub fn points(&self, mv: Move) -> u32 {
        self.rewards.iter().find(|reward| reward.0 == mv).map_or(0, |reward| reward.1)
    }

    /// What the best move earns.
    pub fn most_points(&self) -> u32 {
        self.rewards.iter().map(|reward| reward.1).max().unwrap_or(0)
    }

    /// Its name less the number at the end: `STS(v1.0) Undermine` for `STS(v1.0) Undermine.001`.
    pub fn theme(&self) -> &str {
        self.name
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .trim_end_matches(['.', ' ', '-', '_'])
    }
}

/// The Strategic Test Suite gives points as `c0 "f5=10, Bf2=3"`, and its later editions again as
/// moves in `c9` with points in `c8`.
fn graded_moves(epd: &Epd) -> Option<Result<Vec<(Move, u32)>, String>> {
    let text = |opcode| epd.operands(opcode).map(|words| words.join(" "));
    let (listed, comment) = (text("c9").zip(text("c8")), text("c0"));
    let graded: Vec<_> = match &listed {
        Some((moves, points)) => moves.split_whitespace().zip(points.split_whitespace()).collect(),
        None => {
            comment.as_ref()?.split(',').map(|item| item.rsplit_once('=')).collect::<Option<_>>()?
        }
    };
    let graded =
        graded.into_iter().map(|(mv, points)| Some((mv, points.trim().parse::<u16>().ok()?)));
    let reward = |(mv, points): (&str, u16)| {
        Ok((epd.position.parse_loose(mv.trim()).map_err(|cause| cause.to_string())?, points.into()))
    };
    Some(graded.collect::<Option<Vec<_>>>()?.into_iter().map(reward).collect())
}

/// The problems of one EPD file.
#[derive(Clone, Debug)]
pub struct Suite {
    problems: Vec<Problem>,
}

impl Suite {
    /// Reads a suite, which has at least one problem and no fault.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let problem = |(number, entry)| match entry? {
            Entry::Position(epd) => Problem::of(epd, number)
                .map_err(|cause| FileError::new(path, format!("position {number}: {cause}"))),
            Entry::Game(_) => Err(FileError::new(path, "a suite is EPD, and this is PGN")),
        };
        Ok(Self {
            problems: (1..).zip(Entries::open(path)?).map(problem).collect::<Result<_, _>>()?,
        })
    }

    /// In the order of the file.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Shows each problem to an engine that has forgotten the others. `on_answer` gets them in
    /// order. An engine that fails on one is started again.
    pub fn run(
        &self,
        contestant: &Contestant,
        limit: TimeControl,
        concurrency: usize,
        on_answer: &mut dyn FnMut(&Problem, Result<Move, EngineError>),
    ) -> Result<(), EngineError> {
        let games: Vec<_> =
            self.problems.iter().map(|one| Game::new(one.position.clone())).collect();
        let variant = Hall::new(limit, &games).variant;
        let solve = |idle: &mut Option<Engine>, number: usize| {
            let mut engine = idle.take().map_or_else(|| Engine::start(contestant, variant), Ok)?;
            let answer = engine.best_move(&games[number], limit);
            *idle = answer.is_ok().then_some(engine);
            Ok((number, answer))
        };
        run_in_order(0..games.len(), concurrency, &solve, &mut |(number, answer)| {
            on_answer(&self.problems[number], answer);
            ControlFlow::Continue(())
        })
    }
}
