//! The search with made-up tables, whose word it must take over its own judgement.

use std::sync::Arc;

use gerenuk_chess::{Color, Game, Position, Square};
use gerenuk_eval::{Model, Score};
use gerenuk_search::{Engine, Limits, Tablebases, Unattended};

/// Of three men, White wins exactly when its king is on the a-file, and sooner the higher up.
struct Whimsical {
    has_distances: bool,
}

impl Tablebases for Whimsical {
    fn max_men(&self) -> u32 {
        3
    }

    fn result(&self, position: &Position) -> Option<i32> {
        Some(2 * position.turn().sign() * i32::from(position.king(Color::White).file() == 0))
    }

    fn distance_to_zeroing(&self, position: &Position) -> Option<i32> {
        let plies = 70 - 10 * i32::from(position.king(Color::White).rank());
        self.result(position).filter(|_| self.has_distances).map(|result| result.signum() * plies)
    }
}

fn search(fen: &str, has_distances: bool) -> (Square, Score) {
    let mut engine = Engine::new(Model::nnue());
    engine.set_tablebases(Some(Arc::new(Whimsical { has_distances })));
    let choice =
        engine.search(&Game::new(fen.parse().unwrap()), &Limits::default().depth(4), &Unattended);
    (choice.best_move().unwrap().to(), choice.line.score)
}

fn square(name: &str) -> Square {
    Square::parse(name).unwrap()
}

#[test]
fn the_root_follows_distances_and_knows_when_fifty_moves_spoil_the_win() {
    assert_eq!(
        search("8/8/5k2/8/8/8/1K6/7R w - - 30 60", true),
        (square("a3"), Score::known_win_in(1))
    );
    assert_eq!(
        search("8/8/5k2/8/8/8/1K6/7R w - - 49 60", true),
        (square("a3"), Score::known_win_in(1))
    );
    assert_eq!(search("8/8/5k2/8/8/8/1K6/7R w - - 50 60", true), (square("a3"), Score::DRAW));
}

#[test]
fn without_distances_the_root_still_keeps_the_win() {
    assert_eq!(search("8/8/5k2/8/8/8/1K6/7R w", false).0.file(), 0);
}

#[test]
fn the_search_steers_into_a_known_win() {
    assert_eq!(search("8/8/5k2/8/8/p7/1K6/7R w", true), (square("a3"), Score::known_win_in(1)));
}
