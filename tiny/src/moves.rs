//! Finding moves and making them.

use crate::{HAS_BYTES_TO_SPARE, board::*};

/// Its origin, plus 64 times its target, plus 4096 times the role that lands there.
pub type Move = usize;

#[inline(always)]
pub fn origin(mv: Move) -> usize {
    mv % 64
}

#[inline(always)]
pub fn target(mv: Move) -> usize {
    mv / 64 % 64
}

#[inline(always)]
pub fn lander(mv: Move) -> usize {
    mv >> 12
}

/// The moves onto the `wanted` squares. Some may leave our king in check.
pub fn moves_of(board: Board, wanted: u64) -> Vec<Move> {
    let mut moves = if HAS_BYTES_TO_SPARE { Vec::with_capacity(64) } else { vec![] };
    let occupied = board[OURS] | board[THEIRS];
    for role in 0..NONE {
        let mut men = board[role] & board[OURS];
        while men > 0 {
            let square = first(men);
            men &= men - 1;
            let mut targets = attacks(board, role, square) & !board[OURS];
            if role == PAWN {
                let step = 256 << square & !occupied;
                let double_step = step << 8 & 255 << 24 & !occupied;
                targets = targets & (board[THEIRS] | board[RIGHTS]) | step | double_step;
            }
            if CASTLING && role == KING {
                // The rook's square and those between, the square that is crossed, and the target.
                for (path, crossed, landing) in [(224, 5, 64), (15, 3, 4)] {
                    let has_only_the_rook = (occupied & 126 | board[RIGHTS]) & path == path & 129;
                    if has_only_the_rook
                        && !is_attacked(board, square)
                        && !is_attacked(board, crossed)
                    {
                        targets |= landing;
                    }
                }
            }
            targets &= wanted;
            while targets > 0 {
                let to = first(targets);
                targets &= targets - 1;
                for lander in
                    if role == PAWN && to > 55 { WEAKEST_PROMOTION..KING } else { role..role + 1 }
                {
                    moves.push(square + to * 64 + (lander << 12));
                }
            }
        }
    }
    moves
}

/// The board after a move, not yet flipped.
pub fn moved(board: Board, mv: Move) -> Board {
    const THEIR_CORNERS: u64 = 129 << 56;
    const SHORT_CASTLING: Move = 4 + 6 * 64 + KING * 4096;
    const LONG_CASTLING: Move = 4 + 2 * 64 + KING * 4096;
    let role = role_at(board, origin(mv));
    let landing = 1 << target(mv);
    let mut vacated = 1 << origin(mv) | landing;
    if EN_PASSANT && role == PAWN {
        vacated |= (landing & board[RIGHTS] & !board[THEIRS]) >> 8;
    }
    // This also ends the right of a rook that moves or is taken.
    let mut next = board.map(|set| set & !vacated);
    next[lander(mv)] |= landing;
    next[OURS] |= landing;
    next[RIGHTS] &= THEIR_CORNERS | 129;
    if EN_PASSANT && role == PAWN && target(mv) == origin(mv) + 16 {
        next[RIGHTS] |= landing >> 8;
    }
    if CASTLING && role == KING {
        next[RIGHTS] &= THEIR_CORNERS;
        // The rook's two squares.
        let rook = if mv == SHORT_CASTLING {
            160
        } else if mv == LONG_CASTLING {
            9
        } else {
            0
        };
        next[ROOK] ^= rook;
        next[OURS] ^= rook;
    }
    if FIFTY_MOVES {
        next[CLOCK] =
            if role == PAWN || landing & board[THEIRS] > 0 { 0 } else { board[CLOCK] + 1 };
    }
    next
}

// The packer can switch these off, to see what each rule costs.
const CASTLING: bool = true;
const EN_PASSANT: bool = true;
const UNDERPROMOTION: bool = true;
pub const FIFTY_MOVES: bool = true;
pub const REPETITION: bool = true;
pub const STALEMATE: bool = true;
const WEAKEST_PROMOTION: usize = if UNDERPROMOTION { KNIGHT } else { QUEEN };
