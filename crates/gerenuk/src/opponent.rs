//! Whom a person plays at the terminal: Gerenuk, or any UCI engine.

use std::time::Duration;

use anyhow::{Context, Result};
use gerenuk_arena::{Contestant, Engine, Hall, TimeControl};
use gerenuk_chess::{Game, Move};
use gerenuk_coach::{Book, Level};

use crate::thinking::Thinker;

/// Every engine knows clocks, and not all know `movetime`. Most spend about this part of a clock.
const MOVES_IN_A_CLOCK: u32 = 25;

pub enum Opponent {
    Gerenuk { thinker: Box<Thinker>, level: Level, book: Option<Box<dyn Book>> },
    Guest { name: String, engine: Box<Engine>, limit: TimeControl },
}

impl Opponent {
    /// Starts another engine, to play that game.
    pub fn guest(command: &str, limit: TimeControl, game: &Game) -> Result<Self> {
        let guest = Contestant::of_command(command)
            .with_context(|| format!("{command:?} is not a command"))?;
        let limit = match limit {
            TimeControl::MoveTime(time) => TimeControl::Clock {
                base: time.saturating_mul(MOVES_IN_A_CLOCK),
                increment: Duration::ZERO,
            },
            _ => limit,
        };
        gerenuk_arena::end_engines_on_signals();
        let engine = Engine::start(&guest, Hall::new(limit, std::slice::from_ref(game)).variant)?;
        Ok(Self::Guest { name: guest.name, engine: Box::new(engine), limit })
    }

    /// As it is spoken of.
    pub fn name(&self) -> &str {
        match self {
            Self::Gerenuk { .. } => "Gerenuk",
            Self::Guest { name, .. } => name,
        }
    }

    /// As it stands in a game's tags.
    pub fn full_name(&self) -> &str {
        match self {
            Self::Gerenuk { .. } => concat!("Gerenuk ", env!("CARGO_PKG_VERSION")),
            Self::Guest { name, .. } => name,
        }
    }

    /// Its move in a game that goes on.
    pub fn choose(&mut self, game: &Game) -> Result<Move> {
        match self {
            Self::Gerenuk { thinker, level, book } => {
                let from_book =
                    book.as_ref().and_then(|book| book.pick(game.position(), crate::random()));
                from_book.or_else(|| thinker.choose(game, *level)).context("there is no move")
            }
            Self::Guest { engine, limit, .. } => Ok(engine.best_move(game, *limit)?),
        }
    }
}
