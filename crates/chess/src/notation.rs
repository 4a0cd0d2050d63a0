//! Moves as text: the coordinates of UCI, and Standard Algebraic Notation.

use crate::{Bitboard, Color, Move, Position, Role, Square, attacks, castling, moves::kind};

/// Which game's conventions a text follows. The rules are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// Castling is written as the king's move of two squares.
    #[default]
    Standard,
    /// Castling is written as the king taking its own rook.
    Chess960,
}

/// Why a text is not a move in a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveError {
    /// It is not move notation.
    #[error("invalid move {0:?}")]
    Malformed(String),
    /// No legal move fits it.
    #[error("illegal move {0}")]
    Illegal(String),
    /// Several legal moves fit it.
    #[error("ambiguous move {0}")]
    Ambiguous(String),
}

impl Move {
    /// The move in UCI's notation, such as `e2e4` or `e7e8q`.
    pub fn uci(self, variant: Variant) -> String {
        let short_form = self.is_castling()
            && variant == Variant::Standard
            && castling::is_standard(self.from(), self.to());
        let to = if short_form { self.castled_squares().0 } else { self.to() };
        let mut text = format!("{}{to}", self.from());
        text.extend(self.promotion().map(|role| role.letter().to_ascii_lowercase()));
        text
    }
}

impl Position {
    /// Reads a move in UCI's notation. Either form of castling is understood.
    pub fn parse_uci(&self, text: &str) -> Result<Move, MoveError> {
        let square = |range| text.get(range).and_then(Square::parse).ok_or_else(|| malformed(text));
        let (from, to) = (square(0..2)?, square(2..4)?);
        let promotion = match text.as_bytes()[4..] {
            [] => None,
            [letter] => Some(Role::from_letter(letter.into()).ok_or_else(|| malformed(text))?),
            _ => return Err(malformed(text)),
        };
        let lands = |mv: Move| {
            let short_form = mv.is_castling() && castling::is_standard(from, mv.to());
            mv.to() == to || short_form && mv.castled_squares().0 == to
        };
        self.only_move(text, |mv| mv.from() == from && mv.promotion() == promotion && lands(mv))
    }

    /// Reads a move in algebraic notation. Marks for captures, checks and quality are optional,
    /// and an origin may be given where none is needed.
    pub fn parse_san(&self, text: &str) -> Result<Move, MoveError> {
        let core = text.trim_end_matches(['+', '#', '!', '?']);
        let castles = |mv: Move, short| mv.is_castling() && (mv.to() > mv.from()) == short;
        match core {
            "O-O" | "0-0" => self.only_move(text, |mv| castles(mv, true)),
            "O-O-O" | "0-0-0" => self.only_move(text, |mv| castles(mv, false)),
            _ => {
                let pattern = Pattern::read(core).ok_or_else(|| malformed(text))?;
                the_only(text, pattern.legal_moves(self))
            }
        }
    }

    /// A legal move in Standard Algebraic Notation, such as `Nbxd7+`.
    pub fn san(&self, mv: Move) -> String {
        let mut text = String::new();
        if mv.is_castling() {
            text += if mv.to() > mv.from() { "O-O" } else { "O-O-O" };
        } else {
            match self.mover(mv).role() {
                Role::Pawn => text.extend(mv.is_capture().then(|| mv.from().file_letter())),
                role => text = format!("{}{}", role.letter(), self.disambiguation(mv)),
            }
            text.extend(mv.is_capture().then_some('x'));
            text += &mv.to().to_string();
            text.extend(mv.promotion().iter().flat_map(|role| ['=', role.letter()]));
        }
        let next = self.after(mv);
        text.extend(next.in_check().then(|| if next.is_checkmate() { '#' } else { '+' }));
        text
    }

    /// A legal line with its move numbers, such as `12... Nf6 13. e5`.
    pub fn san_line(&self, moves: &[Move]) -> String {
        let (mut position, mut words) = (self.clone(), Vec::new());
        for &mv in moves {
            words.push(position.move_number_text(words.is_empty()) + &position.san(mv));
            position = position.after(mv);
        }
        words.join(" ")
    }

