//! The inputs about what the side to move can threaten next: forks, above all.

use gerenuk_chess::{Bitboard, Role, Square, attacks};

use super::{
    attack::{Attacker, Sight},
    inputs::{Kind, Rows, any},
};
use crate::{
    classical::contest::Contest,
    simd::{Cpu, Quad},
};

/// Those of the lanes of a [`Quad`].
const PIECES: [Role; 4] = [Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

impl<C: Cpu> Attacker<'_, C> {
    #[inline(always)]
    pub fn describe_chances(&self, rows: &mut Rows<impl FnMut(usize)>) {
        self.describe_forks(rows);
        self.describe_pushes(rows);
    }

    /// It looks back from the victims, since they are fewer than the moves.
    #[inline(always)]
    fn describe_forks(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { cpu, contest: Contest { position, us, ours, theirs }, worths, .. } = *self;
        let (majors, queens) = (position.straight_sliders(), position.role(Role::Queen));
        let (men, loose) = (position.side(!us) & !position.role(Role::King), !theirs.all);
        let reach = Quad::new(cpu, PIECES.map(|role| ours.of(role)));
        let roles = Quad::new(cpu, PIECES.map(|role| position.role(role)));
        let posts = reach & self.safe_squares();
        // The men that each piece would threaten to win, and does not attack yet.
        let dearer = Quad::new(cpu, [majors, majors, queens, Bitboard::EMPTY]);
        let prey = (dearer | loose) & men & !(roles | reach);

        let [mut once, mut twice, mut on_pawns, mut threatened] =
            [Quad::new(cpu, [Bitboard::EMPTY; 4]); 4];
        for victim in men & (majors | loose) {
            let sight = Sight::of(victim, position.occupied());
            let from = (self.lines(victim, sight) & posts).only_if(prey & victim.bit());
            let is_pawn = u64::from(position.role(Role::Pawn).contains(victim));
            let on_pawn = from & Bitboard(is_pawn.wrapping_neg());
            threatened = threatened | (prey & victim.bit()).only_if(from);
            twice = twice | once & (from ^ on_pawn);
            once = once | (from ^ on_pawn);
            on_pawns = on_pawns | on_pawn;
        }
        let checks = self.lines(position.king(!us), self.king_sight);
        let worth = worths.of_each(threatened);
        let fork = (twice | once & on_pawns).any() + twice.any();
        let with_check = ((once | on_pawns) & checks).any() + (once & checks).any();
        for piece in 0..PIECES.len() {
            let parts = [piece, worth.number(piece), fork.number(piece), with_check.number(piece)];
            rows.add(Kind::Forks, parts);
        }
    }

    #[inline(always)]
    fn describe_pushes(&self, rows: &mut Rows<impl FnMut(usize)>) {
        let Self { contest: Contest { position, us, ours, theirs }, worths, .. } = *self;
        let steps = position.pieces(us, Role::Pawn).ahead(us) & !position.occupied();
        let leaps = (steps & Bitboard::rank(us, 2)).ahead(us) & !position.occupied();
        let pushes = (steps | leaps) & (ours.all | !theirs.all);
        let behind = (position.side(!us) & !position.role(Role::Pawn)).ahead(!us);
        let threatened = attacks::pawns(us, pushes) & position.officers(!us);
        let forks = pushes & behind.east() & behind.west();
        let levers = attacks::pawns(us, pushes & ours.all) & position.pieces(!us, Role::Pawn);
        rows.add(Kind::Pushes, [worths.of(threatened), any(forks), any(levers)]);
    }

    /// Where each piece could stand without being lost.
    #[inline(always)]
    fn safe_squares(&self) -> Quad<C> {
        let Self { cpu, contest: Contest { position, us, ours, theirs }, .. } = *self;
        let held = !position.side(us) & (!theirs.all | ours.twice & !theirs.twice);
        let for_minors = held & !theirs.of(Role::Pawn);
        let for_rooks = for_minors & !theirs.of(Role::Knight) & !theirs.of(Role::Bishop);
        Quad::new(cpu, [for_minors, for_minors, for_rooks, for_rooks & !theirs.of(Role::Rook)])
    }

    /// From where each piece would attack that square.
    #[inline(always)]
    fn lines(&self, square: Square, Sight { diagonals, straights }: Sight) -> Quad<C> {
        Quad::new(self.cpu, [attacks::knight(square), diagonals, straights, diagonals | straights])
    }
}
