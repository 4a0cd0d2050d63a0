//! A position as 353 small numbers, which change little when the position changes little.
//!
//! The board is seen by the side to move, with its own men at the bottom and its king on the right,
//! so that what is learned for one colour or wing holds for the other.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Bitboard, Color, Position, Role, Square, attacks};

/// The side to move, castling rights and the count of each piece; then zeros, to fill a word.
pub const POSITION: Range<usize> = 0..24;
/// For each side, a slot for each of its 16 men, and then the reach of its sliders.
pub const PIECES: Range<usize> = 24..232;
/// For each side, its cheapest attacker of each square.
pub const SQUARES: Range<usize> = 232..360;
/// What a feature of 1 counts for in a network.
pub const UNIT: f32 = 0.125;

const YES: i8 = 4;
/// The cheaper an attacker, the more it counts; no attacker is 0. In the order of [`Role`].
const GRIP: [u8; 6] = [7, 5, 5, 4, 2, 1];
const FIRST_SLOT: [usize; 6] = [0, 8, 10, 12, 14, 15];
const SLOTS: [usize; 6] = [8, 2, 2, 2, 1, 1];
/// Where the reaches of a role's first slot begin.
const FIRST_REACH: [usize; 6] = [0, 0, 0, 8, 16, 0];
/// Diagonal directions, and then straight ones.
const DIRECTIONS: [(i8, i8); 8] =
    [(1, 1), (-1, 1), (1, -1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)];

static RAYS: [[u64; 8]; 64] = {
    let (mut rays, mut index) = ([[0; 8]; 64], 0);
    while index < 64 * 8 {
        let (square, direction) = (index / 8, index % 8);
        let (across, up) = DIRECTIONS[direction];
        let (mut file, mut rank) = (square as i8 % 8 + across, square as i8 / 8 + up);
        while file >= 0 && file < 8 && rank >= 0 && rank < 8 {
            rays[square][direction] |= 1 << (8 * rank + file);
            (file, rank) = (file + across, rank + up);
        }
        index += 1;
    }
    rays
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    present: i8,
    file: i8,
    rank: i8,
    attacker: i8,
    defender: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Army {
    slots: [Slot; 16],
    reaches: [i8; 24],
}

/// The inputs of both networks. In each pair, the side to move comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Features {
    white_moves: i8,
    castling: [[i8; 2]; 2],
    counts: [[i8; 6]; 2],
    padding: [i8; 7],
    armies: [Army; 2],
    grips: [[i8; 64]; 2],
}

/// How the side to move sees the board.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    turn: Color,
    is_mirrored: bool,
}

impl Outlook {
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let turn = position.turn();
        Self { turn, is_mirrored: position.king(turn).file() < 4 }
    }

    #[inline(always)]
    pub fn square(self, square: Square) -> usize {
        square.relative_to(self.turn).index() ^ if self.is_mirrored { 7 } else { 0 }
    }

    #[inline(always)]
    fn board(self, Bitboard(bits): Bitboard) -> Bitboard {
        let bits = if self.is_mirrored { bits.reverse_bits() } else { bits };
        // Reversing the bits has flipped the ranks too.
        let flips = self.is_mirrored != (self.turn == Color::Black);
        Bitboard(if flips { bits.swap_bytes() } else { bits })
    }
}

