//! The one door into [`Position`]: an unchecked arrangement is validated here.

use crate::{Bitboard, Color, Piece, Position, Role, Square, position::VACANT, zobrist};

/// Why an arrangement of pieces is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// A side has no king, or several.
    #[error("{0} has {1} kings and needs exactly one")]
    Kings(Color, u32),
    /// A side has more than sixteen men.
    #[error("{0} has too many men: {1}, where 16 is the most")]
    TooManyMen(Color, u32),
    /// The board has more than 32 men.
    #[error("the board has too many men: {0}, where 32 is the most")]
    Crowded(u32),
    /// A side has more than eight pawns.
    #[error("{0} has too many pawns: {1}, where 8 is the most")]
    TooManyPawns(Color, u32),
    /// A pawn stands on the first or last rank.
    #[error("a pawn cannot stand on {0}")]
    PawnOnBackRank(Square),
    /// The side that has just moved is in check.
    #[error("{0} is in check but is not the side to move")]
    OpponentInCheck(Color),
}

/// A position before validation.
pub(crate) struct Setup {
    pub board: [Option<Piece>; 64],
    pub turn: Color,
    /// Each must be a rook on its back rank beside its king, at most one on either side.
    pub castling_rooks: Bitboard,
    /// Dropped unless the capture is legal.
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub move_number: u16,
}

impl Setup {
    fn empty(turn: Color) -> Self {
        Self {
            board: [None; 64],
            turn,
            castling_rooks: Bitboard::EMPTY,
            en_passant: None,
            halfmove_clock: 0,
            move_number: 1,
        }
    }

    pub fn validate(&self) -> Result<Position, SetupError> {
        let side_key = if self.turn == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 };
        let mut position = Position {
            board: [VACANT; 64],
            by_role: [Bitboard::EMPTY; 6],
            by_color: [Bitboard::EMPTY; 2],
            key: side_key ^ zobrist::castling(self.castling_rooks),
            pawn_key: 0,
            piece_keys: [0; 2],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling_rooks: self.castling_rooks,
            en_passant: None,
            turn: self.turn,
            halfmove_clock: self.halfmove_clock,
            move_number: self.move_number.max(1),
        };
        for square in Bitboard::ALL {
            if let Some(piece) = self.board[square.index()] {
                position.put(piece, square);
            }
        }
        check_material(&position)?;
        let attackers = position.attackers(position.king(!self.turn), position.occupied());
        if (attackers & position.side(self.turn)).any() {
            return Err(SetupError::OpponentInCheck(!self.turn));
        }
        position.find_checks_and_pins();
        if let Some(target) = self.en_passant.filter(|&target| pawn_has_passed(&position, target)) {
            position.offer_en_passant(target);
        }
        Ok(position)
    }
}

fn check_material(position: &Position) -> Result<(), SetupError> {
    for color in Color::ALL {
        let count = |role| position.pieces(color, role).count();
        match (count(Role::King), count(Role::Pawn)) {
            (kings @ (0 | 2..), _) => return Err(SetupError::Kings(color, kings)),
            (_, pawns @ 9..) => return Err(SetupError::TooManyPawns(color, pawns)),
            _ => {}
        }
    }
    if let men @ 33.. = position.occupied().count() {
        return Err(SetupError::Crowded(men));
    }
    let back_ranks = Bitboard::rank(Color::White, 0) | Bitboard::rank(Color::Black, 0);
    match (position.role(Role::Pawn) & back_ranks).first() {
        Some(square) => Err(SetupError::PawnOnBackRank(square)),
        None => Ok(()),
    }
}

/// Whether an enemy pawn can just have stepped over `target`.
fn pawn_has_passed(position: &Position, target: Square) -> bool {
    let us = position.turn();
    Bitboard::rank(us, 5).contains(target)
        && position.pieces(!us, Role::Pawn).contains(target.ahead(!us))
        && (position.occupied() & (target.bit() | target.ahead(us).bit())).is_empty()
}

impl Default for Position {
    /// The standard starting position.
    fn default() -> Self {
        Self::chess960(518)
    }
}

impl Position {
    /// These pieces and no others, with no right to castle or to take en passant. As in a composed
    /// position, they may be shared out unevenly.
    pub fn from_men(
        men: impl IntoIterator<Item = (Piece, Square)>,
        turn: Color,
    ) -> Result<Self, SetupError> {
        let mut setup = Setup::empty(turn);
        for (piece, square) in men {
            setup.board[square.index()] = Some(piece);
        }
        setup.validate()
    }

    /// The Chess960 starting position with that number, taken modulo 960; 518 is the standard one.
    pub fn chess960(number: u16) -> Self {
        let mut setup = Setup::empty(Color::White);
        for (file, role) in (0..).zip(back_rank(usize::from(number % 960))) {
            for color in Color::ALL {
                let home = Square::new(file, 0).relative_to(color);
                setup.board[home.index()] = Some(Piece::new(color, role));
                setup.board[home.ahead(color).index()] = Some(Piece::new(color, Role::Pawn));
                if role == Role::Rook {
                    setup.castling_rooks |= home.bit();
                }
            }
        }
        setup.validate().expect("every starting position is valid")
    }
}

/// Scharnagl's numbering: each digit, in a mixed base, places pieces on the files still free.
fn back_rank(number: usize) -> [Role; 8] {
    const KNIGHTS: [(usize, usize); 10] =
        [(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)];
    let bishops = [number % 4 * 2 + 1, number / 4 % 4 * 2];
    let mut free: Vec<usize> = (0..8).filter(|file| !bishops.contains(file)).collect();
    let (first_knight, second_knight) = KNIGHTS[number / 96];
    let mut rank = [Role::Bishop; 8];
    for (place, role) in [
        (number / 16 % 6, Role::Queen),
        (first_knight, Role::Knight),
        (second_knight, Role::Knight),
        (0, Role::Rook),
        (0, Role::King),
        (0, Role::Rook),
    ] {
        rank[free.remove(place)] = role;
    }
    rank
}
