//! A position, and what can be read from it.

use crate::{Bitboard, Color, Move, Piece, Role, Square, attacks};

/// It is a pawn, since that is what a capture on an empty square takes.
pub(crate) const VACANT: Piece = Piece::WhitePawn;

/// A valid position. It is small, so a move makes a new one and nothing is ever unmade.
#[derive(Clone, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Position {
    /// An empty square holds [`VACANT`], so that the men of a legal move need no test.
    pub(crate) board: [Piece; 64],
    pub(crate) by_role: [Bitboard; 6],
    pub(crate) by_color: [Bitboard; 2],
    pub(crate) key: u64,
    pub(crate) pawn_key: u64,
    pub(crate) piece_keys: [u64; 2],
    pub(crate) checkers: Bitboard,
    /// The pieces of the side to move that shield their king from a slider.
    pub(crate) pinned: Bitboard,
    pub(crate) castling_rooks: Bitboard,
    pub(crate) en_passant: Option<Square>,
    pub(crate) turn: Color,
    pub(crate) halfmove_clock: u16,
    pub(crate) move_number: u16,
}

impl Position {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// What stands on a square.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.occupied().contains(square).then_some(self.board[square.index()])
    }

    /// Every piece and its square, from a1 to h8.
    #[inline(always)]
    pub fn men(&self) -> impl Iterator<Item = (Piece, Square)> {
        self.occupied().into_iter().map(|square| (self.board[square.index()], square))
    }

    /// The squares with a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// All the pieces of one side.
    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// Both sides' pieces of one role.
    #[inline(always)]
    pub fn role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// One side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.side(color) & self.role(role)
    }

    /// One side's knights, bishops, rooks and queens.
    #[inline(always)]
    pub fn officers(&self, color: Color) -> Bitboard {
        self.side(color) & !(self.role(Role::Pawn) | self.role(Role::King))
    }

    /// Both sides' bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.role(Role::Bishop) | self.role(Role::Queen)
    }

    /// Both sides' rooks and queens.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.role(Role::Rook) | self.role(Role::Queen)
    }

    /// Where a side's king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The rooks that still have the right to castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The target of an en passant capture, only if one is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// Plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The number of the move to be played, from 1.
    #[inline(always)]
    pub fn move_number(&self) -> u16 {
        self.move_number
    }

    /// A hash of all that counts for repetition.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// A hash of both sides' pawns.
    #[inline(always)]
    pub fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    /// A hash of one side's pieces other than pawns.
    #[inline(always)]
    pub fn piece_key(&self, color: Color) -> u64 {
        self.piece_keys[color.index()]
    }

    /// The piece that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Piece {
        debug_assert!(self.side(self.turn).contains(mv.from()));
        self.board[mv.from().index()]
    }

    /// The piece that a legal move takes.
    #[inline(always)]
    pub fn victim(&self, mv: Move) -> Option<Piece> {
        mv.is_capture().then_some(self.board[mv.victim_square().index()])
    }

    /// The role of [`Position::victim`], which is quicker to find.
    #[doc(hidden)]
    #[inline(always)]
    pub fn victim_role(&self, mv: Move) -> Option<Role> {
        mv.is_capture().then_some(self.board[mv.to().index()].role())
    }

    /// Both sides' attackers of a square, with sliders blocked by `occupied`.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn)
            | attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn)
            | attacks::knight(square) & self.role(Role::Knight)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
            | attacks::king(square) & self.role(Role::King)
    }

    /// The squares that the opponent attacks, seeing through the king of the side to move.
    #[inline(always)]
    pub fn threats(&self) -> Bitboard {
        let them = !self.turn;
        let occupied = self.occupied() ^ self.pieces(self.turn, Role::King);
        let mut threats =
            attacks::pawns(them, self.pieces(them, Role::Pawn)) | attacks::king(self.king(them));
        for from in self.pieces(them, Role::Knight) {
            threats |= attacks::knight(from);
        }
        for from in self.diagonal_sliders() & self.side(them) {
            threats |= attacks::bishop(from, occupied);
        }
        for from in self.straight_sliders() & self.side(them) {
            threats |= attacks::rook(from, occupied);
        }
        threats
    }

    /// Whether neither side could mate by any moves: a lone minor piece, or bishops of one colour.
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.role(Role::Pawn) | self.straight_sliders()).any() {
            return false;
        }
        let (knights, bishops) = (self.role(Role::Knight), self.role(Role::Bishop));
        let one_color =
            (bishops & Bitboard::DARK).is_empty() || (bishops & !Bitboard::DARK).is_empty();
        !(knights | bishops).several() || knights.is_empty() && one_color
    }

    /// Whether fifty moves have passed with no capture or pawn move, and the last did not mate.
    #[inline(always)]
    pub fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock >= 100 && !self.is_checkmate()
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.legal_move_count() == 0
    }
}
