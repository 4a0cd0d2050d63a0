//! What a glance at the board says of a quiet move, and its history cannot know.

use gerenuk_chess::{Bitboard, Move, Position, Role, attacks};
use gerenuk_eval::policy::Reach;

use crate::constants::*;

/// The squares that matter to the men of the side to move, by role.
pub struct Prospects {
    /// Where a cheaper man could take it.
    perils: [Bitboard; 6],
    /// Where it gives check, and nothing attacks it.
    safe_checks: [Bitboard; 6],
}

impl Prospects {
    #[inline(always)]
    pub fn of(position: &Position, threats: Bitboard) -> Self {
        let (them, occupied) = (!position.turn(), position.occupied());
        let checks = |role: Role| attacks::of(them, role, position.king(them), occupied) & !threats;
        let (diagonal, straight) = (checks(Role::Bishop), checks(Role::Rook));
        Self {
            perils: Reach::of(position, them).cheaply,
            safe_checks: [
                checks(Role::Pawn),
                checks(Role::Knight),
                diagonal,
                straight,
                diagonal | straight,
                Bitboard::EMPTY,
            ],
        }
    }

    /// In the units of a move's history.
    #[inline(always)]
    pub fn merit(&self, role: Role, mv: Move) -> i32 {
        let is_on =
            |squares: &[Bitboard; 6], square| i32::from(squares[role.index()].contains(square));
        let escape = is_on(&self.perils, mv.from()) - is_on(&self.perils, mv.to());
        escape * escape_order_bonus() + is_on(&self.safe_checks, mv.to()) * check_order_bonus()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_safe_checks_come_early_and_blunders_late() {
        let position: Position = "4k3/8/2p5/3p4/4N3/8/8/R3K2B w".parse().unwrap();
        let prospects = Prospects::of(&position, position.threats());
        for (san, expected) in [
            ("Nc3", escape_order_bonus()),
            ("Nf6+", escape_order_bonus() + check_order_bonus()),
            ("Ra8+", check_order_bonus()),
            ("Ra2", 0),
        ] {
            let mv = position.parse_san(san).unwrap();
            assert_eq!(prospects.merit(position.mover(mv).role(), mv), expected, "{san}");
        }
    }
}
