//! Where games begin. No rule has ended a game in any of these positions.

use std::ops::RangeInclusive;

use fastrand::Rng;
use gerenuk_chess::{Color, Game, Piece, Position, Role, Square};

const RANDOM_PLIES: RangeInclusive<u32> = 5..=9;
/// One opening in this many is from Chess960.
const CHESS960_ODDS: u32 = 8;
/// One game in this many starts from an ending, and as many with lopsided material.
const UNUSUAL_ODDS: u32 = 12;
const ENDING_PAWNS: RangeInclusive<usize> = 1..=6;
const ENDING_OFFICERS: RangeInclusive<usize> = 0..=2;
const OFFICERS: [Role; 7] =
    [Role::Knight, Role::Knight, Role::Bishop, Role::Bishop, Role::Rook, Role::Rook, Role::Queen];
/// In a lopsided start, each man but the kings is missing one time in this many.
const MISSING_ODDS: u32 = 7;

/// A few random moves from the start of a game.
pub fn opening(random: &mut Rng) -> Position {
    playable(random, |random| {
        let is_chess960 = random.u32(..CHESS960_ODDS) == 0;
        let start =
            if is_chess960 { Position::chess960(random.u16(..960)) } else { Position::default() };
        Some(after_random_moves(start, random))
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

fn after_random_moves(start: Position, random: &mut Rng) -> Position {
    (0..random.u32(RANDOM_PLIES)).fold(start, |position, _| {
        match random.choice(position.legal_moves().as_slice()) {
            Some(&mv) => position.after(mv),
            None => position,
        }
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
    Some(after_random_moves(Position::from_men(men, Color::White).ok()?, random))
}
