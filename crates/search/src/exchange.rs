//! Static exchange evaluation: what a move wins if both sides keep capturing on its square.

use gerenuk_chess::{Bitboard, Move, Position, Role, attacks};

/// What a piece counts for in an exchange. A king is never taken.
#[inline(always)]
pub fn value(role: Role) -> i32 {
    const VALUES: &[i32; 6] = &[100, 320, 330, 520, 980, 0];
    VALUES[role.index()]
}

/// The material that a move wins at once.
#[inline(always)]
pub fn gain(position: &Position, mv: Move) -> i32 {
    // A king is worth nothing, and a choice of roles needs no branch.
    let taken = value(position.victim_role(mv).unwrap_or(Role::King));
    mv.promotion().map_or(
        taken,
        #[inline(always)]
        |role| taken + value(role) - value(Role::Pawn),
    )
}

/// Whether nothing can take the man that moves, not even from behind it. That spares the exchange.
#[inline(always)]
pub fn is_uncontested(mv: Move, threats: Bitboard) -> bool {
    (threats & (mv.from().bit() | mv.to().bit())).is_empty()
}

/// Whether a move wins at least `threshold`, when either side may stop capturing. Pins are ignored.
#[inline(always)]
pub fn wins_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    let mut surplus = gain(position, mv) - threshold;
    if surplus < 0 {
        return false;
    }
    surplus -= value(mv.promotion().unwrap_or(position.mover(mv).role()));
    if surplus >= 0 || mv.is_castling() {
        return true;
    }

    let (us, square) = (position.turn(), mv.to());
    let mut occupied = position.occupied() & !(mv.from().bit() | mv.victim_square().bit());
    let mut attackers = position.attackers(square, occupied) & occupied;
    // `side` is the one that falls short unless it captures.
    let mut side = !us;
    loop {
        let own = attackers & position.side(side);
        if own.is_empty() {
            return side != us;
        }
        let role = cheapest(position, own);
        if role == Role::King {
            return (side == us) == (attackers == own);
        }
        surplus = -surplus - 1 - value(role);
        if surplus >= 0 {
            return side == us;
        }
        occupied ^= (own & position.role(role)).lowest();
        attackers |= attacks::bishop(square, occupied) & position.diagonal_sliders()
            | attacks::rook(square, occupied) & position.straight_sliders();
        attackers &= occupied;
        side = !side;
    }
}

/// Which it is can hardly be predicted, so it is counted and not searched for.
#[inline(always)]
fn cheapest(position: &Position, men: Bitboard) -> Role {
    const ROLES: &[Role; 6] = &Role::ALL;
    let (mut cheap, mut index) = (Bitboard::EMPTY, 0);
    for &role in &ROLES[..5] {
        cheap |= position.role(role);
        index += usize::from((men & cheap).is_empty());
    }
    ROLES[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exchanges_come_out_exactly() {
        for (fen, san, expected) in [
            ("4k3/8/8/3p4/8/8/8/3RK3 w", "Rxd5", 100),
            ("4k3/8/4p3/3p4/8/8/8/3RK3 w", "Rxd5", 100 - 520),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w", "Rxd5", 100 - 520),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w", "Rxd5", 100),
            ("8/8/4k3/3p4/8/8/3R4/4K3 w", "Rxd5", 100 - 520),
            ("4k3/8/4p3/8/8/2N5/8/4K3 w", "Nd5", -320),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w", "b8=Q+", -100),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_san(san).unwrap();
            assert!(wins_at_least(&position, mv, expected), "{fen}");
            assert!(!wins_at_least(&position, mv, expected + 1), "{fen}");
        }
    }
}
