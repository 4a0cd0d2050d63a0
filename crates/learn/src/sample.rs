//! One position to learn from, in 32 bytes.

use gerenuk_chess::{Bitboard, Color, Move, Piece, Position, Square};
use gerenuk_eval::Score;

use crate::Record;

/// What a change of the score usually counts for, with each ply that it lies ahead: TD(λ).
pub const LAMBDA: f32 = 0.85;
/// A greater change in one ply, in points, is a blunder and says little of the positions before it.
/// This much is allowed in any game, and [`LEVEL_CHANGE`] more in a level one.
pub const LEAST_CHANGE: f32 = 0.015;
pub const LEVEL_CHANGE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    occupied: Bitboard,
    /// Four bits for each occupied square, in order.
    pieces: [u8; 16],
    /// The points that the side to move should expect.
    pub target: f32,
    pub kings: [Square; 2],
    pub turn: Color,
}

/// Whether a static evaluation can hope to know a position's worth: no check, no tactic and no mate.
pub fn is_calm(position: &Position, mv: Move, score: Score) -> bool {
    !position.in_check() && mv.is_quiet() && !score.is_decisive()
}

impl Record {
    /// The positions that are learned from, with their scores.
    pub fn calm_positions(&self) -> impl Iterator<Item = (Position, Score)> {
        let calm = self.plies().filter(|(position, mv, score)| is_calm(position, *mv, *score));
        calm.map(|(position, _, score)| (position, score))
    }
}

impl Sample {
    pub fn new(position: &Position, target: f32) -> Self {
        let mut pieces = [0; 16];
        for (index, (piece, _)) in position.men().enumerate() {
            pieces[index / 2] |= (piece.index() as u8) << (index % 2 * 4);
        }
        let kings = Color::ALL.map(|color| position.king(color));
        Self { occupied: position.occupied(), pieces, target, kings, turn: position.turn() }
    }

    /// The calm positions of a game. Cheap searches play too badly for a game's result to say much,
    /// so the target is a position's own score, plus the way that the next few scores drift.
    pub fn all_of(record: &Record, lambda: f32) -> impl Iterator<Item = Self> {
        let last_mover = !record.game.position().turn();
        let mut next = f32::from(record.outcome.half_points(last_mover)) / 2.0;
        let (mut targets, mut drift) = (vec![0.0; record.scores.len()], 0.0);
        for (target, score) in targets.iter_mut().zip(&record.scores).rev() {
            let own = score.expected_points();
            let most = LEAST_CHANGE + LEVEL_CHANGE * 4.0 * own * (1.0 - own);
            drift = (next - own).clamp(-most, most) - lambda * drift;
            *target = (own + drift).clamp(0.0, 1.0);
            next = 1.0 - own;
        }
        record.plies().zip(targets).filter_map(|((position, mv, score), target)| {
            is_calm(&position, mv, score).then(|| Self::new(&position, target))
        })
    }

    #[inline(always)]
    pub fn men_count(&self) -> u32 {
        self.occupied.count()
    }

    #[inline(always)]
    pub fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied.into_iter().enumerate().map(|(index, square)| {
            let code = self.pieces[index / 2 % 16] >> (index % 2 * 4) & 15;
            (Piece::ALL[usize::from(code)], square)
        })
    }

    /// As the GPU's kernels lay it out.
    pub fn to_bytes(self) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&self.occupied.0.to_le_bytes());
        bytes[8..24].copy_from_slice(&self.pieces);
        bytes[24..28].copy_from_slice(&self.target.to_le_bytes());
        bytes[28..30].copy_from_slice(&self.kings.map(|king| king.index() as u8));
        bytes[30] = self.turn.index() as u8;
        bytes
    }

    pub fn from_bytes(bytes: [u8; 32]) -> Self {
        use std::array::from_fn;
        Self {
            occupied: Bitboard(u64::from_le_bytes(from_fn(|index| bytes[index]))),
            pieces: from_fn(|index| bytes[8 + index]),
            target: f32::from_le_bytes(from_fn(|index| bytes[24 + index])),
            kings: from_fn(|index| Square::from_index(bytes[28 + index].into())),
            turn: Color::ALL[usize::from(bytes[30] % 2)],
        }
    }

    /// Whether bytes from outside made a position and a share of a point.
    pub fn is_sound(&self) -> bool {
        let is_man = |code: u8| usize::from(code) < Piece::ALL.len();
        (0.0..=1.0).contains(&self.target)
            && self.pieces.iter().all(|pair| is_man(pair & 15) && is_man(pair >> 4))
            && Position::from_men(self.men(), self.turn).is_ok()
    }

    /// The position, less its castling rights, en passant square and clocks.
    pub fn position(&self) -> Position {
        Position::from_men(self.men(), self.turn).expect("a sample comes from a valid position")
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_chess::{Game, Outcome};

    use super::*;

    #[test]
    fn targets_lean_a_little_towards_a_sudden_win_and_tactics_are_left_out() {
        let mut game = Game::default();
        for san in ["e4", "d5", "exd5", "Nf6", "Bb5+", "c6"] {
            game.play(game.position().parse_san(san).unwrap());
        }
        let record =
            Record { game, scores: vec![Score::DRAW; 6], outcome: Outcome::Win(Color::White) };
        let samples: Vec<_> = Sample::all_of(&record, 0.6).collect();
        let expected = [(5, 1.0), (4, -1.0), (2, -1.0), (1, 1.0)];
        assert_eq!(samples.len(), expected.len());
        for (sample, (plies_before_last, sign)) in samples.iter().zip(expected) {
            let target =
                0.5 + sign * (LEAST_CHANGE + LEVEL_CHANGE) * 0.6f32.powi(plies_before_last);
            assert!((sample.target - target).abs() < 1e-6);
        }
        assert!(samples[0].men().eq(Position::default().men()));
        assert_eq!(size_of::<Sample>(), 32);
    }
}
