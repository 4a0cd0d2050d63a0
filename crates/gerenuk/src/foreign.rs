//! A position as shakmaty has it, whose libraries read Syzygy tables and know Polyglot's keys.

use gerenuk_chess::{Color, Position, Role};
use shakmaty::{
    Bitboard, Board, ByColor, ByRole, CastlingMode, Chess, PositionError, Setup, Square,
};

/// `None` for the few composed positions that it refuses.
pub fn to_shakmaty(position: &Position) -> Option<Chess> {
    let by_role = ByRole::new_with(|role| Bitboard(position.role(Role::ALL[role as usize - 1]).0));
    let [white, black] = Color::ALL.map(|color| Bitboard(position.side(color).0));
    let setup = Setup {
        board: Board::try_from_bitboards(by_role, ByColor { white, black }).ok()?,
        turn: shakmaty::Color::from_white(position.turn() == Color::White),
        castling_rights: Bitboard(position.castling_rooks().0),
        ep_square: position.en_passant().map(|square| Square::new(square.index() as u32)),
        ..Setup::empty()
    };
    setup.position(CastlingMode::Chess960).or_else(PositionError::ignore_impossible_check).ok()
}
