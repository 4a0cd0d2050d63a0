//! Finding the best move: alpha-beta search with a shared hash table, a clock and threads.
//!
//! The crate does no input or output. Time, the signal to stop and progress all pass through a
//! [`Host`]. One thread with a limit on nodes or depth gives the same answer on every machine.
//!
//! ```
//! use gerenuk_chess::Game;
//! use gerenuk_eval::Model;
//! use gerenuk_search::{Engine, Limits, Unattended};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w".parse()?);
//! let limits = Limits::default().depth(4);
//! let choice = Engine::new(Model::nnue()).search(&game, &limits, &Unattended);
//! assert_eq!(choice.best_move(), Some(game.position().parse_san("Ra8#")?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alpha_beta;
mod constants;
mod correction;
mod deepening;
mod engine;
mod exchange;
mod history;
mod host;
mod hunches;
mod learning;
mod limits;
mod logarithm;
mod mate_hunt;
mod method;
mod move_depth;
mod move_pruning;
mod node;
mod node_pruning;
mod perft;
mod picker;
mod plain;
mod proof_table;
mod proofs;
mod prospects;
mod prover;
mod quiescence;
mod repetition;
mod root;
mod searcher;
mod table;
mod tablebases;
mod team;
mod time;
mod worker;

#[cfg(feature = "tuning")]
pub use constants::{TUNABLES, Tunable};
pub use engine::{Engine, OutOfMemory};
pub use host::{Choice, Cutoffs, Host, Line, Progress, Unattended};
pub use limits::{Clock, Limits};
pub use method::Method;
pub use perft::perft;
pub use table::Bound;
pub use tablebases::Tablebases;

/// What `gerenuk-learn` needs. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::exchange::wins_at_least;
}
