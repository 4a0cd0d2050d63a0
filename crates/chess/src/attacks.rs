//! Where pieces attack, from tables made at compile time.

use crate::{Bitboard, Color, Role, Square, sliders};

pub(crate) type Step = (i8, i8);

const KNIGHT_STEPS: [Step; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
const DIAGONAL_STEPS: [Step; 4] = [(1, 1), (1, -1), (-1, -1), (-1, 1)];
const STRAIGHT_STEPS: [Step; 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const KING_STEPS: [Step; 8] =
    [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

static PAWN: [[Bitboard; 64]; 2] = [table(&[(-1, 1), (1, 1)], 1), table(&[(-1, -1), (1, -1)], 1)];
static KNIGHT: [Bitboard; 64] = table(&KNIGHT_STEPS, 1);
static KING: [Bitboard; 64] = table(&KING_STEPS, 1);
static DIAGONALS: [Bitboard; 64] = table(&DIAGONAL_STEPS, 7);
static STRAIGHTS: [Bitboard; 64] = table(&STRAIGHT_STEPS, 7);
static RAYS: [[Bitboard; 64]; 64] = pair_table(false);
static BETWEEN: [[Bitboard; 64]; 64] = pair_table(true);

/// The squares passed in repeating `step` up to `times` times.
pub(crate) const fn walk(square: usize, (right, up): Step, mut times: u32) -> u64 {
    let (mut file, mut rank) = (square as i8 % 8 + right, square as i8 / 8 + up);
    let mut squares = 0;
    while times > 0 && matches!((file, rank), (0..8, 0..8)) {
        squares |= 1 << (8 * rank + file);
        (file, rank, times) = (file + right, rank + up, times - 1);
    }
    squares
}

const fn table(steps: &[Step], times: u32) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut case = 0;
    while case < 64 * steps.len() {
        table[case % 64].0 |= walk(case % 64, steps[case / 64], times);
        case += 1;
    }
    table
}

/// For two squares on a line, the ray from the first through the second, whole or cut short.
const fn pair_table(stop_before_second: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut case = 0;
    while case < 64 * KING_STEPS.len() {
        let (from, step) = (case % 64, KING_STEPS[case / 64]);
        let ray = walk(from, step, 7);
        let mut rest = ray;
        while rest != 0 {
            let to = rest.trailing_zeros() as usize;
            let cut = if stop_before_second { 1 << to | walk(to, step, 7) } else { 0 };
            table[from][to].0 = ray & !cut;
            rest &= rest - 1;
        }
        case += 1;
    }
    table
}

/// What a pawn of `color` attacks.
#[inline(always)]
pub fn pawn(color: Color, from: Square) -> Bitboard {
    PAWN[color.index()][from.index()]
}

/// What a set of pawns of `color` attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.ahead(color).beside()
}

/// What a knight attacks.
#[inline(always)]
pub fn knight(from: Square) -> Bitboard {
    KNIGHT[from.index()]
}

/// What a bishop attacks, up to and including the first piece in each direction.
#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    sliders::bishop(from, occupied)
}

/// What a rook attacks, up to and including the first piece in each direction.
#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    sliders::rook(from, occupied)
}

/// What a king attacks.
#[inline(always)]
pub fn king(from: Square) -> Bitboard {
    KING[from.index()]
}

/// What any piece attacks.
#[inline(always)]
pub fn of(color: Color, role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Pawn => pawn(color, from),
        Role::Knight => knight(from),
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Queen => bishop(from, occupied) | rook(from, occupied),
        Role::King => king(from),
    }
}

/// The squares strictly between two on a line; none if they share no line.
#[inline(always)]
pub(crate) fn between(one: Square, other: Square) -> Bitboard {
    BETWEEN[one.index()][other.index()]
}

/// The squares from `origin`, exclusive, through `through` to the edge.
#[inline(always)]
pub(crate) fn ray(origin: Square, through: Square) -> Bitboard {
    RAYS[origin.index()][through.index()]
}

#[inline(always)]
pub(crate) fn diagonals(through: Square) -> Bitboard {
    DIAGONALS[through.index()]
}

#[inline(always)]
pub(crate) fn straights(through: Square) -> Bitboard {
    STRAIGHTS[through.index()]
}
