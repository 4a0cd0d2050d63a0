//! The inputs about what the side to move can threaten next: forks, above all.

use std::array::from_fn;

use gerenuk_chess::{Bitboard, Role, Square, attacks};

use super::inputs::{Kind, Rows, any};
use crate::{classical::contest::Contest, policy::worth};

const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// Something for each of [`PIECES`].
type ByPiece = [Bitboard; 4];

impl Contest<'_> {
    #[inline(always)]
    pub fn describe_chances(&self, visit: &mut impl FnMut(usize)) {
        let rows = &mut Rows::of(self.position, self.us, visit);
        self.describe_forks(rows);
        self.describe_pushes(rows);
    }

    /// It looks back from the victims, since they are fewer than the moves.
    #[inline(always)]
    fn describe_forks(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, .. } = *self;
        let (posts, prey) = (self.posts(), self.prey());
        let victims = prey[0] | prey[1] | prey[2] | prey[3];
        let [mut once, mut twice, mut on_pawns, mut threatened] = [[Bitboard::EMPTY; 4]; 4];
        for victim in victims {
            let (lines, is_pawn) =
                (self.lines_from(victim), position.role(Role::Pawn) & victim.bit());
            for piece in 0..4 {
                let from = only_if(prey[piece] & victim.bit(), lines[piece] & posts[piece]);
                let on_pawn = only_if(is_pawn, from);
                threatened[piece] |= only_if(from, victim.bit());
                twice[piece] |= once[piece] & (from ^ on_pawn);
                once[piece] |= from ^ on_pawn;
                on_pawns[piece] |= on_pawn;
            }
        }
        let checks = self.lines_from(position.king(!us));
        for piece in 0..4 {
            let (once, twice, on_pawns) = (once[piece], twice[piece], on_pawns[piece]);
            let fork = any(twice | once & on_pawns) + any(twice);
            let with_check = any((once | on_pawns) & checks[piece]) + any(once & checks[piece]);
            rows.add(Kind::Forks, [piece, worth(position, threatened[piece]), fork, with_check]);
        }
    }

    #[inline(always)]
    fn describe_pushes(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { position, us, ours, theirs } = *self;
        let steps = position.pieces(us, Role::Pawn).ahead(us) & !position.occupied();
        let leaps = (steps & Bitboard::rank(us, 2)).ahead(us) & !position.occupied();
        let pushes = (steps | leaps) & (ours.all | !theirs.all);
        let behind = (position.side(!us) & !position.role(Role::Pawn)).ahead(!us);
        let threatened = attacks::pawns(us, pushes) & position.officers(!us);
        let forks = pushes & behind.east() & behind.west();
        let levers = attacks::pawns(us, pushes & ours.all) & position.pieces(!us, Role::Pawn);
        rows.add(Kind::Pushes, [worth(position, threatened), any(forks), any(levers)]);
    }

    /// Where each piece can go without being lost.
    #[inline(always)]
    fn posts(&self) -> ByPiece {
        let Self { position, us, ours, theirs } = *self;
        let held = !position.side(us) & (!theirs.all | ours.twice & !theirs.twice);
        let for_minors = held & !theirs.of(Role::Pawn);
        let for_rooks = for_minors & !theirs.of(Role::Knight) & !theirs.of(Role::Bishop);
        let safe = [for_minors, for_minors, for_rooks, for_rooks & !theirs.of(Role::Rook)];
        from_fn(|piece| ours.of(PIECES[piece]) & safe[piece])
    }

    /// The men that each piece would threaten to win, and does not attack yet.
    #[inline(always)]
    fn prey(&self) -> ByPiece {
        let Self { position, us, ours, theirs } = *self;
        let men = position.side(!us) & !position.role(Role::King);
        let (majors, queens) = (position.straight_sliders(), position.role(Role::Queen));
        let dearer = [majors, majors, queens, Bitboard::EMPTY];
        from_fn(|piece| {
            let role = PIECES[piece];
            men & (dearer[piece] | !theirs.all) & !position.role(role) & !ours.of(role)
        })
    }

    /// From where each piece would attack that square.
    #[inline(always)]
    fn lines_from(&self, square: Square) -> ByPiece {
        let occupied = self.position.occupied();
        let (diagonals, straights) =
            (attacks::bishop(square, occupied), attacks::rook(square, occupied));
        [attacks::knight(square), diagonals, straights, diagonals | straights]
    }
}

#[inline(always)]
fn only_if(condition: Bitboard, squares: Bitboard) -> Bitboard {
    Bitboard(squares.0 & u64::from(condition.any()).wrapping_neg())
}
