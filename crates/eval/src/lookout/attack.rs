//! The inputs that weigh one side's attacks against the other's: ground, threats and the king.

use std::hint::select_unpredictable;

use gerenuk_chess::{Bitboard, Color, Role, Square, attacks};

use super::inputs::{Kind, Rows, any, count};
use crate::{
    classical::{contest::Contest, pawns::span, pieces::zone_around},
    simd::Cpu,
    worth::Worths,
};

const FAR_HALF: Bitboard = Bitboard(u64::MAX << 32);

/// A contest, with what the lookout needs to describe it.
pub struct Attacker<'a, C> {
    pub cpu: C,
    pub contest: Contest<'a>,
    pub worths: Worths<C>,
    /// That of the enemy king.
    pub king_sight: Sight,
}

/// What can be seen from a square.
#[derive(Clone, Copy)]
pub struct Sight {
    pub diagonals: Bitboard,
    pub straights: Bitboard,
}

impl Sight {
    #[inline(always)]
    pub fn of(square: Square, occupied: Bitboard) -> Self {
        Self {
            diagonals: attacks::bishop(square, occupied),
            straights: attacks::rook(square, occupied),
        }
    }
}

impl<C: Cpu> Attacker<'_, C> {
    #[inline(always)]
    pub fn describe(&self, rows: &mut Rows<impl FnMut(usize)>) {
        self.describe_ground(rows);
        self.describe_threats(rows);
        self.describe_victims(rows);
        self.describe_king(rows);
    }

    #[inline(always)]
    fn describe_ground(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Contest { position, us, ours, theirs } = self.contest;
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

        // As White would see them.
        let upwards = |squares: Bitboard| {
            select_unpredictable(us == Color::White, squares, Bitboard(squares.0.swap_bytes()))
        };
        let held = ours.all & !theirs.all
            | (ours.twice & !theirs.twice | ours.of(Role::Pawn)) & !theirs.of(Role::Pawn);
        rows.add(Kind::Space, [count::<19>(upwards(held) & FAR_HALF)]);

        let pawns = upwards(position.pieces(us, Role::Pawn));
        let their_pawns = upwards(position.pieces(!us, Role::Pawn));
        let steps =
            pawns.ahead(Color::White) & upwards(!position.occupied() & (ours.all | !theirs.all));
        let passed = pawns & !span(their_pawns | their_pawns.beside(), Color::Black);
        let furthest = |squares: Bitboard| (squares.0 | 1).ilog2() as usize / 8;
        rows.add(Kind::Pawns, [count::<8>(pawns), count::<5>(steps)]);
        rows.add(Kind::Passers, [furthest(passed), furthest(passed.ahead(Color::White) & steps)]);
    }

    #[inline(always)]
    fn describe_threats(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Contest { position, us, ours, theirs } = self.contest;
        let (men, pieces) =
            (position.side(!us) & !position.role(Role::King), position.officers(!us));
        let harried = ours.of(Role::Pawn) & pieces
            | (ours.of(Role::Knight) | ours.of(Role::Bishop)) & position.straight_sliders()
            | ours.of(Role::Rook) & position.role(Role::Queen);
        let hanging = men & ours.all & !theirs.all;
        let outnumbered = men & ours.twice & !theirs.twice & !theirs.of(Role::Pawn);
        rows.add(Kind::Harried, self.booty(men & harried));
        rows.add(Kind::Hanging, self.booty(hanging));
        rows.add(Kind::Outnumbered, self.booty(outnumbered));
        rows.add(Kind::Targets, [count::<3>(pieces & !theirs.all), count::<3>(pieces & ours.all)]);
    }

    #[inline(always)]
    fn describe_victims(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Contest { position, us, ours, theirs } = self.contest;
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
        let Contest { position, us, ours, theirs } = self.contest;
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
        let Sight { diagonals, straights } = self.king_sight;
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

        let veils =
            self.veils(king, Role::Bishop, diagonals) | self.veils(king, Role::Rook, straights);
        let (pinned, unveilers) = (veils & position.side(!us), veils & position.officers(us));
        rows.add(Kind::Pins, [self.worths.of(pinned), any(pinned & ours.twice), any(unveilers)]);
    }

    /// The men that the king has `seen` along the lines of a bishop or a rook, and that alone stand
    /// between it and one of our sliders.
    #[inline(always)]
    fn veils(&self, king: Square, line: Role, seen: Bitboard) -> Bitboard {
        let Contest { position, us, .. } = self.contest;
        let occupied = position.occupied();
        let sliders = position.pieces(us, line) | position.pieces(us, Role::Queen);
        let mut veils = Bitboard::EMPTY;
        for from in sliders & attacks::of(us, line, king, occupied & !seen) & !seen {
            veils |= seen & attacks::of(us, line, from, occupied);
        }
        veils
    }

    /// The worth of the dearest victim, and whether there are several.
    #[inline(always)]
    fn booty(&self, victims: Bitboard) -> [usize; 2] {
        [self.worths.of(victims), victims.several().into()]
    }
}

/// How many of the sets hold the square.
#[inline(always)]
fn grade(square: Square, sets: [Bitboard; 3]) -> usize {
    sets.into_iter().map(|set| usize::from(set.contains(square))).sum()
}
