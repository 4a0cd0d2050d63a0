//! How wrong the static evaluation has been in similar positions.

use bytemuck::Zeroable;
use gerenuk_chess::{Color, Position};
use gerenuk_eval::simd::Cpu;

use crate::{
    constants::*,
    history::{Context, nudge},
};

const SLOTS: usize = 1 << 14;
const LIMIT: i32 = 1024;
/// The weights and the rate are in these parts.
const PARTS: i32 = 256;
const LIKENESSES: usize = 5;

/// For each side to move, the errors by pawns, by either side's pieces, and by the last move with
/// each of the two before it.
#[derive(Clone, Copy, Zeroable)]
pub struct Corrections([[[i16; 2]; SLOTS]; LIKENESSES]);

#[inline(always)]
fn slots(position: &Position, [last, before, earlier]: [Context; 3]) -> [usize; LIKENESSES] {
    // A multiplier near the golden section of the table spreads the pairs evenly.
    const SPREAD: usize = 10_125;
    [
        position.pawn_key() as usize % SLOTS,
        position.piece_key(Color::White) as usize % SLOTS,
        position.piece_key(Color::Black) as usize % SLOTS,
        (before.index() * SPREAD + last.index()) % SLOTS,
        (earlier.index() * SPREAD + last.index()) % SLOTS,
    ]
}

impl Corrections {
    /// Starts to fetch what [`Corrections::get`] will read.
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, position: &Position, recent: [Context; 3]) {
        for (errors, slot) in self.0.iter().zip(slots(position, recent)) {
            cpu.prefetch(&errors[slot]);
        }
    }

    /// What to add to the static evaluation.
    #[inline(always)]
    pub fn get(&self, position: &Position, recent: [Context; 3]) -> i32 {
        let slots = slots(position, recent);
        let error = |kind: usize| i32::from(self.0[kind][slots[kind]][position.turn().index()]);
        (error(0) * correction_pawn_weight()
            + (error(1) + error(2)) * correction_piece_weight()
            + error(3) * correction_move_weight()
            + error(4) * correction_earlier_move_weight())
            / PARTS
    }

    /// A search of that depth came out `error` above the corrected evaluation.
    #[inline(always)]
    pub fn learn(&mut self, position: &Position, recent: [Context; 3], error: i32, depth: i32) {
        let step = (error * depth * correction_rate() / PARTS).clamp(-LIMIT / 4, LIMIT / 4);
        for (errors, slot) in self.0.iter_mut().zip(slots(position, recent)) {
            nudge(&mut errors[slot][position.turn().index()], step, LIMIT);
        }
    }
}
