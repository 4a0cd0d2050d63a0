//! Terms about where one side's pieces stand and what they reach.

use gerenuk_chess::{Bitboard, Color, Position, Role, Square, attacks};

use super::{
    pawns::span,
    terms::{Tally, Term},
};
use crate::endgame::shade;

const CENTRE: Bitboard = Bitboard(0x18_1800_0000);

/// The squares that one side attacks.
#[derive(Default)]
pub(crate) struct Reach {
    pub by_role: [Bitboard; 6],
    pub all: Bitboard,
    pub twice: Bitboard,
    /// How many of its pieces attack the squares around the enemy king.
    pub king_attackers: usize,
}

impl Reach {
    #[inline(always)]
    pub fn of(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    #[inline(always)]
    pub fn add(&mut self, role: Role, squares: Bitboard) {
        self.by_role[role.index()] |= squares;
        self.twice |= self.all & squares;
        self.all |= squares;
    }

    #[inline(always)]
    pub fn add_pawns(&mut self, position: &Position, us: Color) {
        let ahead = position.pieces(us, Role::Pawn).ahead(us);
        self.add(Role::Pawn, ahead.east());
        self.add(Role::Pawn, ahead.west());
    }
}

#[inline(always)]
pub(super) fn placement(position: &Position, us: Color, tally: &mut impl Tally) {
    let reflection = if position.king(us).file() < 4 { 7 } else { 0 };
    for role in Role::ALL {
        for square in position.pieces(us, role) {
            let seen = square.relative_to(us).index() ^ reflection;
            tally.add(us, Term::Placement, 64 * role.index() + seen, 1);
        }
        if role != Role::King {
            tally.add(us, Term::Material, role.index(), position.pieces(us, role).count());
        }
    }

    let (pawns, their_pawns) = (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
    let (knights, bishops) = (position.pieces(us, Role::Knight), position.pieces(us, Role::Bishop));
    let outposts = attacks::pawns(us, pawns) & !span(their_pawns.beside(), !us);
    tally.add(us, Term::Outpost, 0, (knights & outposts).count());
    tally.add(us, Term::Outpost, 1, (bishops & outposts).count());
    tally.add(us, Term::BishopPair, 0, bishops.several().into());
    for bishop in bishops {
        tally.add(us, Term::BadBishop, 0, (pawns & shade(bishop)).count());
    }
    for rook in position.pieces(us, Role::Rook) {
        let file = Bitboard::file(rook.file());
        let is_open = (their_pawns & file).is_empty();
        tally.add(us, Term::RookFile, is_open.into(), (pawns & file).is_empty().into());
    }

    tally.add(us, Term::MinorOnBackRank, 0, ((knights | bishops) & Bitboard::rank(us, 0)).count());
    tally.add(us, Term::CastlingRight, 0, (position.castling_rooks() & position.side(us)).count());
    tally.add(us, Term::Tempo, 0, (position.turn() == us).into());
}

/// Counts mobility and pressure on the enemy king, and returns the attacks found on the way.
#[inline(always)]
pub(super) fn activity(position: &Position, us: Color, tally: &mut impl Tally) -> Reach {
    let pawns = position.pieces(us, Role::Pawn);
    let blocked_pawns = pawns & position.occupied().ahead(!us);
    let useful = !(attacks::pawns(!us, position.pieces(!us, Role::Pawn))
        | blocked_pawns
        | position.pieces(us, Role::King));
    let king_zone = zone_around(position.king(!us));
    // Sliders see through their own queen, as they do in a battery.
    let blockers = position.occupied() ^ position.pieces(us, Role::Queen);

    let mut reach = Reach::default();
    reach.add_pawns(position, us);
    reach.add(Role::King, attacks::king(position.king(us)));
    for (role, mobility) in [
        (Role::Knight, Term::KnightMobility),
        (Role::Bishop, Term::BishopMobility),
        (Role::Rook, Term::RookMobility),
        (Role::Queen, Term::QueenMobility),
    ] {
        for from in position.pieces(us, role) {
            let attacked = attacks::of(us, role, from, blockers);
            let near_king = attacked & king_zone & useful;
            tally.add(us, mobility, (attacked & useful).count() as usize, 1);
            tally.add(us, Term::KingZoneAttack, role.index() - 1, near_king.count());
            reach.king_attackers += usize::from(near_king.any());
            reach.add(role, attacked);
        }
    }
    tally.add(us, Term::Centre, 0, (reach.all & CENTRE).count());
    reach
}

/// Nine squares, moved inwards for a king on the edge.
#[inline(always)]
pub fn zone_around(king: Square) -> Bitboard {
    const AROUND_B2: u64 = 0x07_0707;
    // Working it out at each call would take branches.
    static ZONES: [Bitboard; 64] = {
        let (mut zones, mut king) = ([Bitboard::EMPTY; 64], 0);
        while king < 64 {
            const STEPS: [usize; 8] = [0, 0, 1, 2, 3, 4, 5, 5];
            zones[king] = Bitboard(AROUND_B2 << (8 * STEPS[king / 8] + STEPS[king % 8]));
            king += 1;
        }
        zones
    };
    ZONES[king.index()]
}
