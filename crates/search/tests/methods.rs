//! The naive and the probability-limited search.
#![cfg(feature = "giraffe")]

use std::{sync::Mutex, time::Duration};

use gerenuk_chess::{Game, Position};
use gerenuk_eval::{
    Model,
    giraffe::{MoveNetwork, ValueNetwork},
};
use gerenuk_search::{Engine, Host, Limits, Method, Unattended};

fn guided(is_sparing: bool) -> Method {
    Method::Guided { network: MoveNetwork::built_in(), is_sparing }
}

fn engine(method: Method) -> Engine {
    let mut engine = Engine::new(Model::nnue());
    engine.set_method(method);
    engine
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap())
}

#[derive(Default)]
struct Expansions(Mutex<Vec<Position>>);

impl Host for Expansions {
    fn elapsed(&self) -> Duration {
        Duration::ZERO
    }

    fn expand(&self, position: &Position) {
        self.0.lock().unwrap().push(position.clone());
    }
}

#[test]
fn every_method_finds_a_quiet_mate_with_every_evaluator() {
    let game = game("kbK5/pp6/1P6/8/8/8/8/R7 w");
    for method in [Method::Naive, Method::Probability, guided(true), guided(false)] {
        let mut engines = [(); 3].map(|()| engine(method.clone()));
        engines[1].set_model(Model::classical());
        engines[2].set_giraffe(ValueNetwork::built_in());
        for mut engine in engines {
            let limits = Limits::default().mate(2).nodes(2_000_000).lines(2);
            let line = engine.search(&game, &limits, &Unattended).line;
            assert_eq!(game.position().san_line(&line.moves[..1]), "1. Ra6");
            assert_eq!((line.score.moves_to_mate(), line.moves.len()), (Some(2), 3));
        }
    }
}

#[test]
fn the_naive_search_goes_to_one_depth_and_the_other_further_where_moves_are_few() {
    let moves_ahead = |method, fen| {
        let expansions = Expansions::default();
        engine(method).search(&game(fen), &Limits::default().depth(3), &expansions);
        let plies =
            |position: &Position| 2 * (position.move_number() - 1) + position.turn().index() as u16;
        expansions.0.into_inner().unwrap().iter().map(plies).max().unwrap()
    };
    let (open, cramped) =
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w", "k7/p7/8/8/8/8/7P/7K w");
    assert_eq!([moves_ahead(Method::Naive, open), moves_ahead(Method::Naive, cramped)], [2, 2]);
    assert!(moves_ahead(Method::Probability, cramped) >= 5);
    // Three passes with the network go about as far as one without, but a likely line goes further.
    assert!(moves_ahead(guided(false), open) >= 2);
}

#[test]
fn limits_hold_and_a_search_without_any_comes_to_an_end() {
    for method in [Method::Naive, Method::Probability, guided(true)] {
        let mut engine = engine(method);
        assert_eq!(
            engine.search(&Game::default(), &Limits::default().nodes(5000), &Unattended).nodes,
            5000
        );
        let dead_draw =
            engine.search(&game("k7/8/8/8/8/8/8/KN6 w"), &Limits::default(), &Unattended);
        assert_eq!(dead_draw.line.score.value(), 0);
    }
}
