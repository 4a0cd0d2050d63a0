//! What the search learns as it goes: which moves to try first, and where the evaluation errs.

use gerenuk_chess::{Move, Piece};
use gerenuk_eval::{Evaluator, simd::Cpu};

use crate::{Bound, alpha_beta::Tally, constants::*, node::Node, searcher::Searcher};

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (history_bonus_slope() * depth - history_bonus_offset()).min(history_bonus_cap())
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    -(history_malus_slope() * depth - history_malus_offset()).min(history_malus_cap())
}

/// A best move counts as if found a ply deeper when it rescues a position that looked bad, and
/// again when it wins by far.
#[inline(always)]
fn surprise(node: &Node, tally: &Tally) -> i32 {
    let looked_bad = node.appraisal.is_some_and(|a| a.corrected <= node.window.alpha);
    i32::from(looked_bad) + i32::from(tally.score - node.window.beta > history_surprise_margin())
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The best move gains, and those tried before it lose. If no move was good enough, the credit
    /// goes to the opponent's last one.
    #[inline(always)]
    pub fn learn_from_moves(&mut self, node: &Node, tally: &Tally, bound: Bound) {
        let Some(best) = tally.best else {
            return self.credit_last_move(node);
        };
        if bound == Bound::Lower {
            self.frame().cutoffs += 1;
            self.cutoffs.all += 1;
            self.cutoffs.by_first_move += u64::from(tally.searched == 1);
        }
        let (position, situation) = (node.position, self.situation(0));
        let depth = node.depth + surprise(node, tally);
        let history = &mut self.memory.history;
        if best.is_quiet() {
            history.reward_quiet(&situation, position.mover(best), best, bonus(depth));
            self.frames[self.ply].killer = Some(best);
        } else {
            history.reward_noisy(position, best, bonus(depth));
        }
        let mut malus = malus(depth);
        for &mv in &tally.failures {
            if !mv.is_quiet() {
                history.reward_noisy(position, mv, malus);
            } else if best.is_quiet() {
                history.reward_quiet(&situation, position.mover(mv), mv, malus);
            }
            // A later move was searched less, so less is known against it.
            malus -= malus * history_malus_fade_percent() / 100;
        }
    }

    /// Only a surprise teaches: where no cut-off was expected, the parent learns by itself.
    #[inline(always)]
    fn credit_last_move(&mut self, node: &Node) {
        if node.excluded.is_none()
            && (node.is_cut || node.was_pv)
            && let Some((piece, mv)) = self.last_quiet_move()
        {
            let bonus = bonus(node.depth) * history_refutation_percent() / 100;
            self.memory.history.reward_quiet(&self.situation(1), piece, mv, bonus);
        }
    }

    /// A quiet move that raised its side's static evaluation is worth trying earlier next time.
    #[inline(always)]
    pub fn learn_from_swing(&mut self, swing: i32) {
        if let Some((piece, mv)) = self.last_quiet_move() {
            let bonus = -swing * history_swing_weight();
            let bonus = bonus.clamp(-history_swing_cap(), history_swing_cap());
            self.memory.history.reward_squares(self.ancestor(1).threats, piece, mv, bonus);
        }
    }

    /// The move just made beat alpha when reduced, and has now been searched in full.
    #[inline(always)]
    pub fn learn_from_research(&mut self, node: &Node, has_held: bool) {
        if let Some((piece, mv)) = self.last_quiet_move() {
            let bonus = if has_held { bonus(node.depth) } else { malus(node.depth) };
            self.memory.history.reward_continuation(&self.situation(1), piece, mv, bonus);
        }
    }

    /// A score shows an error of the evaluation only if no capture explains it, and if its bound
    /// points away from the evaluation.
    #[inline(always)]
    pub fn learn_from_score(&mut self, node: &Node, tally: &Tally, bound: Bound) {
        let Some(appraisal) = node.appraisal else { return };
        let error = tally.score - appraisal.corrected;
        let is_proven = bound != if error > 0 { Bound::Upper } else { Bound::Lower };
        if is_proven && tally.best.is_none_or(Move::is_quiet) {
            self.memory.corrections.learn(node.position, self.recent_moves(), error, node.depth);
        }
    }

    #[inline(always)]
    fn last_quiet_move(&self) -> Option<(Piece, Move)> {
        self.ancestor(1).played.filter(|(_, mv)| mv.is_quiet())
    }
}
