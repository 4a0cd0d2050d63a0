//! The inputs that weigh one side's attacks against the other's: ground, threats and the king.

use gerenuk_chess::{Bitboard, Color, Position, Role, Square, attacks};

use super::inputs::{Kind, Rows, any, count};
use crate::{
    classical::{contest::Contest, pawns::span, pieces::zone_around},
    policy::worth,
};

impl Contest<'_> {
    #[inline(always)]
    pub fn describe(&self, visit: &mut impl FnMut(usize)) {
        let rows = &mut Rows::of(self.position, self.us, visit);
        self.describe_ground(rows);
        self.describe_threats(rows);
        self.describe_victims(rows);
        self.describe_king(rows);
    }

    #[inline(always)]
    fn describe_ground(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, ours, theirs } = *self;
        let men = |role| count::<2>(position.pieces(us, role));
        rows.add(
            Kind::Army,
            [
                men(Role::Knight),
                men(Role::Bishop),
                men(Role::Rook),
                any(position.pieces(us, Role::Queen)),
            ],
        );

        let held = ours.all & !theirs.all
            | (ours.twice & !theirs.twice | ours.of(Role::Pawn)) & !theirs.of(Role::Pawn);
        rows.add(Kind::Space, [count::<19>(held & span(Bitboard::rank(us, 3), us))]);

        let (pawns, their_pawns) =
            (position.pieces(us, Role::Pawn), position.pieces(!us, Role::Pawn));
        let steps = pawns.ahead(us) & !position.occupied() & (ours.all | !theirs.all);
        let passed = pawns & !span(their_pawns | their_pawns.beside(), !us);
        let furthest = |squares: Bitboard| {
            let upwards = if us == Color::White { squares.0 } else { squares.0.swap_bytes() };
            (upwards | 1).ilog2() as usize / 8
        };
        rows.add(Kind::Pawns, [count::<8>(pawns), count::<5>(steps)]);
        rows.add(Kind::Passers, [furthest(passed), furthest(passed.ahead(us) & steps)]);
    }

    #[inline(always)]
    fn describe_threats(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, ours, theirs } = *self;
        let (men, pieces) =
            (position.side(!us) & !position.role(Role::King), position.officers(!us));
        let harried = ours.of(Role::Pawn) & pieces
            | (ours.of(Role::Knight) | ours.of(Role::Bishop)) & position.straight_sliders()
            | ours.of(Role::Rook) & position.role(Role::Queen);
        let hanging = men & ours.all & !theirs.all;
        let outnumbered = men & ours.twice & !theirs.twice & !theirs.of(Role::Pawn);
        rows.add(Kind::Harried, booty(position, men & harried));
        rows.add(Kind::Hanging, booty(position, hanging));
        rows.add(Kind::Outnumbered, booty(position, outnumbered));
        rows.add(Kind::Targets, [count::<3>(pieces & !theirs.all), count::<3>(pieces & ours.all)]);
    }

    #[inline(always)]
    fn describe_victims(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, ours, theirs } = *self;
        let loose_pawns = position.pieces(!us, Role::Pawn) & !theirs.of(Role::Pawn);
        let by_minors = ours.of(Role::Pawn) | ours.of(Role::Knight) | ours.of(Role::Bishop);
        let attacks = [ours.of(Role::Pawn), by_minors, by_minors | ours.of(Role::Rook)];
        let guards = [theirs.all, theirs.twice | theirs.of(Role::Pawn), theirs.of(Role::Pawn)];
        for victim in (position.officers(!us) | loose_pawns) & ours.all {
            let role = position.piece_at(victim).map_or(0, |piece| piece.role().index());
            let is_doubled = ours.twice.contains(victim);
            rows.add(
                Kind::Victims,
                [role, grade(victim, attacks), is_doubled.into(), grade(victim, guards)],
            );
        }
    }

    #[inline(always)]
    fn describe_king(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, ours, theirs } = *self;
        let (king, queen) = (position.king(!us), any(position.pieces(us, Role::Queen)));
        let (zone, beside) = (zone_around(king), theirs.of(Role::King));
        let weak = ours.all & !theirs.twice & (!theirs.all | beside | theirs.of(Role::Queen));
        let contact = beside & weak & ours.twice & ours.of(Role::Queen);
        let flights = beside & !ours.all & !position.side(!us);
        rows.add(
            Kind::Attackers,
            [queen, ours.king_attackers.min(4), count::<2>(zone & ours.of(Role::Pawn))],
        );
        rows.add(Kind::Weaknesses, [queen, count::<4>(zone & weak), any(contact)]);
        rows.add(Kind::Net, [queen, count::<3>(zone & ours.twice), count::<4>(flights)]);

        let safe = !position.side(us) & (!theirs.all | weak & ours.twice);
        let (diagonals, diagonal_veils) = self.lines_to(king, Role::Bishop);
        let (straights, straight_veils) = self.lines_to(king, Role::Rook);
        let checks = |role, from: Bitboard| any(from & safe & ours.of(role));
        let can_check = [
            queen,
            checks(Role::Knight, attacks::knight(king)),
            checks(Role::Bishop, diagonals),
            checks(Role::Rook, straights),
            checks(Role::Queen, diagonals | straights),
        ];
        rows.add(Kind::Checks, can_check);

        let home = Bitboard::rank(!us, 0);
        let by_majors =
            (diagonals | straights) & ours.of(Role::Queen) | straights & ours.of(Role::Rook);
        let keepers = count::<2>(position.pieces(!us, Role::Rook) & home);
        rows.add(
            Kind::BackRank,
            [any(king.bit() & home), any(flights & !home), any(by_majors & safe & home), keepers],
        );

        let veils = diagonal_veils | straight_veils;
        let (pinned, unveilers) = (veils & position.side(!us), veils & position.officers(us));
        rows.add(Kind::Pins, [worth(position, pinned), any(pinned & ours.twice), any(unveilers)]);
    }

    /// The squares that the king sees along the lines of a bishop or a rook, and the men there
    /// that alone stand between it and one of our sliders.
    #[inline(always)]
    fn lines_to(&self, king: Square, line: Role) -> (Bitboard, Bitboard) {
        let (position, us, occupied) = (self.position, self.us, self.position.occupied());
        let sliders = position.pieces(us, line) | position.pieces(us, Role::Queen);
        let seen = attacks::of(us, line, king, occupied);
        let mut veils = Bitboard::EMPTY;
        for from in sliders & attacks::of(us, line, king, occupied & !seen) & !seen {
            veils |= seen & attacks::of(us, line, from, occupied);
        }
        (seen, veils)
    }
}

/// The worth of the dearest victim, and whether there are several.
#[inline(always)]
fn booty(position: &Position, victims: Bitboard) -> [usize; 2] {
    [worth(position, victims), victims.several().into()]
}

/// How many of the sets hold the square.
#[inline(always)]
fn grade(square: Square, sets: [Bitboard; 3]) -> usize {
    sets.into_iter().map(|set| usize::from(set.contains(square))).sum()
}
