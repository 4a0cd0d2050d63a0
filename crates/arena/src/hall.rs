//! Pairs of games between any engines, several at a time.

use std::{
    collections::BTreeSet,
    ops::{ControlFlow, Range},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use gerenuk_chess::{Color, Game, Variant};

use crate::{
    Contestant, Engine, EngineError, PlayedGame, TimeControl, in_order::run_in_order,
    referee::Referee,
};

/// Two engines, and the opening that they play with both colours.
pub type Fixture = ([Contestant; 2], Game);

/// The conditions of some games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hall {
    /// The same for all.
    pub time_control: TimeControl,
    /// How castling is written.
    pub variant: Variant,
    /// Games to play at once.
    pub concurrency: usize,
    /// Whether to end a game when both engines agree on its result.
    pub adjudicates: bool,
    /// How far a move may overstep the clock, which is then left at zero.
    pub time_margin: Duration,
}

/// The names of the engines that have started at least once.
type Proven = Mutex<BTreeSet<String>>;

impl Hall {
    /// One game at a time, each played to its end. It is Chess960 if any of the openings is.
    pub fn new(time_control: TimeControl, openings: &[Game]) -> Self {
        let is_chess960 = openings.iter().any(|game| game.start().variant() == Variant::Chess960);
        Self {
            time_control,
            variant: if is_chess960 { Variant::Chess960 } else { Variant::Standard },
            concurrency: 1,
            adjudicates: false,
            time_margin: Duration::ZERO,
        }
    }

    /// Plays the fixtures with these numbers. `on_pair` gets each pair in order, the first engine's
    /// game as White first, and may end the play.
    ///
    /// An engine that never starts is an error. One that fails to start again only loses a game.
    pub fn play(
        &self,
        numbers: Range<usize>,
        fixture: &(dyn Fn(usize) -> Fixture + Sync),
        on_pair: &mut dyn FnMut([PlayedGame; 2]) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let proven = &Proven::default();
        let play_pair = |idle: &mut Vec<Engine>, number| {
            let fixture = fixture(number);
            let mut play = |side| self.play_game(&fixture, side, idle, proven);
            Ok([play(Color::White)?, play(Color::Black)?])
        };
        run_in_order(numbers, self.concurrency, &play_pair, on_pair)
    }

    fn play_game(
        &self,
        (contestants, opening): &Fixture,
        first_engines_side: Color,
        idle: &mut Vec<Engine>,
        proven: &Proven,
    ) -> Result<PlayedGame, EngineError> {
        let kept = contestants.each_ref().map(|role| {
            let place = idle.iter().position(|engine| engine.can_take_role(role))?;
            idle.remove(place).take_role(role)
        });
        idle.clear();
        let mut seated = [None, None];
        for ((seat, kept), role) in seated.iter_mut().zip(kept).zip(contestants) {
            let engine = kept.map_or_else(|| Engine::start(role, self.variant), Ok);
            let mut proven = proven.lock().unwrap_or_else(PoisonError::into_inner);
            *seat = if proven.contains(&role.name) { engine.ok() } else { Some(engine?) };
            proven.insert(role.name.clone());
        }
        seated.rotate_left(first_engines_side.index());
        let game = Referee(self).play(&mut seated, opening);
        // An engine that has forfeited may be in any state, so the next game gets a new one.
        if let Some(culprit) = game.termination.culprit() {
            seated[culprit.index()] = None;
        }
        seated.rotate_left(first_engines_side.index());
        idle.extend(seated.into_iter().flatten());
        Ok(game)
    }
}
