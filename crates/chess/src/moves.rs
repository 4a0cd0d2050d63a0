//! A move in 16 bits.

use std::{fmt, num::NonZeroU16};

use crate::{Role, Square};

/// A move: origin in bits 0–5, target in bits 6–11, and its kind above them.
///
/// Castling is the king moving onto its own rook, which also serves Chess960.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

/// The top four bits of a move. None is zero, so `Option<Move>` takes 16 bits too.
pub(crate) mod kind {
    pub const QUIET: u16 = 1 << 12;
    pub const CASTLING: u16 = 2 << 12;
    pub const CAPTURE: u16 = 4 << 12;
    pub const EN_PASSANT: u16 = 5 << 12;
    /// Joined with `CAPTURE` if it is one, and with the new role counted from the knight.
    pub const PROMOTION: u16 = 8 << 12;
    pub const MASK: u16 = 15 << 12;

    #[inline(always)]
    pub const fn promotion(role: crate::Role, capture: bool) -> u16 {
        PROMOTION | (CAPTURE * capture as u16) | (role as u16 - 1) << 12
    }
}

impl Move {
    #[inline(always)]
    pub(crate) fn new(from: Square, to: Square, kind: u16) -> Self {
        let bits = from.index() as u16 | (to.index() as u16) << 6 | kind;
        Self(NonZeroU16::new(bits).unwrap_or(NonZeroU16::MAX))
    }

    /// The inverse of [`Move::bits`]. Check the result with [`crate::Position::is_legal`].
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    /// Its encoding, which is never zero and is stable, since training data stores it.
    #[inline(always)]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// Where the piece stands.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.bits() as usize)
    }

    /// Where the piece goes; for castling, where the rook stands.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.bits() as usize >> 6)
    }

    /// Whether it takes a piece, en passant included.
    #[inline(always)]
    pub const fn is_capture(self) -> bool {
        self.bits() & kind::CAPTURE != 0
    }

    /// Whether it leaves the material as it is: no capture and no promotion.
    #[inline(always)]
    pub const fn is_quiet(self) -> bool {
        self.bits() & (kind::CAPTURE | kind::PROMOTION) == 0
    }

    /// Whether it castles.
    #[inline(always)]
    pub const fn is_castling(self) -> bool {
        self.kind() == kind::CASTLING
    }

    /// Whether it takes en passant.
    #[inline(always)]
    pub const fn is_en_passant(self) -> bool {
        self.kind() == kind::EN_PASSANT
    }

    /// What the pawn becomes.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        if self.bits() & kind::PROMOTION == 0 {
            return None;
        }
        Some(Role::ALL[1 + (self.bits() as usize >> 12 & 3)])
    }

    /// The quiet move in the other direction, which may not be legal.
    #[doc(hidden)]
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self::new(self.to(), self.from(), kind::QUIET)
    }

    /// For a capture, where its victim stands.
    #[inline(always)]
    pub const fn victim_square(self) -> Square {
        // The two squares of an en passant capture lie on ranks that differ in their lowest bit.
        Square::from_index(self.to().index() ^ (8 * self.is_en_passant() as usize))
    }

    /// For castling, where the king and the rook end up.
    #[inline(always)]
    pub const fn castled_squares(self) -> (Square, Square) {
        let (king, rook) = if self.to().file() > self.from().file() { (6, 5) } else { (2, 3) };
        (Square::new(king, self.from().rank()), Square::new(rook, self.from().rank()))
    }

    #[inline(always)]
    pub(crate) const fn kind(self) -> u16 {
        self.bits() & kind::MASK
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.uci(crate::Variant::Chess960))
    }
}
