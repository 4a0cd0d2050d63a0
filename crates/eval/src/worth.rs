//! How dear some men are, as the lookout and the policy are told it.

use gerenuk_chess::{Bitboard, Position, Role};

use crate::simd::{Cpu, Quad};

/// The men of a position that are worth at least a pawn, a minor piece, a rook and a queen.
#[derive(Clone, Copy)]
pub struct Worths<C> {
    classes: [Bitboard; 4],
    together: Quad<C>,
}

impl<C: Cpu> Worths<C> {
    #[inline(always)]
    pub fn new(cpu: C, position: &Position) -> Self {
        let (pieces, queens) = (!position.role(Role::Pawn), position.role(Role::Queen));
        let classes = [Bitboard::ALL, pieces, position.straight_sliders(), queens];
        Self { classes, together: Quad::new(cpu, classes) }
    }

    /// That of the dearest: nothing, a pawn, a minor piece, a rook or a queen.
    #[inline(always)]
    pub fn of(self, men: Bitboard) -> usize {
        (self.together & men).count_any()
    }

    /// The same for each of four sets.
    #[inline(always)]
    pub fn of_each(self, men: Quad<C>) -> Quad<C> {
        let [_, pieces, majors, queens] = self.classes;
        men.any() + (men & pieces).any() + (men & majors).any() + (men & queens).any()
    }
}
