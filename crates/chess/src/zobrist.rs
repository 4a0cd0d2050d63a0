//! Random keys whose exclusive-or names a position.

use crate::{Bitboard, Piece, Square};

/// One row a piece, then a row for castling rooks and en passant squares, which never coincide.
static KEYS: [[u64; 64]; 13] = {
    let mut keys = [[0; 64]; 13];
    let mut index = 0;
    while index < 13 * 64 {
        keys[index / 64][index % 64] = split_mix(index as u64 + 1);
        index += 1;
    }
    keys
};

pub(crate) const BLACK_TO_MOVE: u64 = split_mix(13 * 64 + 1);

/// The `n`th output of the SplitMix64 generator.
const fn split_mix(n: u64) -> u64 {
    let mut bits = n.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}

#[inline(always)]
pub(crate) fn piece(piece: Piece, square: Square) -> u64 {
    KEYS[piece.index()][square.index()]
}

#[inline(always)]
pub(crate) fn en_passant(square: Square) -> u64 {
    KEYS[12][square.index()]
}

#[inline(always)]
pub(crate) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ KEYS[12][rook.index()])
}
