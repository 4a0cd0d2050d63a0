//! What a search needs from its surroundings, and what it tells them.

use std::{ops::AddAssign, time::Duration};

use gerenuk_chess::{Move, Position};
use gerenuk_eval::Score;

use crate::Bound;

/// The surroundings of one search. Every thread asks them about once a millisecond.
pub trait Host: Sync {
    /// The time since the search was asked for.
    fn elapsed(&self) -> Duration;

    /// Whether to give up now and answer with the best move so far.
    fn should_stop(&self) -> bool {
        false
    }

    /// Whether the opponent is still thinking, so that no time limit applies yet.
    fn is_pondering(&self) -> bool {
        false
    }

    /// There is news. It is gathered only if `progress` is called.
    fn report(&self, _progress: &dyn Fn() -> Progress) {}

    /// A search by any [`Method`](crate::Method) but the default is about to try the moves of this
    /// position. It is told of each one, so that a trainer can see what the inside of a tree is like.
    fn expand(&self, _position: &Position) {}

    /// A thread looks up from its work after this many nodes.
    #[doc(hidden)]
    fn nodes_between_checks(&self) -> u64 {
        1024
    }

    /// As it looks up, a thread of the default search is about to make this move.
    #[doc(hidden)]
    fn glimpse(&self, _position: &Position, _mv: Move) {}
}

/// A host with no clock and no interest in progress, for searches limited by nodes or depth.
#[derive(Clone, Copy, Debug)]
pub struct Unattended;

impl Host for Unattended {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }
}

/// An expected line of play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Legal moves from the root; none if the game is over.
    pub moves: Vec<Move>,
    /// For the side to move at the root.
    pub score: Score,
    /// Whether the score is exact.
    pub bound: Bound,
    /// The depth of the pass that found it.
    pub depth: u32,
    /// The deepest ply that the pass reached.
    pub selective_depth: u32,
}

/// The state of a running search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Best first.
    pub lines: Vec<Line>,
    /// Moves made by all threads, and positions expanded in search of a mate.
    pub nodes: u64,
    /// Positions found in tablebases.
    pub tablebase_hits: u64,
    /// Thousandths of the hash table that this search has written.
    pub hash_permille: u32,
    /// How well the leading thread has ordered its moves.
    pub cutoffs: Cutoffs,
}

/// What a search concluded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The best line.
    pub line: Line,
    /// Moves made by all threads, and positions expanded in search of a mate.
    pub nodes: u64,
    /// How well the moves were ordered.
    pub cutoffs: Cutoffs,
}

impl Choice {
    /// A move that was chosen without a search, as from a book.
    pub fn unsearched(mv: Move) -> Self {
        Self {
            line: Line::unsearched(vec![mv], Score::DRAW),
            nodes: 0,
            cutoffs: Cutoffs::default(),
        }
    }

    /// `None` only if there is no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.line.moves.first().copied()
    }
}

/// How often a move of the main search reached beta.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cutoffs {
    pub(crate) by_first_move: u64,
    pub(crate) all: u64,
}

impl Cutoffs {
    /// The share that came from the first move searched, or `None` if there were none at all.
    pub fn first_move_share(self) -> Option<f64> {
        (self.all > 0).then(|| self.by_first_move as f64 / self.all as f64)
    }
}

impl AddAssign for Cutoffs {
    fn add_assign(&mut self, other: Self) {
        self.by_first_move += other.by_first_move;
        self.all += other.all;
    }
}
