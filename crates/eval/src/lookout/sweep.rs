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

/// The side to move is 0, and the other 1.
#[inline(always)]
pub fn color_of(position: &Position, side: usize) -> Color {
    if side == 0 { position.turn() } else { !position.turn() }
}

/// Tells of each knight, bishop, rook and queen with its side, and returns each side's attacks.
#[inline(always)]
pub fn sweep(position: &Position, mut visit: impl FnMut(usize, Activity)) -> [Reach; 2] {
    let (mut reaches, visit) = ([Reach::default(), Reach::default()], &mut visit);
    for (side, reach) in reaches.iter_mut().enumerate() {
        reach.add_pawns(position, color_of(position, side));
    }
    let by_pawns = [reaches[0].all, reaches[1].all];
    add_both(position, &mut reaches, Role::Knight, by_pawns, visit);
    add_both(position, &mut reaches, Role::Bishop, by_pawns, visit);
    let by_minors = [reaches[0].all, reaches[1].all];
    add_both(position, &mut reaches, Role::Rook, by_minors, visit);
    let by_rooks = [reaches[0].all, reaches[1].all];
    add_both(position, &mut reaches, Role::Queen, by_rooks, visit);
    for (side, reach) in reaches.iter_mut().enumerate() {
        reach.add(Role::King, attacks::king(position.king(color_of(position, side))));
    }
    reaches
}

#[inline(always)]
fn add_both(
    position: &Position,
    reaches: &mut [Reach; 2],
    role: Role,
    by_cheaper: [Bitboard; 2],
    visit: &mut impl FnMut(usize, Activity),
) {
    add(position, reaches, 0, role, by_cheaper[1], visit);
    add(position, reaches, 1, role, by_cheaper[0], visit);
}

#[inline(always)]
fn add(
    position: &Position,
    reaches: &mut [Reach; 2],
    side: usize,
    role: Role,
    perils: Bitboard,
    visit: &mut impl FnMut(usize, Activity),
) {
    let us = color_of(position, side);
    let (guarded, reach) = (reaches[1 - side].of(Role::Pawn), &mut reaches[side]);
    // A slider sees through those that it can back up.
    let battery = match role {
        Role::Bishop => position.role(Role::Queen),
        Role::Rook => position.straight_sliders(),
        _ => Bitboard::EMPTY,
    };
    let blockers = position.occupied() ^ battery & position.side(us);
    let (safe, zone) = (!perils & !position.side(us), zone_around(position.king(!us)));
    let exposed = position.side(!us) & !guarded & !position.role(Role::King);
    for from in position.pieces(us, role) {
        let attacked = attacks::of(us, role, from, blockers);
        let (moves, pressure, prey) = (attacked & safe, attacked & zone, attacked & exposed);
        reach.add(role, attacked);
        reach.king_attackers += usize::from(pressure.any());
        visit(side, Activity { role, moves, pressure, prey, is_harried: perils.contains(from) });
    }
}
