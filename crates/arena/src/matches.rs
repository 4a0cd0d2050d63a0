//! A match: pairs of games from the same opening, several at a time.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::Duration,
};

use gerenuk_chess::{Color, Game, Variant};

use crate::{Contestant, EngineError, PlayedGame, TimeControl, engine::Engine, referee::Referee};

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
        let is_chess960 =
            self.openings.iter().any(|game| game.start().variant() == Variant::Chess960);
        let variant = if is_chess960 { Variant::Chess960 } else { Variant::Standard };
        let Self { time_control, adjudicates, time_margin, .. } = *self;
        let referee = Referee { time_control, time_margin, variant, adjudicates };
        let pairs = if self.openings.is_empty() { 0 } else { self.pairs };
        let next_pair = &AtomicUsize::new(0);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for sender in vec![sender; self.concurrency.clamp(1, pairs.max(1))] {
                scope.spawn(move || {
                    let mut engines = [None, None];
                    let claims = std::iter::repeat_with(|| next_pair.fetch_add(1, Relaxed));
                    claims.take_while(|&pair| pair < pairs).try_for_each(|pair| {
                        sender.send((pair, self.play_pair(referee, &mut engines, pair))).ok()
                    })
                });
            }
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (pair, games) in results {
                early.insert(pair, games?);
                while let Some(games) = early.remove(&due) {
                    due += 1;
                    if on_pair(games).is_break() {
                        return Ok(());
                    }
                }
            }
            Ok(())
        })
    }

    fn play_pair(
        &self,
        referee: Referee,
        engines: &mut [Option<Engine>; 2],
        pair: usize,
    ) -> Result<[PlayedGame; 2], EngineError> {
        let opening = &self.openings[pair % self.openings.len()];
        let mut play = |first_engines_side: Color| {
            let mut running = |index: usize| match engines[index].take() {
                Some(engine) => Ok(engine),
                None => Engine::start(&self.contestants[index], referee.variant),
            };
            let (mut first, mut second) = (running(0)?, running(1)?);
            let mut seated = [&mut first, &mut second];
            seated.rotate_left(first_engines_side.index());
            let game = referee.play(seated, opening);
            // An engine that has forfeited may be in any state, so the next game gets a new one.
            let culprit = game.termination.culprit();
            engines[0] = (culprit != Some(first_engines_side)).then_some(first);
            engines[1] = (culprit != Some(!first_engines_side)).then_some(second);
            Ok(game)
        };
        Ok([play(Color::White)?, play(Color::Black)?])
    }
}
