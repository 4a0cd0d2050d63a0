//! Judges any two UCI engines: it plays them against each other, referees by the rules of chess,
//! and says how sure the result is.

mod engine;
mod matches;
mod openings;
mod pgn;
mod referee;
mod stats;
mod time_control;

pub use engine::{Contestant, EngineError};
pub use matches::Match;
pub use openings::read_openings;
pub use referee::{PlayedGame, Termination};
pub use stats::{Elo, Pairs, Sprt};
pub use time_control::TimeControl;
