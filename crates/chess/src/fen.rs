//! Forsyth–Edwards Notation, read as people paste it and written in its normal form.

use std::{fmt, str::FromStr};

use crate::{
    Bitboard, Color, Piece, Position, Role, SetupError, Square, Variant, castling, loose,
    setup::Setup,
};

/// Why a text is not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// There is no text.
    #[error("the FEN is empty")]
    Empty,
    /// The board does not have eight ranks.
    #[error("the board needs 8 ranks and has {0}")]
    RankCount(usize),
    /// A rank does not have eight squares.
    #[error("rank {0} needs 8 squares and has {1}")]
    RankLength(u8, usize),
    /// A letter names no piece.
    #[error("{1:?} on rank {0} is not a piece; use PNBRQK for White and pnbrqk for Black")]
    Piece(u8, char),
    /// A field after the board is malformed: its name, then its text.
    #[error("the {0} cannot be {1:?}")]
    Field(&'static str, String),
    /// The text is well formed, but the position is impossible.
    #[error(transparent)]
    Setup(#[from] SetupError),
}

type Board = [Option<Piece>; 64];

impl Position {
    /// Reads a FEN, or the position of an EPD line.
    ///
    /// Missing fields become `w - - 0 1`. Castling rights without their king or rook are dropped,
    /// and so is an en passant square with no legal capture. `KQkq` mean the corner rooks in
    /// [`Variant::Standard`], and the outermost rooks in [`Variant::Chess960`] or a starting array.
    pub fn from_fen(text: &str, variant: Variant) -> Result<Self, FenError> {
        let position = Self::from_composed_fen(text, variant)?;
        for color in Color::ALL {
            if let men @ 17.. = position.side(color).count() {
                return Err(SetupError::TooManyMen(color, men).into());
            }
        }
        Ok(position)
    }

    /// [`Position::from_fen`] for puzzles and records, where one side may have more than half of
    /// the 32 men.
    pub fn from_composed_fen(text: &str, variant: Variant) -> Result<Self, FenError> {
        let mut fields = fields(text);
        let board = read_board(fields.next().ok_or(FenError::Empty)?)?;
        let turn = match fields.next().unwrap_or("w") {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            other => return Err(bad_field("side to move", other)),
        };
        let castling_rooks = match fields.next().filter(|field| !is_dash(field)) {
            Some(field) => read_castling(field, &board, variant)?,
            None => Bitboard::EMPTY,
        };
        let en_passant = (fields.next().filter(|field| !is_dash(field)))
            .map(|field| Square::parse(field).ok_or_else(|| bad_field("en passant square", field)))
            .transpose()?;
        // An EPD line has operations here, each of which starts with a letter or a semicolon.
        let mut counters =
            fields.take_while(|field| !field.starts_with(|c: char| c.is_alphabetic() || c == ';'));
        let halfmove_clock = read_counter("halfmove clock", counters.next())?;
        let move_number = read_counter("move number", counters.next())?;
        Ok(Setup { board, turn, castling_rooks, en_passant, halfmove_clock, move_number }
            .validate()?)
    }

    /// Its FEN. Castling rights are `KQkq` where standard chess has them, else the rooks' files.
    pub fn fen(&self) -> String {
        let ranks: Vec<_> = (0..8).rev().map(|rank| self.rank_text(rank)).collect();
        format!(
            "{} {} {} {} {} {}",
            ranks.join("/"),
            ["w", "b"][self.turn.index()],
            self.castling_text(),
            self.en_passant.map_or("-".into(), |square| square.to_string()),
            self.halfmove_clock,
            self.move_number,
        )
    }

    /// Chess960 if a castling right could not exist in standard chess.
    pub fn variant(&self) -> Variant {
        let is_standard = |color| {
            let mut rooks = (self.castling_rooks & self.side(color)).into_iter();
            rooks.all(|rook| castling::is_standard(self.king(color), rook))
        };
        if Color::ALL.into_iter().all(is_standard) { Variant::Standard } else { Variant::Chess960 }
    }

    fn rank_text(&self, rank: u8) -> String {
        let squares = [0, 1, 2, 3, 4, 5, 6, 7].map(|file| self.piece_at(Square::new(file, rank)));
        let runs = squares.chunk_by(|one, next| one.is_none() && next.is_none());
        runs.map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter)).collect()
    }

    fn castling_text(&self) -> String {
        let mut text = String::new();
        for color in Color::ALL {
            let rooks = (0..8).rev().map(|file| Square::new(file, 0).relative_to(color));
            for rook in rooks.filter(|&rook| self.castling_rooks.contains(rook)) {
                let letter = match self.variant() {
                    Variant::Chess960 => rook.file_letter(),
                    Variant::Standard if rook.file() == 7 => 'k',
                    Variant::Standard => 'q',
                };
                text.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
        if text.is_empty() { "-".into() } else { text }
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Self::from_fen(text, Variant::Standard)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.fen())
    }
}

