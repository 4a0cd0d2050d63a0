//! Terms that weigh one side's attacks against the other's: kings, threats and passed pawns.

use gerenuk_chess::{Bitboard, Color, Position, Role, Square, attacks};

use super::{
    pawns::span,
    pieces::Reach,
    terms::{Tally, Term},
};

/// A position from the side of `us`, with what each side attacks.
pub(crate) struct Contest<'a> {
    pub position: &'a Position,
    pub us: Color,
    pub ours: &'a Reach,
    pub theirs: &'a Reach,
}

impl Contest<'_> {
    #[inline(always)]
    pub(super) fn king_shelter(&self, tally: &mut impl Tally) {
        let Self { position, us, .. } = *self;
        let king = position.king(us);
        let behind = span(Bitboard::rank(Color::White, king.rank()), !us);
        let middle = king.file().clamp(1, 6);
        for file in middle - 1..middle + 2 {
            let nearest_rank = |color| {
                let pawns = position.pieces(color, Role::Pawn) & Bitboard::file(file) & !behind;
                let nearest = if us == Color::White { pawns.first() } else { pawns.last() };
                nearest.map_or(0, |pawn| usize::from(pawn.relative_to(us).rank()))
            };
            let (shield, storm) = (nearest_rank(us), nearest_rank(!us));
            tally.add(us, Term::Shelter, 8 * usize::from(file != king.file()) + shield, 1);
            tally.add(us, Term::Storm, 8 * usize::from(storm == shield + 1) + storm, 1);
        }
    }

    #[inline(always)]
    pub(super) fn king_attack(&self, tally: &mut impl Tally) {
        let Self { position, us, ours, theirs } = *self;
        let king = position.king(!us);
        let has_queen = position.pieces(us, Role::Queen).any();
        let weak = ours.all & theirs.of(Role::King) & !theirs.twice;
        let safe = !position.side(us) & (!theirs.all | weak & ours.twice);
        let attackers = 5 * usize::from(has_queen) + ours.king_attackers.min(4);
        tally.add(us, Term::KingAttackers, attackers, 1);
        tally.add(us, Term::WeakKingSquare, 0, weak.count());
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            let checks = attacks::of(!us, role, king, position.occupied()) & ours.of(role);
            tally.add(us, Term::SafeCheck, role.index() - 1, (checks & safe).count());
        }
    }

    #[inline(always)]
    pub(super) fn threats(&self, tally: &mut impl Tally) {
        let Self { position, us, ours, theirs } = *self;
        let targets = position.side(!us) & !position.role(Role::King);
        let first_case = 5 * usize::from(position.turn() == us);
        for (term, attacked) in [
            (Term::PawnThreat, ours.of(Role::Pawn)),
            (Term::MinorThreat, ours.of(Role::Knight) | ours.of(Role::Bishop)),
            (Term::RookThreat, ours.of(Role::Rook)),
            (Term::Hanging, ours.all & !theirs.all),
        ] {
            for victim in (attacked & targets).into_iter().flat_map(|at| position.piece_at(at)) {
                tally.add(us, term, first_case + victim.role().index(), 1);
            }
        }
        let safe = !position.occupied() & !theirs.of(Role::Pawn) & (ours.all | !theirs.all);
        let after_step = attacks::pawns(us, position.pieces(us, Role::Pawn).ahead(us) & safe);
        tally.add(us, Term::PawnPushThreat, 0, (after_step & position.officers(!us)).count());
    }

    #[inline(always)]
    pub(super) fn passed_pawns(&self, passed: Bitboard, tally: &mut impl Tally) {
        let Self { position, us, theirs, .. } = *self;
        for pawn in passed & position.side(us) {
            let (rank, next) = (pawn.relative_to(us).rank(), pawn.ahead(us));
            let distance = |color, to: Square| u32::from(position.king(color).distance(to));
            let is_free = !(position.occupied() | theirs.all).contains(next);
            tally.add(us, Term::PasserFreeToAdvance, rank.into(), is_free.into());
            tally.add(us, Term::PasserOwnKingDistance, rank.into(), distance(us, next));
            tally.add(us, Term::PasserEnemyKingDistance, rank.into(), distance(!us, next));

            let goal = Square::new(pawn.file(), 7).relative_to(us);
            let moves_needed = u32::from(7 - rank.max(2)) + u32::from(position.turn() != us);
            let runs = position.officers(!us).is_empty() && moves_needed < distance(!us, goal);
            tally.add(us, Term::PasserUnstoppable, 0, runs.into());
        }
    }
}
