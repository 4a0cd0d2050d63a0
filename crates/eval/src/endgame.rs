//! What is known about simple endings. It is set by hand, since the results of games say whether
//! such an ending is won, but not how to make progress in it.

use gerenuk_chess::{Bitboard, Color, Position, Role, Square};

/// The scale that leaves a score as it is.
pub(crate) const FULL_SCALE: i32 = 64;
const OPPOSITE_BISHOPS_SCALE: i32 = 28;
const NO_PAWNS_SMALL_LEAD_SCALE: i32 = 8;

/// What is left of a network's lead where it cannot win: enough to keep on trying.
pub const DEAD_LEAD_DIVISOR: i32 = 8;

/// For each step of a bare king away from the centre.
pub const EDGE_BONUS: i32 = 40;
/// For each step of the other king towards it.
pub const APPROACH_BONUS: i32 = 25;
/// For each step towards a corner in which bishop and knight can mate.
pub const RIGHT_CORNER_BONUS: i32 = 120;

/// Adds to a network's score what games hardly teach it: that some leads cannot win, and how to
/// mate a bare king. Both scores are for the side to move.
#[inline(always)]
pub(crate) fn amend(position: &Position, score: i32) -> i32 {
    let leader = if score > 0 { position.turn() } else { !position.turn() };
    let is_dead = winning_chances(position, leader) == 0;
    let score = if is_dead { score / DEAD_LEAD_DIVISOR } else { score };
    score.saturating_add(position.turn().sign() * king_hunt(position))
}

/// Whether a network's score is, for either side, more than what it has learned.
pub fn is_amended(position: &Position) -> bool {
    let is_dead = |side| winning_chances(position, side) == 0;
    king_hunt(position) != 0 || Color::ALL.into_iter().any(is_dead)
}

/// How much of `leader`'s advantage is real, out of [`FULL_SCALE`].
#[inline(always)]
pub(crate) fn winning_chances(position: &Position, leader: Color) -> i32 {
    let (ours, theirs) = (position.officers(leader), position.officers(!leader));
    if position.pieces(leader, Role::Pawn).is_empty() {
        let (our_force, their_force) = (force(position, leader), force(position, !leader));
        let knights_only = ours == position.pieces(leader, Role::Knight);
        if our_force <= 3 || our_force == 6 && knights_only {
            return 0;
        }
        if our_force - their_force <= 3 {
            return NO_PAWNS_SMALL_LEAD_SCALE;
        }
    }
    if !ours.several() && !theirs.several() {
        let bishops = position.role(Role::Bishop);
        if (ours & !bishops).is_empty() && king_holds_the_corner(position, leader) {
            return 0;
        }
        if (bishops & Bitboard::DARK).any() && (bishops & !Bitboard::DARK).any() {
            return OPPOSITE_BISHOPS_SCALE;
        }
    }
    FULL_SCALE
}

/// A side's pieces, in pawns.
#[inline(always)]
pub(crate) fn force(position: &Position, color: Color) -> i32 {
    let count = |role| position.pieces(color, role).count() as i32;
    3 * (count(Role::Knight) + count(Role::Bishop)) + 5 * count(Role::Rook) + 9 * count(Role::Queen)
}

/// Rook pawns alone cannot promote past a king in their corner, unless a bishop covers it.
#[inline(always)]
fn king_holds_the_corner(position: &Position, leader: Color) -> bool {
    [0, 7].into_iter().any(|file| {
        let corner = Square::new(file, 7).relative_to(leader);
        (position.pieces(leader, Role::Pawn) & !Bitboard::file(file)).is_empty()
            && position.king(!leader).distance(corner) <= 1
            && (position.pieces(leader, Role::Bishop) & shade(corner)).is_empty()
    })
}

/// The squares of the same colour.
#[inline(always)]
pub(crate) fn shade(square: Square) -> Bitboard {
    if Bitboard::DARK.contains(square) { Bitboard::DARK } else { !Bitboard::DARK }
}

/// White's reward for driving a bare black king towards mate; negative if White's is the bare one.
#[inline(always)]
pub(crate) fn king_hunt(position: &Position) -> i32 {
    match Color::ALL.map(|color| position.side(color).several()) {
        [true, false] => hunt_by(position, Color::White),
        [false, true] => -hunt_by(position, Color::Black),
        _ => 0,
    }
}

fn hunt_by(position: &Position, hunter: Color) -> i32 {
    if force(position, hunter) < 5 || winning_chances(position, hunter) == 0 {
        return 0;
    }
    let prey = position.king(!hunter);
    let approach = APPROACH_BONUS * (7 - i32::from(prey.distance(position.king(hunter))));
    let (file, rank) = (i32::from(prey.file()), i32::from(prey.rank()));
    let bishops = position.role(Role::Bishop);
    if force(position, hunter) == 6 && bishops.count() == 1 {
        // Bishop and knight mate only in a corner of the bishop's colour.
        let file = if (bishops & Bitboard::DARK).any() { file } else { 7 - file };
        return approach + RIGHT_CORNER_BONUS * (7 - file - rank).abs();
    }
    approach + EDGE_BONUS * ((2 * file - 7).abs() + (2 * rank - 7).abs()) / 2
}
