//! The 64 squares.

use std::fmt;

use crate::{Bitboard, Color};

/// A square of the board. Files and ranks count from 0, and a1 comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on that file and rank, each taken modulo 8.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        Self(rank % 8 * 8 + file % 8)
    }

    /// The square with that index, taken modulo 64.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        Self((index % 64) as u8)
    }

    /// Reads a name such as `e4`.
    pub fn parse(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// From 0 for a1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The remainder spares every table of 64 its bounds check.
        self.0 as usize % 64
    }

    /// From 0 for the a-file.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 % 8
    }

    /// From 0 for White's back rank.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self.0 / 8 % 8
    }

    /// The set of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }

    /// This square as `color` sees it: ranks are reversed for Black.
    #[inline(always)]
    pub const fn relative_to(self, color: Color) -> Self {
        Self(self.0 ^ (56 * color as u8))
    }

    /// The next square in the direction that the pawns of `color` move, wrapping at the edge.
    #[inline(always)]
    pub const fn ahead(self, color: Color) -> Self {
        self.offset(8 * color.sign())
    }

    /// How many moves a king needs to reach `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    #[inline(always)]
    pub(crate) const fn offset(self, squares: i32) -> Self {
        Self::from_index((self.0 as i32 + squares) as usize)
    }

    pub(crate) const fn file_letter(self) -> char {
        (b'a' + self.file()) as char
    }

    pub(crate) const fn rank_digit(self) -> char {
        (b'1' + self.rank()) as char
    }
}

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.file_letter(), self.rank_digit())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
