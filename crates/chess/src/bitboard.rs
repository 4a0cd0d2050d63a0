//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::{Color, Square};

/// A set of squares, one bit each. Iterating yields them from a1 to h8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const ALL: Self = Self(u64::MAX);
    /// The squares of a1's colour.
    pub const DARK: Self = Self(0xAA55_AA55_AA55_AA55);

    /// A whole file, from 0.
    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << (file % 8))
    }

    /// A whole rank, from 0 for the back rank of `color`.
    #[inline(always)]
    pub const fn rank(color: Color, rank: u8) -> Self {
        Self(0xFF << Square::new(0, rank).relative_to(color).index())
    }

    /// Whether it has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has a square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it has two squares or more.
    #[inline(always)]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many squares it has.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it has `square`.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 >> square.index() & 1 != 0
    }

    /// The square nearest to a1.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.trailing_zeros() as usize)) } else { None }
    }

    /// Only its first square; empty if it is.
    #[inline(always)]
    pub const fn lowest(self) -> Self {
        Self(self.0 & self.0.wrapping_neg())
    }

    /// The square nearest to h8.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.ilog2() as usize)) } else { None }
    }

    /// Each square moved one rank in the direction that the pawns of `color` move.
    #[inline(always)]
    pub const fn ahead(self, color: Color) -> Self {
        // One rotation serves both colours, with no branch.
        Self(self.0.rotate_left(8 + 48 * color as u32) & !Self::rank(color, 0).0)
    }

    /// Each square moved one file towards the h-file.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// Each square moved one file towards the a-file.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// The squares directly left and right of these.
    #[inline(always)]
    pub const fn beside(self) -> Self {
        Self(self.east().0 | self.west().0)
    }
}

macro_rules! set_operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident;)*) => {$(
        impl $Op for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(self.0.$op(other.0))
            }
        }

        impl $Assign for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    )*};
}

set_operators! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a [`Bitboard`], one by one.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}
