//! What a person needs beside a chess engine: true explanations, reviews of games, opponents that
//! play like people, and the names of openings.
//!
//! ```
//! use gerenuk_chess::Game;
//! use gerenuk_coach::{Coach, Label};
//! use gerenuk_search::Unattended;
//!
//! let mut game = Game::default();
//! for text in ["f3", "e5"] {
//!     game.play(game.position().parse_san(text)?);
//! }
//! let verdict = Coach::default().judge(&game, game.position().parse_san("g4")?, &Unattended);
//! assert_eq!(verdict.label, Label::Blunder);
//! assert_eq!(verdict.explanation.caption(), "Allows Qh4#, which gives checkmate.");
//! # Ok::<(), gerenuk_chess::MoveError>(())
//! ```

mod book;
mod explain;
mod human;
mod json;
mod material;
mod opening;
mod passes;
mod review;
mod worth;

pub use book::{Book, StandardBook};
pub use explain::{Explanation, Motif};
pub use human::{Level, MoveModel, MoveModelError, Player};
pub use opening::Opening;
pub use review::{Accuracy, Coach, Exercise, Habit, Habits, Label, Phase, Review, Verdict};
pub use worth::Worth;

/// What `gerenuk-learn` needs to train a [`MoveModel`]. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::human::{
        features::{Observer, Situation},
        model::{Layers, PARAMETERS, WIDTH},
    };
}
