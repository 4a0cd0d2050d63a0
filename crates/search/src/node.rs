//! One position in the tree, and what the search has learned about it so far.

use gerenuk_chess::{Move, Position};
use gerenuk_eval::Score;

use crate::{constants::*, table::Entry};

/// Where a node stands in the tree. As a type, it costs the many ordinary nodes nothing.
pub trait Kind {
    const IS_ROOT: bool;
    /// Whether its exact score is wanted, and not only which side of a threshold it lies on.
    const IS_PV: bool;
}

pub struct Root;
pub struct Pv;
pub struct Scout;

impl Kind for Root {
    const IS_ROOT: bool = true;
    const IS_PV: bool = true;
}

impl Kind for Pv {
    const IS_ROOT: bool = false;
    const IS_PV: bool = true;
}

impl Kind for Scout {
    const IS_ROOT: bool = false;
    const IS_PV: bool = false;
}

/// The scores that matter: the side to move already has `alpha`, and is not allowed `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub fn open() -> Self {
        Self { alpha: -Score::INFINITE, beta: Score::INFINITE }
    }

    /// Asks only whether the score reaches `beta`.
    #[inline(always)]
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window for the opponent.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What a position seems to be worth before any move is tried. In check there is none.
#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    /// The evaluator's score.
    pub raw: Score,
    /// That, with its known errors taken out.
    pub corrected: Score,
    /// That, or the hash table's score where it says more.
    pub informed: Score,
    /// The size of the correction: where it is large, the evaluation is unreliable.
    pub doubt: i32,
}

pub struct Node<'a> {
    pub position: &'a Position,
    pub window: Window,
    pub depth: i32,
    /// Whether a move is expected to reach beta.
    pub is_cut: bool,
    /// The move left out, to see whether any other is nearly as good.
    pub excluded: Option<Move>,
    pub entry: Entry,
    /// Legal, unlike the entry's.
    pub hash_move: Option<Move>,
    /// Whether it is, or has been, on a principal variation.
    pub was_pv: bool,
    pub appraisal: Option<Appraisal>,
    /// Whether the side to move stands better than on its last turn, or well above beta.
    pub is_improving: bool,
}

impl Node<'_> {
    /// Nearer the leaves it would cost more than it saves, and it has not learned to escape checks.
    #[inline(always)]
    pub fn deserves_policy(&self) -> bool {
        self.depth >= policy_depth() && !self.position.in_check()
    }

    /// How far the position seems to lie below alpha, as far as that says anything.
    #[inline(always)]
    pub fn shortfall(&self) -> i32 {
        let shortfall = self.appraisal.map_or(0, |a| self.window.alpha - a.informed);
        shortfall.clamp(-shortfall_cap(), shortfall_cap())
    }
}

/// A move that is about to be searched.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order, from 1.
    pub number: i32,
    pub history: i32,
    /// What the policy thinks of it, if it was asked.
    pub hunch: Option<i32>,
    /// What these alone suggest, in fractions of a ply.
    pub reduction: i32,
}
