//! The rows of weights that describe a position to the lookout.

use gerenuk_chess::{Bitboard, Color, Position, Role};

use super::{
    attack::{Attacker, Sight},
    sweep::{Activity, color_of, sweep},
};
use crate::{classical::contest::Contest, endgame::force, simd::Cpu, worth::Worths};

/// Declares each kind of input with the number of cases that each of its parts has.
macro_rules! kinds {
    ($($(#[$doc:meta])* $Kind:ident[$($cases:literal),+],)+) => {
        #[derive(Clone, Copy)]
        pub enum Kind {
            $($(#[$doc])* $Kind,)+
        }

        pub const NAMES: &[&str] = &[$(stringify!($Kind),)+];
        pub const CASES: &[&[usize]] = &[$(&[$($cases),+],)+];
    };
}

// Each is about one side, as the attacker. A count that could pass its last case stops there.
kinds! {
    /// Its knights, bishops, rooks and queens.
    Army[3, 3, 3, 2],
    /// For each piece: its role, and its safe moves.
    Mobility[4, 28],
    /// For each piece: its role, whether it is all but trapped, and its pressure on the king.
    Pressure[4, 2, 9],
    /// For each piece: its role, the worth of its prey, and whether there are several.
    Prey[4, 5, 2],
    /// The squares that it holds in the enemy's half.
    Space[20],
    /// Its pawns, and those that can advance.
    Pawns[9, 6],
    /// The rank of its furthest passed pawn, and of the furthest that can advance.
    Passers[7, 8],
    /// The worth of the men that a cheaper one attacks, and whether there are several.
    Harried[5, 2],
    /// The same for attacked men with no guard.
    Hanging[5, 2],
    /// The same for men with two attackers and one guard.
    Outnumbered[5, 2],
    /// The enemy's unguarded pieces, and its attacked ones.
    Targets[4, 4],
    /// The worth of the pinned men; whether one is attacked twice; whether it can unveil a check.
    Pins[5, 2, 2],
    /// Whether it has a queen; its pieces that press on the king; the squares that its pawns press.
    Attackers[2, 5, 3],
    /// Whether it has a queen; the king's weak squares; whether the queen can step beside it.
    Weaknesses[2, 5, 2],
    /// Whether it has a queen; the king's squares that it attacks twice; the king's flights.
    Net[2, 4, 5],
    /// Whether it has a queen, and whether a knight, a bishop, a rook and a queen can check safely.
    Checks[2, 2, 2, 2, 2],
    /// Whether the king is on its home rank, and can leave it; whether a rook or a queen can check
    /// there safely; the king's rooks there.
    BackRank[2, 2, 2, 3],
    /// For each attacked man but a pawn that a pawn guards: its role, the cheapness of its attacker,
    /// whether it has two, and the firmness of its guard.
    Victims[5, 4, 2, 4],
    /// For each role of the side to move: the worth of what it can threaten; whether it can fork a
    /// piece with a pawn, or with a piece; whether it can threaten a pawn with check, or a piece.
    Forks[4, 5, 3, 3],
    /// For the pawns of the side to move: the worth of the pieces that a push would attack; whether
    /// one would fork; whether one would attack a pawn.
    Pushes[5, 2, 2],
}

/// Where each kind's rows begin among those of a side, and then where they end.
pub const OFFSETS: [usize; CASES.len() + 1] = {
    let (mut offsets, mut kind) = ([0; CASES.len() + 1], 0);
    while kind < CASES.len() {
        let (mut rows, mut part) = (1, 0);
        while part < CASES[kind].len() {
            (rows, part) = (rows * CASES[kind][part], part + 1);
        }
        (offsets[kind + 1], kind) = (offsets[kind] + rows, kind + 1);
    }
    offsets
};
pub const ROWS_PER_SIDE: usize = OFFSETS[CASES.len()];

/// The first network's score is told in these steps, up to this many either way.
pub const SCORE_STEP: i32 = 100;
pub const SCORE_STEPS: i32 = 12;
/// The lead in material is told up to this many pawns. It shows how much of that score is promise.
pub const GREATEST_LEAD: i32 = 9;

/// The weights with which the layer is read.
pub const OUTPUT_ROW: usize = 0;
/// The row that every position has.
pub const BIAS_ROW: usize = 1;
pub const SCORES: usize = 2;
pub const LEADS: usize = SCORES + 2 * SCORE_STEPS as usize + 1;
/// The rows of the side to move, and then those of the other.
pub const SIDES: usize = LEADS + 2 * GREATEST_LEAD as usize + 1;
pub const ROWS: usize = SIDES + 2 * ROWS_PER_SIDE;

/// Whether network format 2 has that row. Its kinds end before the back rank.
pub fn is_early_row(row: usize) -> bool {
    row < SIDES || (row - SIDES) % ROWS_PER_SIDE < OFFSETS[Kind::BackRank as usize]
}

/// Visits the rows of a position that the first network has given `score`.
#[inline(always)]
pub fn for_each_row(cpu: impl Cpu, position: &Position, score: i32, mut visit: impl FnMut(usize)) {
    let worths = Worths::new(cpu, position);
    let reaches = sweep(
        position,
        #[inline(always)]
        |side, Activity { role, moves, pressure, prey, is_harried }| {
            let (mut rows, role) = (Rows::of(side, &mut visit), role.index() - 1);
            let is_trapped = is_harried & (moves.count() < 2);
            rows.add(Kind::Mobility, [role, moves.count() as usize]);
            rows.add(Kind::Pressure, [role, is_trapped.into(), pressure.count() as usize]);
            rows.add(Kind::Prey, [role, worths.of(prey), prey.several().into()]);
        },
    );
    for side in 0..2 {
        let (us, ours, theirs) = (color_of(position, side), &reaches[side], &reaches[1 - side]);
        let king_sight = Sight::of(position.king(!us), position.occupied());
        let contest = Contest { position, us, ours, theirs };
        let attacker = Attacker { cpu, contest, worths, king_sight };
        let rows = &mut Rows::of(side, &mut visit);
        attacker.describe(rows);
        if side == 0 {
            attacker.describe_chances(rows);
        }
    }

    let furthest = SCORE_STEP * SCORE_STEPS;
    let above_least = score.clamp(-furthest, furthest) + furthest;
    visit(SCORES + (above_least + SCORE_STEP / 2) as usize / SCORE_STEP as usize);
    let lead = material(position, position.turn()) - material(position, !position.turn());
    visit(LEADS + (lead.clamp(-GREATEST_LEAD, GREATEST_LEAD) + GREATEST_LEAD) as usize);
    visit(BIAS_ROW);
}

/// In pawns.
#[inline(always)]
fn material(position: &Position, side: Color) -> i32 {
    force(position, side) + position.pieces(side, Role::Pawn).count() as i32
}

/// Those of one side.
pub struct Rows<'a, F> {
    first: usize,
    visit: &'a mut F,
}

impl<'a, F: FnMut(usize)> Rows<'a, F> {
    #[inline(always)]
    fn of(side: usize, visit: &'a mut F) -> Self {
        Self { first: SIDES + ROWS_PER_SIDE * side, visit }
    }

    #[inline(always)]
    pub fn add<const N: usize>(&mut self, kind: Kind, parts: [usize; N]) {
        let (all_cases, mut index) = (CASES[kind as usize], 0);
        debug_assert_eq!(all_cases.len(), N);
        for (part, cases) in parts.into_iter().zip(all_cases) {
            debug_assert!(part < *cases);
            index = index * cases + part;
        }
        (self.visit)(self.first + OFFSETS[kind as usize] + index);
    }
}

/// It stops at `MOST`.
#[inline(always)]
pub fn count<const MOST: u32>(squares: Bitboard) -> usize {
    squares.count().min(MOST) as usize
}

#[inline(always)]
pub fn any(squares: Bitboard) -> usize {
    squares.any().into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Portable;

    /// The parts of the first input of that kind about the side to move.
    fn parts(fen: &str, kind: Kind) -> Vec<usize> {
        let (kind, mut rows) = (kind as usize, Vec::new());
        for_each_row(Portable, &fen.parse().unwrap(), 0, |row| rows.push(row));
        let own = SIDES + OFFSETS[kind]..SIDES + OFFSETS[kind + 1];
        let mut index = rows.into_iter().find(|row| own.contains(row)).unwrap() - own.start;
        let mut parts = vec![0; CASES[kind].len()];
        for (part, cases) in parts.iter_mut().zip(CASES[kind]).rev() {
            (*part, index) = (index % cases, index / cases);
        }
        parts
    }

    #[test]
    fn tactics_are_told_as_a_player_would_count_them() {
        for (fen, kind, expected) in [
            ("4k3/8/2n5/1B1P4/8/8/8/4K3 w", Kind::Pins, &[2, 1, 0][..]),
            ("4k3/3p4/2n5/1B1P4/8/8/8/4K3 w", Kind::Pins, &[0, 0, 0]),
            ("4k3/8/8/8/4N3/8/8/K3R3 w", Kind::Pins, &[0, 0, 1]),
            ("k7/8/2r1n3/3P4/8/8/8/4K3 w", Kind::Harried, &[3, 1]),
            ("k7/8/2n5/8/8/8/8/2R1K3 w", Kind::Hanging, &[2, 0]),
            ("k7/1p6/2n5/8/8/8/8/2R1K3 w", Kind::Hanging, &[0, 0]),
            ("6k1/5ppp/8/8/8/8/8/R3K3 w", Kind::Checks, &[0, 0, 0, 1, 0]),
            ("5rk1/5ppp/8/6N1/8/3Q4/8/4K3 w", Kind::Weaknesses, &[1, 1, 1]),
            ("6k1/5ppp/8/8/8/8/8/R3K3 w", Kind::BackRank, &[1, 0, 1, 0]),
            ("5rk1/5pp1/7p/8/8/8/8/R3K3 w", Kind::BackRank, &[1, 1, 0, 1]),
            ("k7/1p6/2n5/1B6/8/8/8/2R1K3 w", Kind::Victims, &[1, 2, 1, 3]),
            ("r3k3/8/8/1N6/8/8/8/4K3 w", Kind::Forks, &[0, 3, 0, 2]),
            ("r2bk3/8/8/1N6/8/8/8/4K3 w", Kind::Forks, &[0, 0, 0, 0]),
            ("r3r2k/8/8/1N6/8/8/8/5K2 w", Kind::Forks, &[0, 3, 2, 0]),
            ("7k/8/8/2r1n3/8/8/3P4/3R3K w", Kind::Pushes, &[3, 1, 0]),
            ("k7/8/P7/8/7P/8/8/4K3 w", Kind::Passers, &[5, 4]),
            ("k7/8/8/8/8/2p5/1p6/N3K3 w", Kind::Mobility, &[0, 2]),
        ] {
            assert_eq!(parts(fen, kind), expected, "{fen}");
        }
    }
}
