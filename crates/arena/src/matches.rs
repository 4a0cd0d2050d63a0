//! A match: pairs of games from the same opening, several at a time.

use std::{ops::ControlFlow, time::Duration};

use gerenuk_chess::Game;

use crate::{Contestant, EngineError, Hall, PlayedGame, TimeControl};

/// A match between two engines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// Results are given for the first.
    pub contestants: [Contestant; 2],
    /// The same for both.
    pub time_control: TimeControl,
    /// One for each pair of games, in order, and again if there are too few.
    pub openings: Vec<Game>,
    /// The most pairs to play.
    pub pairs: usize,
    /// Games to play at once.
    pub concurrency: usize,
    /// Whether to end a game when both engines agree on its result.
    pub adjudicates: bool,
    /// How far a move may overstep the clock, which is then left at zero.
    pub time_margin: Duration,
}

impl Match {
    /// One pair for each opening, one game at a time, each played to its end.
    pub fn new(
        contestants: [Contestant; 2],
        time_control: TimeControl,
        openings: Vec<Game>,
    ) -> Self {
        Self {
            contestants,
            time_control,
            pairs: openings.len(),
            openings,
            concurrency: 1,
            adjudicates: false,
            time_margin: Duration::ZERO,
        }
    }

    /// Plays it. `on_pair` gets each pair, the first engine's game as White first, and may end the
    /// match. Pairs come in the order of their openings, so that a test that stops early does not
    /// favour short games.
    pub fn run(
        &self,
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let Self { concurrency, adjudicates, time_margin, ref openings, .. } = *self;
        let hall = Hall {
            concurrency,
            adjudicates,
            time_margin,
            ..Hall::new(self.time_control, openings)
        };
        let fixture =
            |pair| (self.contestants.clone(), Game::clone(&openings[pair % openings.len()]));
        hall.play(0..if openings.is_empty() { 0 } else { self.pairs }, &fixture, on_pair)
    }
}
