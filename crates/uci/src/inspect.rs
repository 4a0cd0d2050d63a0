//! The commands that show a position to a person: `d`, `eval` and `go perft`.

use gerenuk_chess::{Piece, Position, Square, Variant};
use gerenuk_coach::Opening;
use gerenuk_eval::{Model, classical::Weights};

use crate::{Frontend, brain::Brain};

pub fn board(position: &Position, frontend: &dyn Frontend) {
    for rank in (0..8).rev() {
        let letter = |file| position.piece_at(Square::new(file, rank)).map_or('.', Piece::letter);
        let row: String = (0..8).flat_map(|file| [' ', letter(file)]).collect();
        frontend.send(&format!("{} {row}", rank + 1));
    }
    frontend.send("   a b c d e f g h");
    frontend.send(&format!("Fen: {}", position.fen()));
    if let Some(opening) = Opening::of(position) {
        frontend.send(&format!("Opening: {opening}"));
    }
}

/// The classical evaluation term by term, and then each evaluator's.
pub fn evaluation(position: &Position, brain: &Brain, frontend: &dyn Frontend) {
    let row = |name: &str, centipawns: i32| {
        frontend.send(&format!("{name:<20}{:>+7.2}", f64::from(centipawns) / 100.0));
    };
    frontend.send("In pawns, from White's side, with no search:");
    for (topic, lead) in Weights::built_in().explain(position) {
        row(&format!("  {topic}"), Model::classical().centipawns(lead));
    }
    for (name, centipawns) in brain.opinions(position) {
        row(name, position.turn().sign() * centipawns);
    }
}

/// The leaves under each move, and their sum.
pub fn perft(position: &Position, depth: u32, variant: Variant, frontend: &dyn Frontend) {
    let mut total = u64::from(depth == 0);
    for mv in position.legal_moves().into_iter().filter(|_| depth > 0) {
        let leaves = gerenuk_search::perft(&position.after(mv), depth - 1);
        frontend.send(&format!("{}: {leaves}", mv.uci(variant)));
        total += leaves;
    }
    frontend.send("");
    frontend.send(&format!("Nodes searched: {total}"));
}
