//! The commands that play UCI engines against each other.

mod contest;
mod flags;
pub mod journal;
pub mod matches;
mod pair;
pub mod ratings;
pub mod spsa;
pub mod tournament;

pub use flags::{Limit, Setting, contestant, parse_option};
pub use pair::Pair;
