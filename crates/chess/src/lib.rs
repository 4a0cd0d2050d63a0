//! The rules and notation of chess and Chess960.
//!
//! A [`Position`] is validated once, when it is read, and every [`Move`] that it hands out is
//! legal. A [`Game`] adds the history that repetition needs.
//!
//! ```
//! use gerenuk_chess::{Ending, Game};
//!
//! let mut game = Game::default();
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     game.play(game.position().parse_san(text)?);
//! }
//! assert_eq!(game.ending(), Some(Ending::Checkmate));
//! # Ok::<(), gerenuk_chess::MoveError>(())
//! ```

pub mod attacks;
mod bitboard;
mod castling;
mod epd;
mod fen;
mod game;
mod legality;
mod loose;
mod movegen;
mod moves;
mod notation;
pub mod pgn;
mod piece;
mod play;
mod position;
mod setup;
mod sliders;
mod square;
mod zobrist;

pub use bitboard::Bitboard;
pub use epd::{Epd, EpdError};
pub use fen::FenError;
pub use game::{Ending, Game, Outcome};
pub use movegen::{MAX_MOVES, MoveList};
pub use moves::Move;
pub use notation::{MoveError, Variant};
pub use piece::{Color, Piece, Role};
pub use position::Position;
pub use setup::SetupError;
pub use square::Square;
