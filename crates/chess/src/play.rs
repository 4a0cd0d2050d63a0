//! Making moves.

use crate::{
    Bitboard, Color, Move, Piece, Position, Role, Square, attacks, position::VACANT, zobrist,
};

impl Position {
    /// The position after a move, which must be legal here.
    #[inline(always)]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// Makes a move, which must be legal here. It can save a copy over [`Position::after`].
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        debug_assert!(self.is_legal(mv), "{mv:?} is illegal in {self:?}");
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        let (mover, victim) = (self.mover(mv), self.victim(mv));
        self.hand_over();
        self.remove(mover, from);
        if mv.is_castling() {
            let (king_to, rook_to) = mv.castled_squares();
            self.remove(Piece::new(us, Role::Rook), to);
            self.put(Piece::new(us, Role::Rook), rook_to);
            self.put(mover, king_to);
        } else {
            if let Some(victim) = victim {
                self.remove(victim, mv.victim_square());
            }
            self.put(mv.promotion().map_or(mover, |role| Piece::new(us, role)), to);
        }

        let is_pawn = mover.role() == Role::Pawn;
        self.halfmove_clock *= u16::from(!is_pawn & !mv.is_capture());
        self.revoke_castling(mover, mv);
        self.find_checks_and_pins();
        if is_pawn & (from.index() ^ to.index() == 16) {
            self.offer_en_passant(from.ahead(us));
        }
    }

    /// The position with the other side to move, which the search uses to look for threats.
    /// The side to move must not be in check.
    #[inline(always)]
    #[must_use]
    pub fn after_pass(&self) -> Self {
        debug_assert!(!self.in_check());
        let mut next = self.clone();
        next.hand_over();
        next.find_checks_and_pins();
        next
    }

    /// The key after a legal move, if it is an ordinary one: a quick guess for prefetching.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Move) -> u64 {
        let mover = self.mover(mv);
        let victim =
            zobrist::piece(self.board[mv.to().index()], mv.to()) * u64::from(mv.is_capture());
        let moved = zobrist::piece(mover, mv.from()) ^ zobrist::piece(mover, mv.to());
        self.key ^ zobrist::BLACK_TO_MOVE ^ moved ^ victim
    }

    #[inline(always)]
    fn hand_over(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.move_number = self.move_number.saturating_add(u16::from(self.turn == Color::Black));
        self.turn = !self.turn;
        self.key ^= zobrist::BLACK_TO_MOVE;
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.board[square.index()] = piece;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.board[square.index()] = VACANT;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_role[piece.role().index()] ^= square.bit();
        self.by_color[piece.color().index()] ^= square.bit();
        let key = zobrist::piece(piece, square);
        // A product rather than a branch, which would be mispredicted half of the time.
        let pawn_key = key * u64::from(piece.role() == Role::Pawn);
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.piece_keys[piece.color().index()] ^= key ^ pawn_key;
    }

    #[inline(always)]
    fn revoke_castling(&mut self, mover: Piece, mv: Move) {
        let back_rank = Bitboard::rank(mover.color(), 0);
        let by_king = if mover.role() == Role::King { back_rank } else { Bitboard::EMPTY };
        let lost = self.castling_rooks & (mv.from().bit() | mv.to().bit() | by_king);
        if lost.any() {
            self.castling_rooks ^= lost;
            self.key ^= zobrist::castling(lost);
        }
    }

    /// Keeps the square only if a capture is legal, as otherwise the position repeats without it.
    #[inline(always)]
    pub(crate) fn offer_en_passant(&mut self, target: Square) {
        if self.en_passant_capturers(target).any() {
            self.en_passant = Some(target);
            self.key ^= zobrist::en_passant(target);
        }
    }

    #[inline(always)]
    pub(crate) fn find_checks_and_pins(&mut self) {
        let (king, theirs) = (self.king(self.turn), self.side(!self.turn));
        let leapers = attacks::pawn(self.turn, king) & self.role(Role::Pawn)
            | attacks::knight(king) & self.role(Role::Knight);
        let aligned = attacks::diagonals(king) & self.diagonal_sliders()
            | attacks::straights(king) & self.straight_sliders();
        let (mut checkers, mut shields) = (leapers & theirs, Bitboard::EMPTY);
        for slider in aligned & theirs {
            let blockers = attacks::between(king, slider) & self.occupied();
            checkers |= if blockers.is_empty() { slider.bit() } else { Bitboard::EMPTY };
            shields |= if blockers.several() { Bitboard::EMPTY } else { blockers };
        }
        self.checkers = checkers;
        self.pinned = shields & !theirs;
    }
}
