//! How deep each move is searched: extensions for forcing moves, reductions for unlikely ones.

use gerenuk_chess::{Move, Position};
use gerenuk_eval::{Evaluator, Score, policy::DOUBLING, simd::Cpu};

use crate::{
    Bound,
    constants::*,
    history::Situation,
    logarithm::{LOG_UNIT, logarithm},
    node::{Candidate, Kind, Node, Scout, Window},
    searcher::{Searched, Searcher},
};

/// The verdict on a node's hash move.
pub enum Extension {
    Plies(i32),
    /// Another move beats beta as well, so the node needs no more search.
    MultiCut(Score),
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The later a move comes and the worse its history and its hunch, the less it is searched.
    #[inline(always)]
    pub fn candidate(
        &self,
        node: &Node,
        situation: &Situation,
        mv: Move,
        number: i32,
        hunch: Option<i32>,
    ) -> Candidate {
        let lateness = logarithm(node.depth) * logarithm(number);
        let scaled = |slope: i32| slope * lateness / (LOG_UNIT * LOG_UNIT);
        if mv.is_quiet() {
            let history = self.memory.history.quiet(situation, node.position.mover(mv), mv);
            let trust =
                reduction_hunch_base() + reduction_hunch_slope() * logarithm(node.depth) / LOG_UNIT;
            let reduction = reduction_quiet_base() + scaled(reduction_quiet_slope())
                - history / reduction_quiet_history_divisor()
                - trust * hunch.unwrap_or(0) / DOUBLING;
            Candidate { mv, number, history, hunch, reduction }
        } else {
            let history = self.memory.history.noisy(node.position, mv);
            let reduction = reduction_noisy_base() + scaled(reduction_noisy_slope())
                - history / reduction_noisy_history_divisor();
            Candidate { mv, number, history, hunch, reduction }
        }
    }

    /// Extensions stop here, or a line of forcing moves would never end.
    #[inline(always)]
    fn may_extend(&self) -> bool {
        (self.ply as i32) < 2 * self.pass_depth
    }

    /// A check at the horizon is followed a ply further, since it may only delay a loss.
    #[inline(always)]
    pub fn check_extension(&self, node: &Node, next: &Position) -> i32 {
        i32::from(next.in_check() && node.depth <= check_extension_depth() && self.may_extend())
    }

    /// If every other move falls well short of the hash move, all hangs on it, and it is searched
    /// deeper. If others do as well, it matters less.
    #[inline(always)]
    pub fn singular_extension<K: Kind>(&mut self, node: &Node) -> Searched<Extension> {
        let (entry, beta) = (node.entry, node.window.beta);
        if !self.values_singular_moves() {
            return Ok(Extension::Plies(0));
        }
        let is_testable = !K::IS_ROOT
            && node.depth >= singular_depth()
            && node.excluded.is_none()
            && entry.is_lower_bound()
            && entry.depth >= node.depth - singular_depth_slack()
            && !entry.score.is_decisive()
            && self.may_extend();
        let Some(hash_move) = node.hash_move.filter(|_| is_testable) else {
            return Ok(Extension::Plies(i32::from(!K::IS_ROOT && self.looks_singular(node))));
        };
        let percent = singular_margin_percent()
            + singular_former_pv_percent() * i32::from(node.was_pv && !K::IS_PV);
        let target = entry.score - node.depth * percent / 100;

        self.frame().excluded = Some(hash_move);
        let (window, depth) = (Window::reaching(target), (node.depth - 1) / 2);
        let others = self.search::<Scout>(node.position, window, depth, node.is_cut)?;
        self.frame().excluded = None;

        Ok(if others < target {
            let lead = target - others - double_extension_pv_margin() * i32::from(K::IS_PV);
            let is_double = lead > double_extension_margin();
            let is_triple = lead > triple_extension_margin() && hash_move.is_quiet();
            Extension::Plies(1 + i32::from(is_double) + i32::from(is_triple))
        } else if !K::IS_PV && others >= beta && !others.is_decisive() {
            Extension::MultiCut(others)
        } else {
            Extension::Plies(-negative_extension() * i32::from(entry.score >= beta || node.is_cut))
        })
    }

    /// Where a test would cost too much: a hash move that has cut off, although the position looks
    /// bad, is likely the only good one.
    #[inline(always)]
    fn looks_singular(&self, node: &Node) -> bool {
        let floor = node.window.alpha - shallow_singular_margin();
        node.depth < singular_depth()
            && node.is_cut
            && node.entry.bound == Some(Bound::Lower)
            && node.appraisal.is_some_and(|appraisal| appraisal.corrected <= floor)
            && self.may_extend()
    }

    /// Late-move reductions: searches the move just made less deeply, and again in full if it
    /// beats alpha. Returns its score, and the depth that it turned out to deserve.
    #[inline(always)]
    pub fn search_late_move<K: Kind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        next: &Position,
        depth: i32,
        best: Score,
    ) -> Searched<(Score, i32)> {
        let (alpha, parent) = (node.window.alpha, self.ply - 1);
        let window = Window::reaching(alpha + 1);
        let reduction =
            self.hunting_reduction(self.reduction::<K>(node, candidate, next), next) / PLY;
        let reduced = (depth - reduction).min(depth + i32::from(K::IS_PV)).max(1);

        self.frames[parent].reduction = depth - reduced;
        let mut score = self.search_reply::<Scout>(next, window, reduced, true)?;
        self.frames[parent].reduction = 0;
        if score <= alpha || reduced >= depth {
            return Ok((score, depth));
        }
        let deeper = score - best > research_deeper_margin() + 2 * depth;
        let shallower = score - best < research_shallower_margin() && !K::IS_ROOT;
        let depth = depth + i32::from(deeper) - i32::from(shallower);
        if depth > reduced {
            score = self.search_reply::<Scout>(next, window, depth, !node.is_cut)?;
            self.learn_from_research(node, score > alpha);
        }
        Ok((score, depth))
    }

    /// Called after the move is made.
    #[inline(always)]
    fn reduction<K: Kind>(&self, node: &Node, candidate: &Candidate, next: &Position) -> i32 {
        let when = |condition: bool, amount: i32| i32::from(condition) * amount;
        let hash_move_is_noisy = node.hash_move.is_some_and(|mv| !mv.is_quiet());
        candidate.reduction
            + when(!K::IS_PV, reduction_non_pv())
            + when(node.is_cut, reduction_cut_node())
            + when(!node.is_improving, reduction_not_improving())
            + when(hash_move_is_noisy && candidate.mv.is_quiet(), reduction_noisy_hash_move())
            + when(self.ancestor(0).cutoffs >= refuted_siblings(), reduction_refuted_siblings())
            + when(node.is_cut && node.hash_move.is_none(), reduction_unguided())
            - when(node.entry.depth >= node.depth, reduction_known())
            - when(node.was_pv, reduction_former_pv())
            - when(next.in_check(), reduction_check())
            - when(self.ancestor(1).killer == Some(candidate.mv), reduction_killer())
            - node.appraisal.map_or(0, |appraisal| reduction_doubt() * appraisal.doubt)
            + when(candidate.mv.is_quiet(), reduction_shortfall() * node.shortfall())
    }
}
