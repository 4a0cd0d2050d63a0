//! When castling is legal, in chess and Chess960 alike.

use crate::{Bitboard, Move, Position, Square, attacks, moves::kind};

impl Position {
    /// The move that castles with `rook`, which has the right, if nothing prevents it now.
    /// `threats` is [`Position::threats`].
    #[inline(always)]
    pub(crate) fn castling_with(&self, rook: Square, threats: Bitboard) -> Option<Move> {
        let king = self.king(self.turn);
        let mv = Move::new(king, rook, kind::CASTLING);
        let (king_to, rook_to) = mv.castled_squares();
        let king_path = attacks::between(king, king_to) | king_to.bit() | king.bit();
        let rook_path = attacks::between(rook, rook_to) | rook_to.bit();
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        let blocked = ((king_path | rook_path) & others | king_path & threats).any();
        // In Chess960 the rook may be all that stands between a slider and the king's target.
        let sliders = self.straight_sliders() & self.side(!self.turn);
        (!blocked && (attacks::rook(king_to, others) & sliders).is_empty()).then_some(mv)
    }
}

/// Whether a king and a rook stand where they start in standard chess.
pub(crate) fn is_standard(king: Square, rook: Square) -> bool {
    king.file() == 4 && matches!(rook.file(), 0 | 7)
}