impl Features {
    /// Those of a position.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (outlook, mut features) = (Outlook::of(position), Self::zeroed());
        let (occupied, mut men) = (outlook.board(position.occupied()), [[Bitboard::EMPTY; 6]; 2]);
        features.white_moves = YES * i8::from(position.turn() == Color::White);
        for (side, color) in [position.turn(), !position.turn()].into_iter().enumerate() {
            for role in Role::ALL {
                men[side][role.index()] = outlook.board(position.pieces(color, role));
                features.counts[side][role.index()] = YES * men[side][role.index()].count() as i8;
            }
            let king = outlook.square(position.king(color));
            for rook in position.castling_rooks() & position.side(color) {
                features.castling[side][usize::from(outlook.square(rook) > king)] = YES;
            }
            features.grips[side] = grips(Color::ALL[side], &men[side], occupied);
        }
        for (side, men) in men.iter().enumerate() {
            let grips = [&features.grips[side], &features.grips[1 - side]];
            let mut muster = Muster { army: &mut features.armies[side], grips, occupied };
            // One call for each role, so that each is compiled for its own slots.
            muster.enlist(Role::Pawn, men);
            muster.enlist(Role::Knight, men);
            muster.enlist(Role::Bishop, men);
            muster.enlist(Role::Rook, men);
            muster.enlist(Role::Queen, men);
            muster.enlist(Role::King, men);
        }
        features
    }

    /// All of them, in the order of [`POSITION`], [`PIECES`] and [`SQUARES`].
    #[inline(always)]
    pub fn values(&self) -> &[i8; SQUARES.end] {
        bytemuck::cast_ref(self)
    }

    /// Visits those of a group that differ from `old`, with their place in it and their rise.
    #[inline(always)]
    pub fn for_each_change(
        &self,
        old: &Self,
        group: Range<usize>,
        mut visit: impl FnMut(usize, f32),
    ) {
        let (new, old) = (&self.values()[group.clone()], &old.values()[group]);
        for (block, (new, old)) in new.chunks(64).zip(old.chunks(64)).enumerate() {
            let mut changed = 0;
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                changed |= u64::from(new != old) << index;
            }
            for index in Bitboard(changed).into_iter().map(Square::index) {
                visit(64 * block + index, f32::from(new[index] - old[index]));
            }
        }
    }

    /// How firmly the side to move (0) or the other (1) holds a square, from 0 to 7.
    #[inline(always)]
    pub(super) fn grip(&self, side: usize, square: usize) -> usize {
        self.grips[side][square] as usize
    }
}

/// The [`GRIP`] of one side's cheapest attacker of each square.
#[inline(always)]
fn grips(color: Color, men: &[Bitboard; 6], occupied: Bitboard) -> [i8; 64] {
    // One bitboard for each bit of the answer.
    let (mut planes, mut held) = ([0_u64; 3], Bitboard::EMPTY);
    for role in Role::ALL {
        let mut attacked = Bitboard::EMPTY;
        if role == Role::Pawn {
            attacked = attacks::pawns(color, men[role.index()]);
        } else {
            for square in men[role.index()] {
                attacked |= attacks::of(color, role, square, occupied);
            }
        }
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane |= (attacked & !held).0 * u64::from(GRIP[role.index()] >> bit & 1);
        }
        held |= attacked;
    }
    let mut ranks = [[0; 8]; 8];
    for (rank, bytes) in ranks.iter_mut().enumerate() {
        let spread = |bit: usize| bits_to_bytes((planes[bit] >> (8 * rank)) as u8) << bit;
        *bytes = (spread(0) | spread(1) | spread(2)).to_le_bytes();
    }
    bytemuck::cast(ranks)
}

/// Byte `n` of the result is bit `n` of `bits`.
#[inline(always)]
fn bits_to_bytes(bits: u8) -> u64 {
    const ONES: u64 = 0x0101_0101_0101_0101;
    const DIAGONAL: u64 = 0x8040_2010_0804_0201;
    ((((u64::from(bits) * ONES) & DIAGONAL) + 0x7F * ONES) >> 7) & ONES
}

/// Fills one side's slots.
struct Muster<'a> {
    army: &'a mut Army,
    /// Its own, and the enemy's.
    grips: [&'a [i8; 64]; 2],
    occupied: Bitboard,
}

