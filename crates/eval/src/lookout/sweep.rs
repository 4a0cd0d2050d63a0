//! What both sides attack, found from the cheapest men to the dearest.

use gerenuk_chess::{Bitboard, Color, Position, Role, attacks};

use crate::classical::pieces::{Reach, zone_around};

/// What one piece can do.
pub struct Activity {
    pub role: Role,
    /// The squares where no cheaper man could take it.
    pub moves: Bitboard,
    /// The squares that it attacks around the enemy king.
    pub pressure: Bitboard,
    /// The men that it attacks, but for the king and those that a pawn guards.
    pub prey: Bitboard,
    /// Whether a cheaper man attacks it.
    pub is_harried: bool,
}

/// Tells of each knight, bishop, rook and queen, and returns White's and Black's attacks.
#[inline(always)]
pub fn sweep(position: &Position, mut visit: impl FnMut(Color, Activity)) -> [Reach; 2] {
    let (mut reaches, visit) = ([Reach::default(), Reach::default()], &mut visit);
    let [white, black] = &mut reaches;
    white.add_pawns(position, Color::White);
    black.add_pawns(position, Color::Black);

    let by_pawns = [white.all, black.all];
    add_both(position, &mut reaches, Role::Knight, by_pawns, visit);
    add_both(position, &mut reaches, Role::Bishop, by_pawns, visit);
    let by_minors = [reaches[0].all, reaches[1].all];
    add_both(position, &mut reaches, Role::Rook, by_minors, visit);
    let by_rooks = [reaches[0].all, reaches[1].all];
    add_both(position, &mut reaches, Role::Queen, by_rooks, visit);

    let [white, black] = &mut reaches;
    white.add(Role::King, attacks::king(position.king(Color::White)));
    black.add(Role::King, attacks::king(position.king(Color::Black)));
    reaches
}

#[inline(always)]
fn add_both(
    position: &Position,
    [white, black]: &mut [Reach; 2],
    role: Role,
    [by_white, by_black]: [Bitboard; 2],
    visit: &mut impl FnMut(Color, Activity),
) {
    add(position, white, (Color::White, role), by_black, visit);
    add(position, black, (Color::Black, role), by_white, visit);
}

#[inline(always)]
fn add(
    position: &Position,
    reach: &mut Reach,
    (us, role): (Color, Role),
    perils: Bitboard,
    visit: &mut impl FnMut(Color, Activity),
) {
    // A slider sees through those that it can back up.
    let battery = match role {
        Role::Bishop => position.role(Role::Queen),
        Role::Rook => position.straight_sliders(),
        _ => Bitboard::EMPTY,
    };
    let blockers = position.occupied() ^ battery & position.side(us);
    let (safe, zone) = (!perils & !position.side(us), zone_around(position.king(!us)));
    let guarded = attacks::pawns(!us, position.pieces(!us, Role::Pawn));
    let exposed = position.side(!us) & !guarded & !position.role(Role::King);
    for from in position.pieces(us, role) {
        let attacked = attacks::of(us, role, from, blockers);
        let (moves, pressure, prey) = (attacked & safe, attacked & zone, attacked & exposed);
        reach.add(role, attacked);
        reach.king_attackers += usize::from(pressure.any());
        visit(us, Activity { role, moves, pressure, prey, is_harried: perils.contains(from) });
    }
}
