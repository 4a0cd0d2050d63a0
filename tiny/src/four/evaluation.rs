//! What a position is worth. A score of 200 makes the odds e to 1.
//!
//! The weights stand in rows of six. Most rows have a weight for each role, so that one short
//! expression measures six things.

use super::sums::*;
use crate::board::*;

const MATERIAL: usize = 0;
const RANKS: usize = 6;
const FILES: usize = 54;
const TEMPO: usize = 102;
const BISHOP_PAIR: usize = 103;
/// These rows have a weight for each rank that a pawn can stand on.
const PHALANX: usize = 104;
const PASSED: usize = 110;
const BLOCKED: usize = 116;
const OWN_KINGS_DISTANCE: usize = 122;
const OTHER_KINGS_DISTANCE: usize = 128;
/// A row for each set that is counted.
const SETS: usize = 134;

/// The weights of material count this many times.
const COARSE: i32 = 32;

const PASSED_PAWNS: bool = true;
const PIECE_SQUARES: bool = true;

pub fn evaluate(mut board: Board) -> Verdict {
    let mut sum = nothing();
    sum += weight(TEMPO);
    let mut phase = 0;
    for _ in 0..2 {
        let our_pawns = board[PAWN] & board[OURS];
        let their_pawns = board[PAWN] & board[THEIRS];
        let our_king = first(board[KING] & board[OURS]);
        let their_king = first(board[KING] & board[THEIRS]);
        let guarded = (their_pawns & !FILE_A) >> 9 | their_pawns >> 7 & !FILE_A;
        let supported = (our_pawns & !FILE_A) << 7 | our_pawns << 9 & !FILE_A;
        sum += weight(BISHOP_PAIR) * ((board[BISHOP] & board[OURS]).count_ones() as i32 / 2 * 2);
        for role in 0..NONE {
            let checks = attacks(board, role, their_king) & !SHAPES[their_king][NEIGHBOURS];
            let mut men = board[role] & board[OURS];
            while men > 0 {
                let square = first(men);
                men &= men - 1;
                phase += [0, 1, 1, 2, 4, 0][role];
                sum += weight(MATERIAL + role) * COARSE;
                if PIECE_SQUARES {
                    // Files are counted from our king's wing.
                    let file = (square ^ (our_king / 4 % 2 * 7)) % 8;
                    sum += weight(RANKS + role * 8 + square / 8) * 2;
                    sum += weight(FILES + role * 8 + file) * 2;
                }

                // A king that could move far as a queen is exposed.
                let reach = attacks(board, role.min(QUEEN), square) & !(1 << square);
                let safe = reach & !board[OURS] & !guarded;
                let ahead = FILE_A << square;
                let mut row = SETS + role;
                for set in [
                    // Its threats.
                    reach & board[THEIRS] & board[PAWN] & !guarded,
                    reach & board[THEIRS] & (board[KNIGHT] | board[BISHOP]),
                    reach & board[THEIRS] & board[ROOK],
                    reach & board[THEIRS] & board[QUEEN],
                    // Its mobility, in all and in their half.
                    safe,
                    safe & !0 << 32,
                    // Its part in the attack on their king, and in the defence of ours.
                    safe & checks,
                    reach & SHAPES[their_king][NEIGHBOURS],
                    ahead & SHAPES[their_king][NEIGHBOURS],
                    reach & SHAPES[our_king][NEIGHBOURS],
                    // What it defends, and whether a pawn defends it.
                    reach & our_pawns,
                    reach & board[OURS] & !board[PAWN],
                    supported & 1 << square,
                    // Its file: doubled, opposed, isolated, backward, open.
                    ahead & our_pawns,
                    ahead & their_pawns,
                    ahead & supported,
                    ahead & guarded,
                    // Pawns beside it, just ahead of it, on its diagonals, anywhere and nowhere.
                    SHAPES[square][NEIGHBOURS] & our_pawns,
                    their_pawns & 256 << square,
                    (SHAPES[square][DIAGONAL] | SHAPES[square][ANTIDIAGONAL]) & our_pawns,
                    our_pawns,
                    (our_pawns == 0) as u64 * 255,
                ] {
                    sum += weight(row) * set.count_ones() as i32;
                    row += 6;
                }

                if PASSED_PAWNS && role == PAWN {
                    let rank = square / 8 - 1;
                    sum += weight(PHALANX + rank)
                        * (our_pawns & !FILE_A & 2 << square).count_ones() as i32
                        * 2;
                    if ahead & (their_pawns | guarded) == 0 {
                        let distance = |king: usize| {
                            (square / 8 + 1).abs_diff(king / 8).max((square % 8).abs_diff(king % 8))
                                as i32
                        };
                        sum += weight(PASSED + rank) * 4;
                        sum += weight(BLOCKED + rank)
                            * (board[THEIRS] & 256 << square).count_ones() as i32
                            * 4;
                        sum += weight(OWN_KINGS_DISTANCE + rank) * distance(our_king);
                        sum += weight(OTHER_KINGS_DISTANCE + rank) * distance(their_king) * 2;
                    }
                }
            }
        }
        board = flipped(board);
        sum = -sum;
    }
    blend(sum, phase)
}
