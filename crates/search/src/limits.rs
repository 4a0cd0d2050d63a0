//! What to search, and for how long.

use std::time::Duration;

use gerenuk_chess::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The time that may be used, with any delay in passing the move on already taken off.
    pub remaining: Duration,
    /// What each move earns.
    pub increment: Duration,
    /// Moves until more time is given, this one included.
    pub moves_to_go: Option<u32>,
}

/// The limits of one search, which ends at the first that it reaches. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) soft_nodes: Option<u64>,
    pub(crate) mate: Option<u32>,
    pub(crate) move_time: Option<Duration>,
    pub(crate) clock: Option<Clock>,
    pub(crate) root_moves: Vec<Move>,
    pub(crate) lines: usize,
}

impl Limits {
    /// Ends after the pass of this depth.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies), ..self }
    }

    /// Ends at this many nodes, once there is a move to play.
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// Starts no new pass after this many nodes.
    pub fn soft_nodes(self, nodes: u64) -> Self {
        Self { soft_nodes: Some(nodes), ..self }
    }

    /// Ends on finding a mate in at most this many moves, or well past the depth that it needs.
    pub fn mate(self, moves: u32) -> Self {
        Self { mate: Some(moves), ..self }
    }

    /// Ends after this time.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time), ..self }
    }

    /// Takes a fitting share of the clock.
    pub fn clock(self, clock: Clock) -> Self {
        Self { clock: Some(clock), ..self }
    }

    /// Considers only these moves, unless none of them is legal.
    pub fn root_moves(self, root_moves: Vec<Move>) -> Self {
        Self { root_moves, ..self }
    }

    /// Finds this many best moves, each with its line.
    pub fn lines(self, lines: usize) -> Self {
        Self { lines, ..self }
    }

    /// Whether a search would end by itself.
    pub fn is_finite(&self) -> bool {
        self.depth.or(self.mate).is_some()
            || self.nodes.or(self.soft_nodes).is_some()
            || self.move_time.is_some()
            || self.clock.is_some()
    }
}
