//! A move as the few inputs that it switches on.

use gerenuk_chess::{Move, Position, Role, attacks};

use super::features::{Features, Outlook};

const ROLES: usize = 6;
/// A role, or none.
const ROLES_OR_NONE: usize = ROLES + 1;
const GRIPS: usize = 8;
/// Later ranks count as the last of these.
const RANKS: usize = 16;

/// How many inputs each fact of a move chooses from, in the order of [`MoveInputs::of`].
const CHOICES: [usize; 7] = [
    ROLES * 64,
    ROLES * 64,
    ROLES_OR_NONE,
    ROLES * ROLES_OR_NONE * 2,
    ROLES * GRIPS * 2,
    ROLES * GRIPS * 2,
    ROLES * ROLES_OR_NONE * 2,
];

/// The inputs of all facts, and then those of the ranks.
pub(super) const MOVE_INPUTS: usize = {
    let (mut sum, mut fact) = (RANKS, 0);
    while fact < CHOICES.len() {
        sum += CHOICES[fact];
        fact += 1;
    }
    sum
};

/// The input for a move's place in the order, from 0.
#[inline(always)]
pub fn rank_input(rank: usize) -> usize {
    MOVE_INPUTS - RANKS + rank.min(RANKS - 1)
}

/// One input for each fact of a move, but for its rank.
#[derive(Clone, Copy)]
pub struct MoveInputs(pub [u16; CHOICES.len()]);

impl MoveInputs {
    /// The piece with its origin, its target, its promotion and its victim; who holds both squares;
    /// and the dearest man that it will attack.
    #[inline(always)]
    pub fn of(position: &Position, features: &Features, mv: Move) -> Self {
        let (outlook, us) = (Outlook::of(position), position.turn());
        let (role, occupied) = (position.mover(mv).role(), position.occupied() ^ mv.from().bit());
        let (from, to) = (outlook.square(mv.from()), outlook.square(mv.to()));
        let or_none = |role: Option<Role>| role.map_or(ROLES, Role::index);
        let with_role = |choice: usize, choices: usize| role.index() * choices + choice;

        let is_contested = usize::from(features.grip(1, to) > 0);
        let supporters = position.attackers(mv.to(), occupied) & position.side(us) & occupied;
        let attacked = attacks::of(us, role, mv.to(), occupied) & position.side(!us);
        let prey = Role::ALL.into_iter().rfind(|&prey| (attacked & position.role(prey)).any());
        let choices = [
            with_role(from, 64),
            with_role(to, 64),
            or_none(mv.promotion()),
            with_role(or_none(position.victim_role(mv)), ROLES_OR_NONE) * 2 + is_contested,
            with_role(features.grip(1, from), GRIPS) * 2 + usize::from(features.grip(0, from) > 0),
            with_role(features.grip(1, to), GRIPS) * 2 + usize::from(supporters.any()),
            with_role(or_none(prey), ROLES_OR_NONE) * 2 + is_contested,
        ];
        let (mut inputs, mut first) = ([0; CHOICES.len()], 0);
        for fact in 0..CHOICES.len() {
            inputs[fact] = (first + choices[fact]) as u16;
            first += CHOICES[fact];
        }
        Self(inputs)
    }
}
