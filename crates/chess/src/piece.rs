//! Colours, roles and the pieces that they make together.

use std::{fmt, ops::Not};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
pub enum Color {
    White,
    Black,
}

impl Color {
    /// White, then Black.
    pub const ALL: [Self; 2] = [Self::White, Self::Black];

    /// 0 for White and 1 for Black.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// 1 for White and −1 for Black.
    #[inline(always)]
    pub const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(["White", "Black"][self.index()])
    }
}

/// What a piece is, whoever owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs)]
pub enum Role {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl Role {
    /// Every role, from the pawn to the king.
    pub const ALL: [Self; 6] =
        [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    /// Its place in [`Role::ALL`].
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its English letter, in upper case.
    pub const fn letter(self) -> char {
        b"PNBRQK"[self.index()] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.letter() == letter.to_ascii_uppercase())
    }
}

/// A role and its owner. As an enum it indexes tables with no bounds check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs)]
#[rustfmt::skip]
pub enum Piece {
    WhitePawn, BlackPawn,
    WhiteKnight, BlackKnight,
    WhiteBishop, BlackBishop,
    WhiteRook, BlackRook,
    WhiteQueen, BlackQueen,
    WhiteKing, BlackKing,
}

impl Piece {
    /// Every piece, in the order of [`Piece::index`].
    #[rustfmt::skip]
    pub const ALL: [Self; 12] = [
        Self::WhitePawn, Self::BlackPawn,
        Self::WhiteKnight, Self::BlackKnight,
        Self::WhiteBishop, Self::BlackBishop,
        Self::WhiteRook, Self::BlackRook,
        Self::WhiteQueen, Self::BlackQueen,
        Self::WhiteKing, Self::BlackKing,
    ];

    /// The piece of that colour and role.
    #[inline(always)]
    pub const fn new(color: Color, role: Role) -> Self {
        Self::ALL[2 * role.index() + color.index()]
    }

    /// Twice the role's index, plus the colour's.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its owner.
    #[inline(always)]
    pub const fn color(self) -> Color {
        if self.index() & 1 == 0 { Color::White } else { Color::Black }
    }

    /// What it is.
    #[inline(always)]
    pub const fn role(self) -> Role {
        // A `match` would become a jump wherever the role goes on to index a table.
        const ROLES: &[Role; 12] = &{
            let (mut roles, mut index) = ([Role::Pawn; 12], 0);
            while index < roles.len() {
                (roles[index], index) = (Role::ALL[index / 2], index + 1);
            }
            roles
        };
        ROLES[self.index()]
    }

    /// Its letter in a FEN: upper case for White.
    pub const fn letter(self) -> char {
        b"PpNnBbRrQqKk"[self.index()] as char
    }
}
