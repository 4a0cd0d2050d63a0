//! The rows of weights that describe a board and its quiet moves.

use gerenuk_chess::{Bitboard, Move, Position, Role, Square, attacks};

use super::outlook::{Outlook, flip};
use crate::simd::Cpu;

const ROLES: usize = 6;
/// See [`Worths::of`](crate::worth::Worths::of).
const WORTHS: usize = 5;
/// Whether a man is attacked, and whether it is unguarded or dearer than its attacker.
const PLIGHTS: usize = 4;
/// Nothing, an attack on prey, or a check.
const UNVEILINGS: usize = 3;
/// Nobody, a pawn or a piece is left without its guard.
const DESERTIONS: usize = 3;
/// See [`Mover::welcome`].
const WELCOMES: usize = 5;
/// The counts of safe squares in reach, and of those beside the king, that are told apart.
const MOBILITIES: usize = 12;
const KING_SQUARES: usize = 3;
const DISTANCES: usize = 8;

/// The weights with which the layer is read.
pub const OUTPUT_ROW: usize = 0;
/// The row that every board has.
pub const BIAS_ROW: usize = 1;
const MEN: usize = 2;
const ORIGINS: usize = MEN + 2 * ROLES * 64;
const URGES: usize = ORIGINS + ROLES * 64;
const TARGETS: usize = URGES + ROLES * UNVEILINGS * MOBILITIES;
const RISKS: usize = TARGETS + ROLES * 64;
const THREATS: usize = RISKS + ROLES * PLIGHTS * WELCOMES * 2;
const DUTIES: usize = THREATS + ROLES * WORTHS * 2 * MOBILITIES;
const APPROACHES: usize = DUTIES + WORTHS * WORTHS * 2 * DESERTIONS;
pub const ROWS: usize = APPROACHES + ROLES * DISTANCES * KING_SQUARES;

/// Two describe the man that moves, and the others its move.
pub const ROWS_PER_MOVE: usize = 7;

/// Visits a row for each man.
#[inline(always)]
pub fn board_rows(position: &Position, mut visit: impl FnMut(u16)) {
    let flip = flip(position);
    for (piece, square) in position.men() {
        let side = usize::from(piece.color() != position.turn());
        visit((MEN + (side * ROLES + piece.role().index()) * 64 + (square.index() ^ flip)) as u16);
    }
}

/// Fills in the rows of as many quiet moves as there is room for. It is quickest if the moves of a
/// man come together.
#[inline(always)]
pub fn move_rows(
    cpu: impl Cpu,
    position: &Position,
    moves: &[Move],
    rows: &mut [[u16; ROWS_PER_MOVE]],
) {
    let Some(&first) = moves.first() else { return };
    let outlook = Outlook::new(cpu, position);
    let mut mover = Mover::of(&outlook, first);
    for (rows, &mv) in rows.iter_mut().zip(moves) {
        if mv.from() != mover.from {
            mover = Mover::of(&outlook, mv);
        }
        *rows = mover.rows(mv.to());
    }
}

/// A man of the side to move, with all that its moves have in common.
struct Mover<'a, C> {
    outlook: &'a Outlook<'a, C>,
    role: Role,
    from: Square,
    reach: Bitboard,
    /// Its role and its side's view, as what turns the index of a square into that of a row.
    place: usize,
    /// The row for what it would unveil, and how free it is.
    urge: usize,
    /// Where its rows of these two kinds begin.
    risks: usize,
    duties: usize,
}

impl<'a, C: Cpu> Mover<'a, C> {
    #[inline(always)]
    fn of(outlook: &'a Outlook<C>, mv: Move) -> Self {
        let Outlook { position, ours, theirs, endangered, veils, .. } = outlook;
        let (role, from) = (position.mover(mv).role(), mv.from());
        let reach = attacks::of(position.turn(), role, from, position.occupied());
        let unveiling = is_on(veils[0], from).max(2 * is_on(veils[1], from));
        let exposed = !ours.all | theirs.cheaply[role.index()];
        let plight = 2 * is_on(theirs.all, from) + is_on(exposed, from);
        let left_at_stake = outlook.worths.of(*endangered & !from.bit());
        Self {
            outlook,
            role,
            from,
            reach,
            place: 64 * role.index() + outlook.flip,
            urge: URGES
                + (role.index() * UNVEILINGS + unveiling) * MOBILITIES
                + mobility(outlook, reach),
            risks: RISKS + (role.index() * PLIGHTS + plight) * WELCOMES * 2,
            duties: DUTIES + (outlook.at_stake * WORTHS + left_at_stake) * 2 * DESERTIONS,
        }
    }

    #[inline(always)]
    fn rows(&self, to: Square) -> [u16; ROWS_PER_MOVE] {
        let Self { outlook, role, from, .. } = *self;
        let (position, index) = (outlook.position, role.index());
        let king = outlook.king;
        let reach = attacks::of(position.turn(), role, to, position.occupied() ^ from.bit());
        let (gained, lost) = (reach & !self.reach, self.reach & !reach);

        let prey = gained & outlook.prey[index];
        let is_fork = (prey | reach & king.bit()).several();
        let threat = (index * WORTHS + outlook.worths.of(prey)) * 2 + usize::from(is_fork);

        let guards = usize::from((gained & outlook.endangered & !from.bit()).any());
        let deserted = lost & outlook.dependent;
        let desertion = usize::from(deserted.any())
            + usize::from((deserted & !position.role(Role::Pawn)).any());

        let approach = index * DISTANCES + usize::from(outlook.distances[to.index()]);
        let king_squares = ((reach & attacks::king(king)).count() as usize).min(KING_SQUARES - 1);
        [
            (ORIGINS + (self.place ^ from.index())) as u16,
            self.urge as u16,
            (TARGETS + (self.place ^ to.index())) as u16,
            (self.risks + 2 * self.welcome(to) + is_on(reach, king)) as u16,
            (THREATS + threat * MOBILITIES + mobility(outlook, reach)) as u16,
            (self.duties + DESERTIONS * guards + desertion) as u16,
            (APPROACHES + approach * KING_SQUARES + king_squares) as u16,
        ]
    }

    /// Whether a square is attacked, is so by a cheaper man, and is guarded by another of ours.
    #[inline(always)]
    fn welcome(&self, square: Square) -> usize {
        let Outlook { ours, theirs, .. } = self.outlook;
        let guarded = if self.role == Role::Pawn { ours.all } else { ours.twice };
        let perils = theirs.cheaply[self.role.index()];
        2 * is_on(theirs.all, square) + is_on(!guarded | perils, square) + is_on(perils, square)
    }
}

#[inline(always)]
fn mobility(outlook: &Outlook<impl Cpu>, reach: Bitboard) -> usize {
    ((reach & outlook.safe).count() as usize).min(MOBILITIES - 1)
}

#[inline(always)]
fn is_on(squares: Bitboard, square: Square) -> usize {
    usize::from(squares.contains(square))
}
