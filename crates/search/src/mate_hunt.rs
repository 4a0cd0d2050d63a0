//! Passes in which nothing but a mate is left to find. The way to one is often a sacrifice or a
//! zugzwang, which the usual guesses would prune.

use gerenuk_chess::{Color, Position, attacks};
use gerenuk_eval::{Evaluator, Score, simd::Cpu};

use crate::{
    constants::*,
    logarithm::{LOG_UNIT, logarithm},
    searcher::Searcher,
};

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The side that should look for a mate, given the last pass's score.
    pub fn choose_hunter(&self, root: &Position, score: Score) -> Option<Color> {
        if score.value() <= -mate_hunt_score() {
            return Some(!root.turn());
        }
        (score.value() >= mate_hunt_score() || self.has_collapsed()).then_some(root.turn())
    }

    /// A tree that is very deep for its size has pruned nearly everything, perhaps a mate too.
    fn has_collapsed(&self) -> bool {
        const LEAST_NODES: u64 = 1 << 14;
        let usual_depth = 2 * self.nodes.max(LEAST_NODES).ilog2() as i32;
        self.pass_depth > usual_depth - mate_hunt_collapse_slack()
    }

    /// Whether a node of that depth must be searched, however its evaluation stands.
    #[inline(always)]
    pub fn distrusts_guesses(&self, depth: i32) -> bool {
        self.hunter.is_some() && depth > mate_hunt_node_pruning_depth()
    }

    /// Whether a node of that depth must try every move.
    #[inline(always)]
    pub fn is_exhaustive(&self, depth: i32) -> bool {
        self.hunter.is_some() && depth > mate_hunt_move_pruning_depth()
    }

    /// Among won lines nearly every one is singular, and extending them starves the rest.
    #[inline(always)]
    pub fn values_singular_moves(&self) -> bool {
        self.hunter.is_none()
    }

    /// What becomes of a move's usual reduction. The less freedom it leaves the prey, the likelier
    /// it mates, and the cheaper that is to prove.
    #[inline(always)]
    pub fn hunting_reduction(&self, usual: i32, next: &Position) -> i32 {
        let Some(hunter) = self.hunter else { return usual };
        let mut reduction = usual;
        if next.turn() != hunter {
            let replies = logarithm(next.legal_move_count() as i32);
            reduction = usual * mate_hunt_usual_reduction_percent() / 100
                + mate_hunt_reply_reduction() * replies / LOG_UNIT
                + mate_hunt_flight_reduction() * flights(next)
                - mate_hunt_reduction_offset();
        }
        if next.in_check() { reduction.min(0) } else { reduction }
    }
}

/// How many squares the king of the side to move can step to.
#[inline(always)]
pub fn flights(position: &Position) -> i32 {
    let us = position.turn();
    (attacks::king(position.king(us)) & !(position.side(us) | position.threats())).count() as i32
}