/// The fields, less the wrapping of a PGN tag, quotes, a UCI command or a web address.
fn fields(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || "_\"'“”‘’[]\u{feff}".contains(c);
    let is_label = |word: &&str| {
        ["position", "fen", "fen:"].iter().any(|label| word.eq_ignore_ascii_case(label))
    };
    text.split(is_separator).filter(|field| !field.is_empty()).skip_while(is_label)
}

fn is_dash(field: &str) -> bool {
    field.chars().all(|c| loose::is_dash(c) || c == ';')
}

fn bad_field(name: &'static str, text: &str) -> FenError {
    FenError::Field(name, text.chars().take(20).collect())
}

fn read_counter(name: &'static str, field: Option<&str>) -> Result<u16, FenError> {
    let Some(field) = field.filter(|field| !is_dash(field)) else { return Ok(0) };
    let digits = field.split(';').next().unwrap_or(field);
    digits.parse().map_err(|_| bad_field(name, field))
}

fn read_board(field: &str) -> Result<Board, FenError> {
    let ranks: Vec<_> = field.trim_end_matches('/').split('/').collect();
    if ranks.len() != 8 {
        return Err(FenError::RankCount(ranks.len()));
    }
    let mut board = [None; 64];
    for (rank, text) in (0..8).rev().zip(ranks) {
        let mut file = 0;
        for letter in text.chars() {
            if let Some(empty @ 1..) = letter.to_digit(10) {
                file += empty as usize;
                continue;
            }
            let piece = Piece::ALL.into_iter().find(|piece| piece.letter() == letter);
            board[Square::new(file as u8, rank).index()] =
                Some(piece.ok_or(FenError::Piece(rank + 1, letter))?);
            file += 1;
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1, file));
        }
    }
    Ok(board)
}

fn read_castling(field: &str, board: &Board, variant: Variant) -> Result<Bitboard, FenError> {
    let is_starting_array =
        board[16..48].iter().all(Option::is_none) && board.iter().flatten().count() == 32;
    let outermost = variant == Variant::Chess960 || is_starting_array;
    let mut rights = [[None; 2]; 2];
    for letter in field.chars().filter(|&letter| letter != '-') {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let at_home = |role| {
            let squares = Bitboard::rank(color, 0).into_iter();
            squares.filter(move |square| board[square.index()] == Some(Piece::new(color, role)))
        };
        let king = at_home(Role::King).next();
        let plausible = |rook: &Square| {
            outermost || king.is_some_and(|king| castling::is_standard(king, *rook))
        };
        let mut rooks = at_home(Role::Rook);
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.last().filter(|&rook| Some(rook) > king).filter(plausible),
            'q' => rooks.next().filter(|&rook| Some(rook) < king).filter(plausible),
            file @ 'a'..='h' => rooks.find(|rook| rook.file_letter() == file),
            _ => return Err(bad_field("castling rights", field)),
        };
        if let (Some(king), Some(rook)) = (king, rook) {
            rights[color.index()][usize::from(rook > king)] = Some(rook);
        }
    }
    Ok(rights.iter().flatten().flatten().fold(Bitboard::EMPTY, |rooks, rook| rooks | rook.bit()))
}
