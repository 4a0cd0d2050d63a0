//! What a board needs to know about a position.

use gerenuk_chess::{Color, Game, Move, Position, Variant};
use gerenuk_eval::{Model, classical::Weights};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::request::Answer;

/// How a pass is written among the moves.
pub const PASS: &str = "0000";

/// A FEN and the moves played from it.
#[derive(Deserialize)]
pub struct Moves {
    start: String,
    moves: Vec<String>,
}

impl Moves {
    pub fn replay(&self) -> Result<Game, String> {
        let mut game = Game::new(read_fen(&self.start)?);
        for text in &self.moves {
            match read_move(game.position(), text)? {
                Some(mv) => game.play(mv),
                None => game = Game::new(game.position().after_pass()),
            }
        }
        Ok(game)
    }
}

pub fn read_fen(fen: &str) -> Result<Position, String> {
    Position::from_fen(fen, Variant::Standard).map_err(|cause| format!("invalid FEN: {cause}"))
}

/// `None` for a pass.
pub fn read_move(position: &Position, text: &str) -> Result<Option<Move>, String> {
    if text == PASS && !position.in_check() {
        return Ok(None);
    }
    position.parse_uci(text).map(Some).map_err(|cause| cause.to_string())
}

pub fn side(color: Color) -> String {
    color.to_string().to_lowercase()
}

/// The king may be dropped on its rook to castle, or where it ends up if no plain step goes there.
pub fn describe_move(position: &Position, mv: Move) -> Value {
    let arrival =
        Some(mv.castled_squares().0).filter(|&to| mv.is_castling() && to.distance(mv.from()) > 1);
    json!({
        "uci": mv.uci(position.variant()),
        "san": position.san(mv),
        "from": mv.from().to_string(),
        "targets": arrival.into_iter().chain([mv.to()]).map(|to| to.to_string()).collect::<Vec<_>>(),
        "promotion": mv.promotion().map(|role| role.letter().to_ascii_lowercase()),
        "fen": position.after(mv).fen(),
    })
}

pub fn describe(game: &Game) -> Value {
    let position = game.position();
    json!({
        "fen": position.fen(),
        "turn": side(position.turn()),
        "inCheck": position.in_check(),
        "ending": game.ending().map(|ending| ending.to_string()),
        "result": game.outcome().map(|outcome| outcome.to_string()),
        "legal": position.legal_moves().iter().map(|&mv| describe_move(position, mv)).collect::<Vec<_>>(),
    })
}

pub fn parse_move(position: &Position, text: &str) -> Answer {
    position
        .parse_loose(text)
        .map(|mv| describe_move(position, mv))
        .map_err(|cause| cause.to_string())
}

/// White's lead under each topic of the classical evaluation.
pub fn terms(position: &Position) -> Value {
    let (model, topics) = (Model::classical(), Weights::built_in().explain(position));
    topics
        .into_iter()
        .map(|(topic, lead)| json!({ "topic": topic, "cp": model.centipawns(lead) }))
        .collect()
}
