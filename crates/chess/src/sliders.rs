//! The attacks of bishops and rooks, one line at a time.
//!
//! A product gathers the six inner squares of a line into an index. The tables take 16 KB, and so
//! stay in the cache beside a network, as a table for whole pieces would not.

use crate::{
    Bitboard, Color, Square,
    attacks::{Step, walk},
};

const FILE_A: u64 = Bitboard::file(0).0;
const RANK_1: u64 = Bitboard::rank(Color::White, 0).0;
/// Carries files b to g of any line but a file to the top six bits.
const GATHER_FILES: u64 = FILE_A << 1;
/// Carries a2 to a7 there.
const GATHER_RANKS: u64 = 0x0004_0810_2040_8000;

/// By the slider's file and the index: the whole files that it reaches.
static FILES: [[u64; 64]; 8] = reach_table(FILE_A, 1);
/// By its rank and the index: the whole ranks.
static RANKS: [[u64; 64]; 8] = reach_table(RANK_1, 8);
static DIAGONAL: [Cross; 64] = crosses([(1, 1), (1, -1)]);
static STRAIGHT: [Cross; 64] = crosses([(1, 0), (0, 1)]);

/// A line through one square, with all that a look along it needs.
#[derive(Clone, Copy)]
struct Line {
    squares: u64,
    gather: u64,
    reaches: &'static [u64; 64],
}

impl Line {
    const fn through(square: usize, (right, up): Step) -> Self {
        let (file, rank) = (square % 8, square / 8);
        let squares = walk(square, (right, up), 7) | walk(square, (-right, -up), 7);
        if right == 0 {
            Self { squares, gather: GATHER_RANKS >> file, reaches: &RANKS[rank] }
        } else {
            Self { squares, gather: GATHER_FILES, reaches: &FILES[file] }
        }
    }

    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let index = (occupied.0 & self.squares).wrapping_mul(self.gather) >> 58;
        Bitboard(self.reaches[index as usize] & self.squares)
    }
}

/// Both lines of a slider, in one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Cross([Line; 2]);

impl Cross {
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        self.0[0].attacks(occupied) | self.0[1].attacks(occupied)
    }
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    DIAGONAL[from.index()].attacks(occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    STRAIGHT[from.index()].attacks(occupied)
}

const fn crosses([one, other]: [Step; 2]) -> [Cross; 64] {
    let (mut crosses, mut square) = ([Cross([Line::through(0, one); 2]); 64], 0);
    while square < 64 {
        crosses[square] = Cross([Line::through(square, one), Line::through(square, other)]);
        square += 1;
    }
    crosses
}

/// For each place on a line and each set of inner blockers, `first` moved to every place in reach.
const fn reach_table(first: u64, stride: usize) -> [[u64; 64]; 8] {
    let mut table = [[0; 64]; 8];
    let mut case = 0;
    while case < 8 * 64 * 8 {
        let (from, index, to) = (case / 512, case / 8 % 64, case % 8);
        let (low, high) = if from < to { (from, to) } else { (to, from) };
        if low < high && index << 1 & ((1 << high) - (2 << low)) == 0 {
            table[from][index] |= first << (stride * to);
        }
        case += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use shakmaty::attacks::{bishop_attacks, rook_attacks};

    use super::*;

    #[test]
    fn attacks_equal_shakmatys_on_crowded_and_on_open_boards() {
        let mut random = fastrand::Rng::with_seed(1);
        for case in 0..64 * 400 {
            let occupied = (0..=case / 64 % 4).fold(u64::MAX, |men, _| men & random.u64(..));
            let (ours, theirs) = (Square::from_index(case % 64), shakmaty::Square::ALL[case % 64]);
            let found = [bishop, rook].map(|attacks| attacks(ours, Bitboard(occupied)).0);
            let expected =
                [bishop_attacks, rook_attacks].map(|attacks| attacks(theirs, occupied.into()).0);
            assert_eq!(found, expected, "{ours} in {occupied:#x}");
        }
    }
}
