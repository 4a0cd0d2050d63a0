//! Portable Game Notation: read as people really save it, and written as the standard has it.
//!
//! ```
//! use gerenuk_chess::pgn::Reader;
//!
//! let text = "1.e4! {best by test} e7-e5 (1...c5) 2.♘f3 1-0";
//! let pgn = Reader::new(text.as_bytes()).next().expect("there is a game")?;
//! assert_eq!(pgn.to_string(), "1. e4 $1 {best by test} 1... e5 (1... c5) 2. Nf3 1-0\n");
//! # Ok::<(), gerenuk_chess::pgn::PgnError>(())
//! ```

mod builder;
mod glyphs;
mod lexer;
mod reader;
mod source;
mod writer;

use std::time::Duration;

pub use reader::Reader;

use crate::{Game, Move, Outcome, Position, Variant};

/// The most text in one game.
pub const MAX_GAME_BYTES: u64 = 8 << 20;
/// The most tags, moves, glyphs and comments in one game, variations included.
pub const MAX_GAME_ITEMS: usize = 200_000;
/// The longest word or tag.
pub const MAX_TOKEN_BYTES: usize = 16 << 10;
/// The most variations that may be open at once.
pub const MAX_VARIATION_DEPTH: usize = 256;

/// One game with all its annotations. It prints as PGN.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pgn {
    /// Names and values, in the order given.
    pub tags: Vec<(String, String)>,
    /// The position that the tags set up.
    pub start: Position,
    /// The moves that were played.
    pub main_line: Line,
    /// `None` if it is unfinished or unknown.
    pub outcome: Option<Outcome>,
}

/// A sequence of moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// What is said before the first move.
    pub comments: Vec<String>,
    /// Each is legal after those before it.
    pub plies: Vec<Ply>,
}

/// One side's move, and what is said about it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ply {
    /// `None` for a pass, with which annotators show a threat.
    pub mv: Option<Move>,
    /// Numeric annotation glyphs: 1 is `!`, 2 is `?`, and so on.
    pub nags: Vec<u8>,
    /// As written, with commands such as `[%clk 0:03:00]` left in.
    pub comments: Vec<String>,
    /// What could have been played in its place.
    pub variations: Vec<Line>,
}

/// Why a game cannot be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {game}, line {line}: {cause}")]
#[non_exhaustive]
pub struct PgnError {
    /// Its number in the file, from 1.
    pub game: u64,
    /// The line of the fault, from 1.
    pub line: u64,
    /// The fault, with its move if it has one.
    pub cause: String,
}

impl Pgn {
    /// A game with the seven standard tags, mostly unknown, and those that its start needs.
    pub fn new(game: &Game, outcome: Option<Outcome>) -> Self {
        let plies = game.moves().iter().map(|&mv| Ply { mv: Some(mv), ..Ply::default() }).collect();
        let main_line = Line { comments: Vec::new(), plies };
        let mut pgn = Self { tags: Vec::new(), start: game.start().clone(), main_line, outcome };
        for name in ROSTER {
            pgn.set_tag(name, "?");
        }
        pgn.set_tag("Date", "????.??.??");
        pgn.set_tag("Result", writer::result(outcome));
        if game.start().variant() == Variant::Chess960 {
            pgn.set_tag("Variant", "Chess960");
        }
        if *game.start() != Position::default() {
            pgn.set_tag("SetUp", "1");
            pgn.set_tag("FEN", game.start().fen());
        }
        pgn
    }

    /// The value of a tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name)).map(|tag| &*tag.1)
    }

    /// Changes a tag, or adds it at the end.
    pub fn set_tag(&mut self, name: &str, value: impl Into<String>) {
        match self.tags.iter_mut().find(|tag| tag.0.eq_ignore_ascii_case(name)) {
            Some(tag) => tag.1 = value.into(),
            None => self.tags.push((name.into(), value.into())),
        }
    }

    /// The game as it stands at the start, and then after each ply of the main line. A pass begins
    /// a new history, since nothing before it can repeat.
    pub fn replay(&self, mut visit: impl FnMut(&Game)) -> Game {
        let mut game = Game::new(self.start.clone());
        visit(&game);
        for ply in &self.main_line.plies {
            match ply.mv {
                Some(mv) => game.play(mv),
                None => game = Game::new(ply.after(game.position())),
            }
            visit(&game);
        }
        game
    }
}

/// The tags that the standard asks of every game.
const ROSTER: [&str; 7] = ["Event", "Site", "Date", "Round", "White", "Black", "Result"];

impl Ply {
    /// The position after it, given the one before.
    #[inline]
    pub fn after(&self, position: &Position) -> Position {
        match self.mv {
            Some(mv) => position.after(mv),
            None => position.after_pass(),
        }
    }

    /// The time left after it, from a `[%clk 1:02:03.4]` in its comments.
    pub fn clock(&self) -> Option<Duration> {
        let (_, rest) = self.comments.iter().find_map(|comment| comment.split_once("[%clk"))?;
        let mut fields =
            rest.split(']').next()?.split(':').map(|field| field.trim().parse::<f64>());
        let seconds = fields.try_fold(0.0, |sum, field| field.map(|field| 60.0 * sum + field));
        Duration::try_from_secs_f64(seconds.ok()?).ok()
    }
}
