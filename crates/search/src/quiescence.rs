//! The search beyond the horizon, which plays out captures until the evaluation can be trusted.

use gerenuk_chess::{Move, Position, Role};
use gerenuk_eval::{Evaluator, Score, compiled_for, simd::Cpu};

use crate::{
    Bound,
    constants::*,
    exchange,
    move_pruning::checks_directly,
    node::{Appraisal, Kind, Window},
    node_pruning::LATE_CLOCK,
    picker::Picker,
    searcher::{Searched, Searcher},
    table::Entry,
};

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    #[inline(always)]
    pub fn quiesce<K: Kind>(&mut self, position: &Position, window: Window) -> Searched<Score> {
        compiled_for!(self.cpu, self.quiesce_node::<K>(position, window))
    }

    #[inline(always)]
    fn quiesce_node<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
    ) -> Searched<Score> {
        if K::IS_PV {
            self.clear_line();
        }
        if let Some(score) = self.settled_score(position, &mut window) {
            return Ok(score);
        }
        let entry = self.table.probe(position.key(), self.ply);
        if !K::IS_PV && entry.decides(window.beta) && position.halfmove_clock() < LATE_CLOCK {
            return Ok(entry.score);
        }
        let appraisal = self.appraise(position, &entry);
        let evaluation = appraisal.map(|appraisal| appraisal.raw);

        // Out of check nobody has to capture, so the side to move can stand on what it has.
        let standing = appraisal.map_or(Score::mated_in(self.ply), |appraisal| appraisal.informed);
        let (score, mv) = if standing < window.beta {
            window.alpha = window.alpha.max(standing);
            self.search_captures::<K>(position, window, standing, appraisal, entry.mv)?
        } else if entry.bound.is_some() {
            return Ok(standing.halfway_to(window.beta));
        } else {
            (standing, None)
        };

        // Nothing was searched in depth, so a score far above beta is only half believed.
        let (score, bound) = if score >= window.beta {
            (score.halfway_to(window.beta), Some(Bound::Lower))
        } else {
            (score, Some(Bound::Upper))
        };
        let entry = Entry { mv, evaluation, score, bound, depth: 0, was_pv: entry.was_pv };
        self.table.store(position.key(), self.ply, entry);
        Ok(score)
    }

    /// In check it tries quiet moves too, until one of them escapes mate.
    #[inline(always)]
    fn search_captures<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
        standing: Score,
        appraisal: Option<Appraisal>,
        hash_move: Option<Move>,
    ) -> Searched<(Score, Option<Move>)> {
        let in_check = position.in_check();
        let hash_move = hash_move.filter(
            #[inline(always)]
            |&mv| (in_check || !mv.is_quiet()) && position.is_legal(mv),
        );
        let mut picker = Picker::new(hash_move, None);
        if in_check {
            self.survey(position);
        }
        let (mut best_score, mut best_move, mut searched) = (standing, None, 0);
        while let Some(mv) = if in_check {
            picker.next(self.cpu, position, &self.memory.history, &self.situation(0), None)
        } else {
            picker.next_noisy(position, &self.memory.history)
        } {
            if !best_score.is_loss()
                && !self.is_worth_trying(position, mv, window, appraisal, searched)
            {
                continue;
            }
            self.expect(position, mv);
            let mut next = position.clone();
            self.make(&mut next, mv)?;
            let score = -self.quiesce::<K>(&next, window.flipped())?;
            self.unmake();
            searched += 1;
            best_score = best_score.max(score);
            if score > window.alpha {
                (window.alpha, best_move) = (score, Some(mv));
                if K::IS_PV {
                    self.extend_line(mv);
                }
                if score >= window.beta {
                    break;
                }
            }
            if !best_score.is_loss() {
                picker.skip_quiets();
            }
        }
        Ok((best_score, best_move))
    }

    /// A capture must not lose material, and must win some if the position is far below alpha,
    /// give or take its record. After the best few, only recaptures and checks are left worth a look.
    #[inline(always)]
    fn is_worth_trying(
        &self,
        position: &Position,
        mv: Move,
        window: Window,
        appraisal: Option<Appraisal>,
        searched: i32,
    ) -> bool {
        let mut threshold = quiescence_exchange_floor();
        let is_recapture = self.ancestor(1).played.is_some_and(|(_, last)| last.to() == mv.to());
        if !is_recapture && !checks_directly(position, mv) {
            if searched >= quiescence_move_limit() {
                return false;
            }
            if appraisal.is_some_and(|a| a.corrected + quiescence_futility_margin() <= window.alpha)
            {
                threshold = 1;
            }
        }
        let excuse = self.memory.history.noisy(position, mv) / quiescence_history_divisor();
        matches!(mv.promotion(), None | Some(Role::Queen))
            && exchange::wins_at_least(position, mv, threshold - excuse)
    }
}
