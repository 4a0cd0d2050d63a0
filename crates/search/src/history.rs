//! Which moves have done well, as a guess at which will.

use bytemuck::Zeroable;
use gerenuk_chess::{Bitboard, Color, Move, Piece, Position, Role};
use gerenuk_eval::simd::Cpu;

use crate::constants::*;

/// No record grows past this.
const LIMIT: i32 = 1 << 14;
const PAWN_SLOTS: usize = 256;
/// The weights of the kinds of record are in 64ths.
const WEIGHT_BITS: u32 = 6;

/// A running average, kept within `limit` by shrinking each step as it gets nearer.
#[inline(always)]
pub fn nudge(record: &mut i16, step: i32, limit: i32) {
    let old = i32::from(*record);
    *record = (old + step - old * step.abs() / limit) as i16;
}

/// A move as the context of later ones: which piece went where, and whether it captured.
#[derive(Clone, Copy, Debug)]
pub struct Context(u16);

impl Context {
    /// For a pass, and for the plies before the root. No real move has it.
    pub const NONE: Self = Self(0);
    const COUNT: usize = 12 * 2 * 64;

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let kind = 2 * position.mover(mv).index() + usize::from(mv.is_capture());
        Self((64 * kind + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// All that a quiet move's record depends on, besides the move.
#[derive(Clone, Copy)]
pub struct Situation {
    /// The squares that the opponent attacks.
    pub threats: Bitboard,
    /// The moves one, two and four plies ago.
    pub earlier: [Context; 3],
    pub pawn_key: u64,
}

impl Situation {
    #[inline(always)]
    fn pawn_slot(&self) -> usize {
        self.pawn_key as usize % PAWN_SLOTS
    }
}

type ByPieceAndTarget<T> = [[T; 64]; 12];

#[derive(Clone, Copy, Zeroable)]
pub struct History {
    /// By side, by origin and target, and by which of those are attacked.
    quiet: [[[i16; 4]; 64 * 64]; 2],
    /// By the role that is taken.
    noisy: ByPieceAndTarget<[i16; 6]>,
    /// By an earlier move.
    continuation: [ByPieceAndTarget<i16>; Context::COUNT],
    by_pawns: [ByPieceAndTarget<i16>; PAWN_SLOTS],
}

#[inline(always)]
fn quiet_index(mv: Move, threats: Bitboard) -> (usize, usize) {
    let attacked = |square| usize::from(threats.contains(square));
    (64 * mv.from().index() + mv.to().index(), 2 * attacked(mv.from()) + attacked(mv.to()))
}

/// A promotion that takes nothing has the king's place.
#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    position.victim_role(mv).unwrap_or(Role::King).index()
}

impl History {
    /// What was learned of bare squares suits a new search least, since it knows of no context.
    #[inline(always)]
    pub fn age(&mut self) {
        let share = (history_ageing_percent() << 8) / 100;
        for record in self.quiet.as_flattened_mut().as_flattened_mut() {
            *record -= ((i32::from(*record) * share) >> 8) as i16;
        }
    }

    /// Starts to fetch those records of a side's quiet moves that its last node did not use.
    #[inline(always)]
    pub fn prefetch(&self, cpu: impl Cpu, situation: &Situation, side: Color) {
        let after_last = &self.continuation[situation.earlier[0].index()];
        for records in [after_last, &self.by_pawns[situation.pawn_slot()]] {
            for role in Role::ALL {
                // Half of the squares fill a cache line.
                let by_target = &records[Piece::new(side, role).index()];
                cpu.prefetch(&by_target[0]);
                cpu.prefetch(&by_target[32]);
            }
        }
    }

    #[inline(always)]
    pub fn quiet(&self, situation: &Situation, piece: Piece, mv: Move) -> i32 {
        let (squares, attacked) = quiet_index(mv, situation.threats);
        let [last, own_last, own_earlier] = situation.earlier;
        let record =
            |records: &ByPieceAndTarget<i16>| i32::from(records[piece.index()][mv.to().index()]);
        let after = |context: Context| record(&self.continuation[context.index()]);
        (i32::from(self.quiet[piece.color().index()][squares][attacked]) * history_squares_weight()
            + after(last) * history_reply_weight()
            + after(own_last) * history_follow_up_weight()
            + after(own_earlier) * history_plan_weight()
            + record(&self.by_pawns[situation.pawn_slot()]) * history_pawns_weight())
            >> WEIGHT_BITS
    }

    #[inline(always)]
    pub fn noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[position.mover(mv).index()][mv.to().index()][victim_index(position, mv)].into()
    }

    #[inline(always)]
    pub fn reward_quiet(&mut self, situation: &Situation, piece: Piece, mv: Move, bonus: i32) {
        self.reward_squares(situation.threats, piece, mv, bonus);
        self.reward_continuation(situation, piece, mv, bonus);
        let records = &mut self.by_pawns[situation.pawn_slot()];
        nudge(&mut records[piece.index()][mv.to().index()], bonus, LIMIT);
    }

    #[inline(always)]
    pub fn reward_squares(&mut self, threats: Bitboard, piece: Piece, mv: Move, bonus: i32) {
        let (squares, attacked) = quiet_index(mv, threats);
        nudge(&mut self.quiet[piece.color().index()][squares][attacked], bonus, LIMIT);
    }

    #[inline(always)]
    pub fn reward_continuation(
        &mut self,
        situation: &Situation,
        piece: Piece,
        mv: Move,
        bonus: i32,
    ) {
        for context in situation.earlier {
            let records = &mut self.continuation[context.index()];
            nudge(&mut records[piece.index()][mv.to().index()], bonus, LIMIT);
        }
    }

    #[inline(always)]
    pub fn reward_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        let records = &mut self.noisy[position.mover(mv).index()][mv.to().index()];
        nudge(&mut records[victim_index(position, mv)], bonus, LIMIT);
    }
}
