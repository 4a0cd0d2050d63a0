//! The attacks of bishops and rooks, one line at a time.
//!
//! A product gathers the six inner squares of a line into an index. The tables take 9 KB, and so
//! stay in the cache beside a network, as a table for whole pieces would not.

use crate::{Bitboard, Color, Square, attacks::table};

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
static RISING: [Bitboard; 64] = table(&[(1, 1), (-1, -1)], 7);
static FALLING: [Bitboard; 64] = table(&[(1, -1), (-1, 1)], 7);

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let along = |Bitboard(line)| {
        let index = (occupied.0 & line).wrapping_mul(GATHER_FILES) >> 58;
        FILES[from.index() % 8][index as usize] & line
    };
    Bitboard(along(RISING[from.index()]) | along(FALLING[from.index()]))
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let (file, rank) = (from.index() % 8, from.index() / 8);
    let on_rank = occupied.0 >> (8 * rank + 1) & 63;
    let on_file = (occupied.0 >> file & FILE_A).wrapping_mul(GATHER_RANKS) >> 58;
    Bitboard(
        FILES[file][on_rank as usize] & RANK_1 << (8 * rank)
            | RANKS[rank][on_file as usize] & FILE_A << file,
    )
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
