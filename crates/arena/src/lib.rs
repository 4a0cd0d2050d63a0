//! Judges any UCI engines: it plays them against each other, referees by the rules of chess, and
//! says how sure the result is.

mod engine;
mod hall;
mod in_order;
mod matches;
mod openings;
mod pgn;
mod process;
mod ratings;
mod referee;
mod spsa;
mod stats;
mod suite;
mod time_control;

pub use engine::{Contestant, Engine, EngineError, Spin};
pub use hall::{Fixture, Hall};
pub use matches::Match;
pub use openings::read_openings;
pub use process::{end_engines_and_exit, end_engines_on_signals};
pub use ratings::{Rating, RatingError, Results};
pub use referee::{PlayedGame, Termination};
pub use spsa::Spsa;
pub use stats::{Elo, Pairs, Sprt};
pub use suite::{Problem, Suite};
pub use time_control::TimeControl;