    /// What stands before a move. Black's has a number only after an interruption.
    pub(crate) fn move_number_text(&self, is_interrupted: bool) -> String {
        match self.turn() {
            Color::White => format!("{}. ", self.move_number()),
            Color::Black if is_interrupted => format!("{}... ", self.move_number()),
            Color::Black => String::new(),
        }
    }

    /// As little of the origin as tells the move from those of like pieces to the same square.
    fn disambiguation(&self, mv: Move) -> String {
        let from = mv.from();
        let role = self.mover(mv).role();
        let alike = Pattern { role, file: None, rank: None, to: mv.to(), promotion: None };
        let rivals: Vec<_> = alike.legal_moves(self).filter(|&other| other != mv).collect();
        if rivals.is_empty() {
            String::new()
        } else if rivals.iter().all(|other| other.from().file() != from.file()) {
            from.file_letter().into()
        } else if rivals.iter().all(|other| other.from().rank() != from.rank()) {
            from.rank_digit().into()
        } else {
            from.to_string()
        }
    }

    fn only_move(&self, text: &str, fits: impl Fn(Move) -> bool) -> Result<Move, MoveError> {
        the_only(text, self.legal_moves().into_iter().filter(|&mv| fits(mv)))
    }
}

#[inline]
fn the_only(text: &str, mut moves: impl Iterator<Item = Move>) -> Result<Move, MoveError> {
    match (moves.next(), moves.next()) {
        (Some(mv), None) => Ok(mv),
        (None, _) => Err(MoveError::Illegal(excerpt(text))),
        _ => Err(MoveError::Ambiguous(excerpt(text))),
    }
}

fn malformed(text: &str) -> MoveError {
    MoveError::Malformed(excerpt(text))
}

pub(crate) fn excerpt(text: &str) -> String {
    text.chars().take(20).collect()
}

/// What an algebraic move says, before it is resolved against a position.
struct Pattern {
    role: Role,
    file: Option<u8>,
    rank: Option<u8>,
    to: Square,
    promotion: Option<Role>,
}

impl Pattern {
    fn read(text: &str) -> Option<Self> {
        let (role, text) = match text.strip_prefix(['N', 'B', 'R', 'Q', 'K', 'P']) {
            Some(rest) => (Role::from_letter(text.chars().next()?)?, rest),
            None => (Role::Pawn, text),
        };
        let (promotion, text) = match text.strip_suffix(['N', 'B', 'R', 'Q']) {
            Some(rest) => (Role::from_letter(text.chars().last()?), rest.trim_end_matches('=')),
            None => (None, text),
        };
        let (origin, to) = text.split_at_checked(text.len().checked_sub(2)?)?;
        let (file, rank) = match *origin.trim_end_matches(['x', '-']).as_bytes() {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
            _ => return None,
        };
        let to = Square::parse(to)?;
        // A pawn that names no file goes straight ahead.
        let file = file.or((role == Role::Pawn).then_some(to.file()));
        Some(Self { role, file, rank, to, promotion })
    }

    /// Works back from the target, which is much quicker than trying every move.
    fn legal_moves(&self, position: &Position) -> impl Iterator<Item = Move> {
        let (us, to) = (position.turn(), self.to);
        let mut origins = position.pieces(us, self.role);
        if self.role != Role::Pawn {
            origins &= attacks::of(us, self.role, to, position.occupied());
        }
        origins &= self.file.map_or(Bitboard::ALL, Bitboard::file);
        let captures = position.occupied().contains(to);
        let kind = match self.promotion {
            Some(role) => kind::promotion(role, captures),
            None if self.role == Role::Pawn && position.en_passant() == Some(to) => {
                kind::EN_PASSANT
            }
            None if captures => kind::CAPTURE,
            None => kind::QUIET,
        };
        let origins =
            origins.into_iter().filter(|from| self.rank.is_none_or(|rank| rank == from.rank()));
        origins.map(move |from| Move::new(from, to, kind)).filter(|&mv| position.is_legal(mv))
    }
}
