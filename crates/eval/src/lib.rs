//! What a chess position is worth: a classical evaluation that can explain itself, and an
//! efficiently updatable neural network (NNUE).
//!
//! ```
//! use gerenuk_eval::Model;
//!
//! let a_queen_up = "4k3/pppp4/8/8/8/8/PPPP4/3QK3 w".parse()?;
//! let model = Model::classical();
//! assert!(model.centipawns(model.evaluate(&a_queen_up)) > 300);
//! # Ok::<(), gerenuk_chess::FenError>(())
//! ```

pub mod classical;
mod endgame;
#[cfg(feature = "giraffe")]
pub mod giraffe;
mod huge_pages;
/// The network that corrects another by what the men attack. It may change in any release.
#[doc(hidden)]
pub mod lookout;
mod model;
pub mod nnue;
/// The network that guides the search among quiet moves. It may change in any release.
#[doc(hidden)]
pub mod policy;
mod score;
pub mod simd;
mod wdl;
mod worth;

use gerenuk_chess::{Move, Position};

pub use model::Model;
pub use score::{MAX_PLY, Score};
pub use wdl::WdlModel;

/// What Gerenuk's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internals {
    pub use crate::{
        classical::{
            facts::{FACTS, list_facts},
            pieces::zone_around,
        },
        endgame::{APPROACH_BONUS, DEAD_LEAD_DIVISOR, EDGE_BONUS, RIGHT_CORNER_BONUS, is_amended},
        huge_pages::{HugeSlice, request_huge_pages},
        nnue::file::NetworkFile,
    };
}

/// An evaluation that follows a search up and down its tree.
pub trait Evaluator {
    /// Starts again at a new root.
    fn reset(&mut self);

    /// Steps down the tree, at most [`MAX_PLY`] times. A pass needs no step.
    fn push(&mut self, before: &Position, mv: Move);

    /// Steps back up.
    fn pop(&mut self);

    /// May do part of the work of [`Evaluator::evaluate`] now, while the caller waits for memory.
    #[inline(always)]
    fn prepare(&mut self, _cpu: impl simd::Cpu, _position: &Position) {}

    /// Scores the position that the steps have led to, for its side to move.
    fn evaluate(&mut self, cpu: impl simd::Cpu, position: &Position) -> Score;
}
