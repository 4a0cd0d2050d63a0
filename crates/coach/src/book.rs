//! Opening books.

use std::{collections::HashMap, sync::LazyLock};

use gerenuk_chess::{Move, Position};

/// Moves to play without thinking.
pub trait Book {
    /// Legal moves, each with how often it should be chosen. A move may come more than once.
    fn moves(&self, position: &Position) -> Vec<(Move, u32)>;

    /// One of them at random, by weight. The same seed gives the same choice.
    fn pick(&self, position: &Position, seed: u64) -> Option<Move> {
        let moves = self.moves(position);
        let total: u64 = moves.iter().map(|&(_, weight)| u64::from(weight)).sum();
        let mut ticket = fastrand::Rng::with_seed(seed).u64(0..total.max(1));
        let is_drawn = |&(_, weight): &(Move, u32)| {
            ticket.checked_sub(weight.into()).map(|left| ticket = left).is_none()
        };
        moves.into_iter().find(is_drawn).map(|(mv, _)| mv)
    }
}

/// The built-in book: main lines of the standard openings, each as likely as any other.
#[derive(Clone, Copy, Debug)]
pub struct StandardBook;

static MOVES_BY_KEY: LazyLock<HashMap<u64, Vec<(Move, u32)>>> = LazyLock::new(|| {
    let mut moves = HashMap::<_, Vec<_>>::new();
    for line in include_str!("book.txt").lines() {
        line.split(' ').fold(Position::default(), |position, san| {
            let mv = position.parse_san(san).unwrap_or_else(|cause| panic!("{cause} in {line}"));
            moves.entry(position.key()).or_default().push((mv, 1));
            position.after(mv)
        });
    }
    moves
});

impl Book for StandardBook {
    fn moves(&self, position: &Position) -> Vec<(Move, u32)> {
        let moves = MOVES_BY_KEY.get(&position.key()).into_iter().flatten();
        moves.copied().filter(|&(mv, _)| position.is_legal(mv)).collect()
    }
}
