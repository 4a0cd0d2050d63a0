//! A game: a position with its history, and the ways in which it ends.

use std::fmt;

use crate::{Color, Move, Position};

/// The rule that ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side can mate.
    InsufficientMaterial,
    /// Fifty moves have passed with no capture or pawn move.
    FiftyMoves,
    /// The position stands for the third time.
    Repetition,
}

impl fmt::Display for Ending {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "the fifty-move rule",
            Self::Repetition => "threefold repetition",
        })
    }
}

/// The result of a game. It prints as in PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// That side won.
    Win(Color),
    /// Nobody won.
    Draw,
}

impl Outcome {
    /// 2 if `color` won, 1 for a draw and 0 if it lost.
    pub fn half_points(self, color: Color) -> u8 {
        match self {
            Self::Win(winner) => 2 * u8::from(winner == color),
            Self::Draw => 1,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(["0-1", "1/2-1/2", "1-0"][usize::from(self.half_points(Color::White))])
    }
}

/// A starting position and the moves played from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    start: Position,
    current: Position,
    moves: Vec<Move>,
    earlier_keys: Vec<u64>,
}

impl Game {
    /// A game with no moves yet.
    pub fn new(start: Position) -> Self {
        Self { current: start.clone(), start, moves: Vec::new(), earlier_keys: Vec::new() }
    }

    /// Where it began.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// Where it stands now.
    pub fn position(&self) -> &Position {
        &self.current
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move.
    ///
    /// # Panics
    /// If the move is not legal.
    pub fn play(&mut self, mv: Move) {
        assert!(self.current.is_legal(mv), "{mv:?} is illegal in {:?}", self.current);
        self.earlier_keys.push(self.current.key());
        self.moves.push(mv);
        self.current = self.current.after(mv);
    }

    /// Takes back the last move, and returns it.
    pub fn take_back(&mut self) -> Option<Move> {
        let last = self.moves.pop()?;
        self.earlier_keys.pop();
        self.current =
            self.moves.iter().fold(self.start.clone(), |position, &mv| position.after(mv));
        Some(last)
    }

    /// The keys of the earlier positions since the last capture or pawn move, oldest first.
    pub fn repeatable_keys(&self) -> &[u64] {
        let clock = usize::from(self.current.halfmove_clock());
        &self.earlier_keys[self.earlier_keys.len().saturating_sub(clock)..]
    }

    /// The rule that ends the game here, with draws claimed as soon as they can be.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.current;
        let repeats = self.repeatable_keys().iter().filter(|&&key| key == position.key()).count();
        if position.legal_move_count() == 0 {
            Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
        } else if position.has_insufficient_material() {
            Some(Ending::InsufficientMaterial)
        } else if position.is_fifty_move_draw() {
            Some(Ending::FiftyMoves)
        } else {
            (repeats >= 2).then_some(Ending::Repetition)
        }
    }

    /// The result, if [`Game::ending`] has one.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ending().map(|ending| match ending {
            Ending::Checkmate => Outcome::Win(!self.current.turn()),
            _ => Outcome::Draw,
        })
    }
}
