//! What a position is worth. A score of 200 makes the odds e to 1.
//!
//! The weights stand in rows of six, one for each role. The first row is for material.

use super::sums::*;
use crate::board::*;

pub fn evaluate(mut board: Board) -> Verdict {
    let mut sum = nothing();
    let mut phase = 0;
    for _ in 0..2 {
        for role in 0..NONE {
            let mut men = board[role] & board[OURS];
            while men > 0 {
                let square = first(men);
                men &= men - 1;
                phase += [0, 1, 1, 2, 4, 0][role];
                let reach = attacks(board, role, square);
                let mut row = role;
                for set in [
                    // Material counts 32 times.
                    !0 << 32,
                    reach & !board[OURS],
                    reach & board[THEIRS] & !board[PAWN],
                    reach & SHAPES[first(board[KING] & board[THEIRS])][NEIGHBOURS],
                    SHAPES[square][NEIGHBOURS] & board[OURS] & board[PAWN],
                    FILE_A << square & board[PAWN],
                    // These are the longer the further back it stands, and the more central.
                    FILE_A << square,
                    SHAPES[square][DIAGONAL] | SHAPES[square][ANTIDIAGONAL],
                ] {
                    sum += weight(row) * set.count_ones() as i32;
                    row += 6;
                }
            }
        }
        board = flipped(board);
        sum = -sum;
    }
    blend(sum, phase)
}
