//! Whether one move is legal, without generating the others.

use crate::{Bitboard, Move, Position, Role, Square, attacks, moves::kind};

impl Position {
    /// Whether a move from anywhere, such as a hash table or a file, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        if !self.side(us).contains(from) {
            return false;
        }
        if mv.is_castling() {
            return (self.castling_rooks & self.side(us)).contains(to)
                && self.castling_with(to, self.threats()) == Some(mv);
        }
        if mv.is_en_passant() {
            return self.en_passant == Some(to) && self.en_passant_capturers(to).contains(from);
        }
        let role = self.mover(mv).role();
        if !self.kind_fits(mv, role) || !self.reach(role, from).contains(to) {
            return false;
        }
        if role == Role::King {
            return self.is_safe_for_king(to);
        }
        (self.check_mask() & self.pin_mask(from)).contains(to)
    }

    /// Whether a move says that it captures and promotes exactly when it does.
    #[inline(always)]
    fn kind_fits(&self, mv: Move, role: Role) -> bool {
        let captures = self.occupied().contains(mv.to());
        if role == Role::Pawn && Bitboard::rank(self.turn, 7).contains(mv.to()) {
            return mv.promotion().is_some() && mv.is_capture() == captures;
        }
        mv.kind() == if captures { kind::CAPTURE } else { kind::QUIET }
    }

    /// Where a piece could go if its king did not matter, castling and en passant aside.
    #[inline(always)]
    fn reach(&self, role: Role, from: Square) -> Bitboard {
        let attacked = attacks::of(self.turn, role, from, self.occupied());
        if role == Role::Pawn {
            let (single, double) = self.pawn_pushes(from.bit());
            return single | double | attacked & self.side(!self.turn);
        }
        attacked & !self.side(self.turn)
    }

    /// The targets of pawns of the side to move after one step, and after two.
    #[inline(always)]
    pub(crate) fn pawn_pushes(&self, pawns: Bitboard) -> (Bitboard, Bitboard) {
        let single = pawns.ahead(self.turn) & !self.occupied();
        (single, (single & Bitboard::rank(self.turn, 2)).ahead(self.turn) & !self.occupied())
    }

    /// Where a piece other than the king must land so that no check remains.
    #[inline(always)]
    pub(crate) fn check_mask(&self) -> Bitboard {
        match self.checkers.first() {
            None => Bitboard::ALL,
            Some(_) if self.checkers.several() => Bitboard::EMPTY,
            Some(checker) => attacks::between(self.king(self.turn), checker) | self.checkers,
        }
    }

    /// Where the piece on `from` may go without uncovering its king.
    #[inline(always)]
    pub(crate) fn pin_mask(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) {
            attacks::ray(self.king(self.turn), from)
        } else {
            Bitboard::ALL
        }
    }

    #[inline(always)]
    pub(crate) fn is_safe_for_king(&self, square: Square) -> bool {
        let occupied = self.occupied() ^ self.pieces(self.turn, Role::King);
        (self.attackers(square, occupied) & self.side(!self.turn)).is_empty()
    }

    /// The pawns that can take en passant on `target`. Two pawns leave their squares at once,
    /// which pins do not cover, so the capture is tried out.
    #[inline(always)]
    pub(crate) fn en_passant_capturers(&self, target: Square) -> Bitboard {
        let (us, them) = (self.turn, !self.turn);
        let victim = target.ahead(them).bit();
        let mut capturers = attacks::pawn(them, target) & self.pieces(us, Role::Pawn);
        for from in capturers {
            let occupied = self.occupied() ^ from.bit() ^ victim ^ target.bit();
            if (self.attackers(self.king(us), occupied) & self.side(them) & !victim).any() {
                capturers ^= from.bit();
            }
        }
        capturers
    }
}
