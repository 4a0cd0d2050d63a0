//! Reasons to leave a move unsearched.

use gerenuk_chess::{Bitboard, Move, Position, attacks};

use crate::{
    constants::*,
    exchange,
    node::{Candidate, Node},
    picker::Picker,
};

impl Node<'_> {
    /// Whether to skip a move. Some reasons hold for all later quiet moves, and tell the picker.
    #[inline(always)]
    pub fn prunes(&self, candidate: &Candidate, threats: Bitboard, picker: &mut Picker) -> bool {
        // Only a faster mate can beat a mate, and material says nothing about that.
        if self.window.alpha.is_win() {
            return self.is_too_late(candidate) && !checks_directly(self.position, candidate.mv);
        }
        if self.is_too_late(candidate) {
            picker.skip_quiets();
        }
        let threshold = if candidate.mv.is_quiet() {
            let depth = (self.depth - candidate.reduction / PLY).max(0);
            if self.is_futile(candidate, depth) && !checks_directly(self.position, candidate.mv) {
                picker.skip_quiets();
                return true;
            }
            if self.has_failed_too_often(candidate) || self.is_implausible(candidate) {
                return true;
            }
            if exchange::is_uncontested(candidate.mv, threats) {
                return false;
            }
            let excuse = candidate.history / quiet_exchange_history_divisor();
            (-quiet_exchange_slope() * depth * depth - excuse).min(0)
        } else {
            // A capture that the picker has found sound is always searched.
            if !picker.has_reached_losing_captures() {
                return false;
            }
            if self.is_futile_capture(candidate.mv) {
                return true;
            }
            -noisy_exchange_slope() * self.depth
                - candidate.history / noisy_exchange_history_divisor()
        };
        // The nearer the leaves, the less a sacrifice can show for itself.
        !exchange::wins_at_least(self.position, candidate.mv, threshold)
    }

    /// Late-move pruning: when this many moves have failed, the quiet ones after them will too.
    #[inline(always)]
    fn is_too_late(&self, candidate: &Candidate) -> bool {
        let hundredths = late_move_base() / 2 + late_move_slope() * self.depth * self.depth;
        let percent = if self.is_improving { late_move_improving_percent() } else { 100 };
        candidate.number >= hundredths * percent / 10_000
    }

    /// Futility: so far below alpha that no quiet move makes it up in that depth.
    #[inline(always)]
    fn is_futile(&self, candidate: &Candidate, depth: i32) -> bool {
        let hope = futility_slope() * depth + candidate.history / futility_history_divisor();
        depth <= futility_depth() && self.falls_short_with(futility_base() + hope)
    }

    /// The same for a capture that seems to lose material, even if it were to keep its prey.
    #[inline(always)]
    fn is_futile_capture(&self, mv: Move) -> bool {
        let gain = exchange::gain(self.position, mv) + capture_futility_slope() * self.depth;
        self.depth <= capture_futility_depth()
            && self.falls_short_with(gain)
            && !checks_directly(self.position, mv)
    }

    #[inline(always)]
    fn falls_short_with(&self, gain: i32) -> bool {
        self.appraisal.is_some_and(|appraisal| appraisal.corrected + gain <= self.window.alpha)
    }

    /// History pruning: near the leaves, a move that keeps failing is not worth another try.
    #[inline(always)]
    fn has_failed_too_often(&self, candidate: &Candidate) -> bool {
        self.depth <= history_pruning_depth()
            && candidate.history < -history_pruning_slope() * self.depth
    }

    /// Policy pruning: self-play hardly ever chooses such a move, and its history does not excuse it.
    #[inline(always)]
    fn is_implausible(&self, candidate: &Candidate) -> bool {
        let floor = -hunch_pruning_base() - hunch_pruning_slope() * self.depth;
        let excuse = candidate.history / hunch_pruning_history_divisor();
        candidate.hunch.is_some_and(|hunch| hunch + excuse < floor)
    }
}

/// Whether the piece that moves attacks the king. Discovered checks are too rare to pay for.
#[inline(always)]
pub fn checks_directly(position: &Position, mv: Move) -> bool {
    let (us, role) = (position.turn(), position.mover(mv).role());
    attacks::of(us, role, mv.to(), position.occupied()).contains(position.king(!us))
}
