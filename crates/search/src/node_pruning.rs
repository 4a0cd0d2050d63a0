//! Reasons to give a node less effort, or none.

use gerenuk_eval::{Evaluator, Score, simd::Cpu};

use crate::{
    Bound,
    constants::*,
    exchange,
    node::{Appraisal, Kind, Node, Scout, Window},
    picker::Picker,
    searcher::{Searched, Searcher},
    table::Entry,
};

/// From this halfmove clock on, a stored score may hide a draw by the fifty-move rule.
pub const LATE_CLOCK: u16 = 90;

impl Node<'_> {
    /// An earlier search was deep enough, and its bound settles the question.
    #[inline(always)]
    pub fn hash_cutoff(&self) -> Option<Score> {
        (self.entry.depth >= self.depth
            && self.entry.decides(self.window.beta)
            && self.excluded.is_none()
            && self.position.halfmove_clock() < LATE_CLOCK)
            .then_some(self.entry.score)
    }

    /// Internal iterative reduction: with no hash move the order is poor, so a cheaper search now
    /// finds one for the next pass.
    #[inline(always)]
    pub fn reduce_if_unguided<K: Kind>(&mut self) {
        let needs_a_move = K::IS_PV || self.is_cut;
        self.depth -=
            i32::from(needs_a_move && self.hash_move.is_none() && self.depth >= unguided_depth());
    }

    /// Once a move has raised alpha, a later one is seldom better still.
    #[inline(always)]
    pub fn reduce_if_contented(&mut self) {
        self.depth -=
            i32::from(self.depth >= contented_depth() && !self.window.alpha.is_decisive());
    }

    /// The shallower a search, the less of its lead over beta is believed.
    #[inline(always)]
    pub fn tempered(&self, score: Score) -> Score {
        let beta = self.window.beta;
        if score <= beta || score.is_decisive() || beta.is_decisive() {
            return score;
        }
        score - (score - beta) / (self.depth + 1)
    }

    /// Reverse futility: so far above beta that the opponent cannot make it up in the depth left.
    #[inline(always)]
    fn reverse_futility_cutoff(&self, appraisal: Appraisal) -> Option<Score> {
        let margin = (reverse_futility_slope() + reverse_futility_curve() * self.depth)
            * self.depth
            - reverse_futility_improving() * i32::from(self.is_improving)
            + reverse_futility_doubt_percent() * appraisal.doubt / 100;
        (!self.was_pv
            && self.depth <= reverse_futility_depth()
            && appraisal.informed - margin.max(0) >= self.window.beta)
            .then(|| appraisal.informed.halfway_to(self.window.beta))
    }

    /// Razoring: so far below alpha that only a capture could help.
    #[inline(always)]
    fn is_hopeless(&self, appraisal: Appraisal) -> bool {
        appraisal.informed + razor_base() + razor_slope() * self.depth * self.depth
            < self.window.alpha
    }

    /// A somewhat shallower search has already come out far above beta.
    #[inline(always)]
    fn stored_probcut(&self) -> Option<Score> {
        let target = self.window.beta + probcut_stored_margin();
        (self.entry.is_lower_bound()
            && self.entry.depth >= self.depth - probcut_reduction()
            && self.entry.score >= target
            && !self.entry.score.is_decisive())
        .then_some(target)
    }
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The last move was reduced before its effect was seen. `swing` is what it did for us: give a
    /// ply back if it turned out well for the opponent, and take one more if it turned out badly.
    #[inline(always)]
    pub fn hindsight(&self, node: &Node, swing: i32) -> i32 {
        let reduction = self.ancestor(1).reduction;
        let deeper = reduction >= hindsight_deeper_reduction() && swing < 0;
        let shallower = reduction >= hindsight_shallower_reduction()
            && swing > hindsight_shallower_margin()
            && node.depth > 1;
        i32::from(deeper) - i32::from(shallower)
    }

    /// Guesses the result of a scout node, cheapest guess first. Guesses prove no mates.
    #[inline(always)]
    pub fn forward_cutoff(&mut self, node: &Node) -> Searched<Option<Score>> {
        if node.excluded.is_some()
            || node.window.beta.is_decisive()
            || self.distrusts_guesses(node.depth)
        {
            return Ok(None);
        }
        if let Some(appraisal) = node.appraisal {
            if let Some(score) = node.reverse_futility_cutoff(appraisal) {
                return Ok(Some(score));
            }
            if node.is_hopeless(appraisal) {
                return self.quiesce::<Scout>(node.position, node.window).map(Some);
            }
            if let Some(score) = self.null_move_cutoff(node, appraisal)? {
                return Ok(Some(score));
            }
            if let Some(score) = self.probcut(node, appraisal)? {
                return Ok(Some(score));
            }
        }
        Ok(node.stored_probcut())
    }

    /// If passing still beats beta, a real move will too. Untrue in zugzwang, so never with only
    /// pawns left, and a deep result is verified by a search that may not pass.
    #[inline(always)]
    fn null_move_cutoff(&mut self, node: &Node, appraisal: Appraisal) -> Searched<Option<Score>> {
        let (position, beta) = (node.position, node.window.beta);
        let is_promising = node.is_cut
            && node.depth >= null_move_depth()
            && appraisal.informed >= beta
            && appraisal.corrected >= beta + null_move_base() - null_move_slope() * node.depth;
        if !is_promising
            || self.ancestor(1).played.is_none()
            || self.ply < self.first_ply_to_pass
            || position.officers(position.turn()).is_empty()
        {
            return Ok(None);
        }
        let reduction = null_move_reduction()
            + null_move_depth_reduction() * node.depth
            + null_move_lead_reduction() * (appraisal.informed - beta).min(null_move_lead_cap());
        let depth = node.depth - reduction / PLY;
        let next = self.pass(position);
        let score = self.search_reply::<Scout>(&next, node.window, depth, false)?;
        self.unpass();
        if score < beta {
            return Ok(None);
        }
        if node.depth >= null_move_verification_depth() && self.first_ply_to_pass == 0 {
            self.first_ply_to_pass = self.ply + depth.max(1) as usize;
            let verified = self.search::<Scout>(position, node.window, depth, false)?;
            self.first_ply_to_pass = 0;
            if verified < beta {
                return Ok(None);
            }
        }
        Ok(Some(if score.is_win() { beta } else { score }))
    }

    /// A capture that beats beta by a wide margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, appraisal: Appraisal) -> Searched<Option<Score>> {
        let margin = probcut_margin() - probcut_improving() * i32::from(node.is_improving);
        let (position, target) = (node.position, node.window.beta + margin);
        if node.depth < probcut_depth() || node.entry.bound.is_some() && node.entry.score < target {
            return Ok(None);
        }
        let (window, depth) = (Window::reaching(target), node.depth - probcut_reduction());
        let mut picker = Picker::new(node.hash_move.filter(|mv| !mv.is_quiet()), None);
        while let Some(mv) = picker.next_noisy(position, &self.memory.history) {
            self.expect(position, mv);
            if !exchange::wins_at_least(position, mv, target - appraisal.corrected) {
                continue;
            }
            let mut next = position.clone();
            self.make(&mut next, mv)?;
            let mut score = self.search_reply::<Scout>(&next, window, 0, false)?;
            if score >= target && depth > 0 {
                score = self.search_reply::<Scout>(&next, window, depth, !node.is_cut)?;
            }
            self.unmake();
            if score >= target {
                let entry = Entry {
                    mv: Some(mv),
                    evaluation: Some(appraisal.raw),
                    score,
                    bound: Some(Bound::Lower),
                    depth: depth.max(0) + 1,
                    was_pv: node.was_pv,
                };
                self.table.store(position.key(), self.ply, entry);
                return Ok(Some(if score.is_decisive() { score } else { score - margin }));
            }
        }
        Ok(None)
    }
}