impl Muster<'_> {
    /// A man takes the slot of its file, shade or wing, so that like positions fill like slots. If
    /// that is taken it gets the nearest free one, and with none left it is only counted.
    #[inline(always)]
    fn enlist(&mut self, role: Role, men: &[Bitboard; 6]) {
        let slots = SLOTS[role.index()];
        let home = |square: Square| match role {
            Role::Bishop => usize::from(Bitboard::DARK.contains(square)),
            _ => usize::from(square.file()) * slots / 8,
        };
        let (mut taken, mut homeless) = (0_u8, Bitboard::EMPTY);
        for square in men[role.index()] {
            if taken >> home(square) & 1 == 0 {
                taken |= 1 << home(square);
                self.describe(role, home(square), square);
            } else {
                homeless |= square.bit();
            }
        }
        for square in homeless {
            let free = (0..slots).filter(|slot| taken >> slot & 1 == 0);
            if let Some(slot) = free.min_by_key(|slot| slot.abs_diff(home(square))) {
                taken |= 1 << slot;
                self.describe(role, slot, square);
            }
        }
    }

    #[inline(always)]
    fn describe(&mut self, role: Role, slot: usize, square: Square) {
        let centred = |coordinate: u8| 2 * coordinate as i8 - 7;
        self.army.slots[FIRST_SLOT[role.index()] + slot] = Slot {
            present: YES,
            file: centred(square.file()),
            rank: centred(square.rank()),
            attacker: self.grips[1][square.index()],
            defender: self.grips[0][square.index()],
        };
        let rays = match role {
            Role::Bishop => &RAYS[square.index()][..4],
            Role::Rook => &RAYS[square.index()][4..],
            Role::Queen => &RAYS[square.index()][..],
            _ => return,
        };
        let attacked = attacks::of(Color::White, role, square, self.occupied);
        let reaches = &mut self.army.reaches[FIRST_REACH[role.index()] + slot * rays.len()..];
        for (reach, ray) in reaches.iter_mut().zip(rays) {
            *reach = (attacked.0 & ray).count_ones() as i8;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(fen: &str) -> Features {
        Features::of(&fen.parse().unwrap())
    }

    #[test]
    fn a_rook_is_described_with_its_attacker_defender_and_reach() {
        let found = features("4k3/8/2n5/8/3R2p1/2P5/8/4K3 w");
        let rook = Slot { present: YES, file: -1, rank: -1, attacker: 5, defender: 7 };
        assert_eq!(found.armies[0].slots[12..14], [rook, Slot::zeroed()]);
        assert_eq!(found.armies[0].reaches[8..12], [4, 3, 3, 3]);
        assert_eq!(found.counts, [[4, 0, 0, 4, 0, 4], [4, 4, 0, 0, 0, 4]]);
        let grip = |side, name| found.grip(side, Square::parse(name).unwrap().index());
        assert_eq!([grip(0, "b4"), grip(0, "d8"), grip(0, "f2"), grip(0, "h8")], [7, 4, 1, 0]);
        assert_eq!([grip(1, "f3"), grip(1, "d8"), grip(1, "d7")], [7, 5, 1]);
    }

    #[test]
    fn colour_and_wing_make_no_difference() {
        let original = features("r3k3/1q3pp1/2n5/8/3R2p1/2P2B2/2P5/6K1 w q");
        let flipped = features("6k1/2p5/2p2b2/3r2P1/8/2N5/1Q3PP1/R3K3 b Q");
        assert_eq!(Features { white_moves: YES, ..flipped }, original);
        let mirrored = features("3k3r/1pp3q1/5n2/8/1p2R3/2B2P2/5P2/1K6 w");
        assert_eq!(Features { castling: [[0, 0], [YES, 0]], ..mirrored }, original);
    }

    #[test]
    fn a_doubled_pawn_takes_the_nearest_free_slot() {
        let slots = features("4k3/8/8/8/P7/P7/PP6/4K3 w").armies[0].slots;
        assert_eq!(slots.map(|slot| slot.rank)[..5], [-5, -5, -3, -1, 0]);
    }
}
