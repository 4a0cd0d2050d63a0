//! Where games begin. No rule has ended a game in any of these positions.

use std::ops::RangeInclusive;

use fastrand::Rng;
use gerenuk_chess::{Color, Game, Move, Piece, Position, Role, Square};
use gerenuk_coach::{Book, StandardBook};

const RANDOM_PLIES: RangeInclusive<u32> = 5..=9;
/// A main line is followed this far, or to its end.
const BOOK_PLIES: RangeInclusive<u32> = 4..=16;
const RANDOM_PLIES_AFTER_BOOK: RangeInclusive<u32> = 2..=4;
/// One game in this many starts from an ending, and as many with lopsided material.
const UNUSUAL_ODDS: u32 = 12;
const ENDING_PAWNS: RangeInclusive<usize> = 1..=6;
const ENDING_OFFICERS: RangeInclusive<usize> = 0..=2;
const OFFICERS: [Role; 7] =
    [Role::Knight, Role::Knight, Role::Bishop, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];
/// In a lopsided start, each man but the kings is missing one time in this many.
const MISSING_ODDS: u32 = 7;

/// A few random moves, mostly after a main line: random moves alone seldom build the pawn
/// structures of real games.
pub fn opening(random: &mut Rng) -> Position {
    playable(random, |random| {
        let (start, plies) = match random.u32(..8) {
            0 => (Position::chess960(random.u16(..960)), RANDOM_PLIES),
            1 => (Position::default(), RANDOM_PLIES),
            _ => (main_line(random), RANDOM_PLIES_AFTER_BOOK),
        };
        Some(after_random_moves(start, plies, random))
    })
}

/// Now and then, a kind of position that openings seldom lead to.
pub fn unusual(random: &mut Rng) -> Option<Position> {
    match random.u32(..UNUSUAL_ODDS) {
        0 => Some(playable(random, ending)),
        1 => Some(playable(random, lopsided)),
        _ => None,
    }
}

fn playable(random: &mut Rng, attempt: fn(&mut Rng) -> Option<Position>) -> Position {
    loop {
        match attempt(random) {
            Some(position) if Game::new(position.clone()).ending().is_none() => return position,
            _ => {}
        }
    }
}

fn main_line(random: &mut Rng) -> Position {
    after_moves(Position::default(), random.u32(BOOK_PLIES), |position| {
        StandardBook.pick(position, random.u64(..))
    })
}

fn after_random_moves(start: Position, plies: RangeInclusive<u32>, random: &mut Rng) -> Position {
    after_moves(start, random.u32(plies), |position| {
        random.choice(position.legal_moves().as_slice()).copied()
    })
}

fn after_moves(
    start: Position,
    plies: u32,
    mut choose: impl FnMut(&Position) -> Option<Move>,
) -> Position {
    (0..plies).fold(start, |position, _| match choose(&position) {
        Some(mv) => position.after(mv),
        None => position,
    })
}

/// Each side has as many officers, and about as many pawns, on random squares.
fn ending(random: &mut Rng) -> Option<Position> {
    let (pawns, officers) = (random.usize(ENDING_PAWNS), random.usize(ENDING_OFFICERS));
    let mut men = Vec::new();
    for color in Color::ALL {
        let mut roles = vec![Role::Pawn; pawns - random.usize(..=1)];
        roles.extend(random.choose_multiple(OFFICERS, officers));
        for role in roles.into_iter().chain([Role::King]) {
            let ranks = if role == Role::Pawn { 1..6 } else { 0..8 };
            let square = Square::new(random.u8(..8), random.u8(ranks)).relative_to(color);
            men.push((Piece::new(color, role), square));
        }
    }
    // A man that lands on another replaces it.
    Position::from_men(men, Color::ALL[random.usize(..2)]).ok()
}

fn lopsided(random: &mut Rng) -> Option<Position> {
    let full = Position::chess960(random.u16(..960));
    let men = full
        .men()
        .filter(|(piece, _)| piece.role() == Role::King || random.u32(..MISSING_ODDS) != 0);
    Some(after_random_moves(Position::from_men(men, Color::White).ok()?, RANDOM_PLIES, random))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn openings_seldom_repeat_and_some_have_castled() {
        let random = &mut Rng::with_seed(1);
        let openings: Vec<_> = (0..2000).map(|_| opening(random)).collect();
        let keys: HashSet<_> = openings.iter().map(Position::key).collect();
        assert!(keys.len() > 1980, "{}", keys.len());
        let has_castled = |position: &&Position| {
            position.king(Color::White) == Square::new(6, 0)
                && position.pieces(Color::White, Role::Rook).contains(Square::new(5, 0))
        };
        assert!(openings.iter().filter(has_castled).count() > 200);
    }
}
