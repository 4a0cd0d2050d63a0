//! The search from the outside.

use std::{
    collections::HashSet,
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use gerenuk_chess::{Color, Game, Outcome, Position};
use gerenuk_eval::{Model, Score, simd::Simd};
use gerenuk_search::{Choice, Clock, Engine, Host, Limits, Progress, Unattended, perft};

const MIDDLEGAME: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq";
const LONG_MATE: &str = "8/1N6/8/3p4/2k2p1B/7N/2K2P1P/5R2 w";

fn game(fen: &str, moves: &str) -> Game {
    let mut game = Game::new(fen.parse().unwrap());
    moves.split_whitespace().for_each(|san| game.play(game.position().parse_san(san).unwrap()));
    game
}

fn search(game: &Game, limits: Limits) -> (String, Choice) {
    let choice = Engine::new(Model::nnue()).search(game, &limits, &Unattended);
    (game.position().san(choice.best_move().unwrap()), choice)
}

/// A host whose clock gains a millisecond each time that it is read.
#[derive(Default)]
struct Ticking {
    milliseconds: AtomicU64,
    reports: Mutex<Vec<Progress>>,
}

impl Host for Ticking {
    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.milliseconds.fetch_add(1, Relaxed))
    }

    fn report(&self, progress: &dyn Fn() -> Progress) {
        self.reports.lock().unwrap().push(progress());
    }
}

#[test]
fn perft_gives_the_known_counts() {
    let counts = [0, 1, 2, 5].map(|depth| perft(&Position::default(), depth));
    assert_eq!(counts, [1, 20, 400, 4_865_609]);
    assert_eq!(perft(&MIDDLEGAME.parse().unwrap(), 4), 4_085_603);
}

#[test]
fn the_shortest_mate_is_found() {
    for (fen, moves) in [
        ("7k/8/8/8/8/8/R7/1R2K3 w", 2),
        ("3k4/8/8/8/8/8/7R/4K1R1 w", 2),
        ("r6k/6pp/8/6N1/8/1Q6/8/7K w", 4),
    ] {
        let (_, choice) = search(&game(fen, ""), Limits::default().mate(moves as u32));
        assert_eq!(choice.line.score.moves_to_mate(), Some(moves), "{fen}");
    }
}

#[test]
fn a_mate_by_sacrifice_and_zugzwang_is_found_early() {
    let (san, choice) =
        search(&game("kbK5/pp6/1P6/8/8/8/8/R7 w", ""), Limits::default().nodes(30_000));
    assert_eq!((&*san, choice.line.score.moves_to_mate()), ("Ra6", Some(2)));
}

#[test]
fn a_mate_beyond_the_depth_is_proven_and_then_delivered_in_time() {
    let (mut engine, mut game) = (Engine::new(Model::nnue()), game(LONG_MATE, ""));
    let proof = engine.search(&game, &Limits::default().nodes(60_000), &Unattended).line;
    let promised = proof.score.moves_to_mate().unwrap() as usize;
    assert!(proof.moves.len() > proof.depth as usize);

    // From here on the attacker has too few nodes to find a mate afresh.
    let mut defender = Engine::new(Model::nnue());
    for (ply, nodes) in [2_000, 30_000].into_iter().cycle().enumerate().take(2 * promised - 1) {
        let player = if ply % 2 == 0 { &mut engine } else { &mut defender };
        let choice = player.search(&game, &Limits::default().nodes(nodes), &Unattended);
        choice.best_move().into_iter().for_each(|mv| game.play(mv));
    }
    assert_eq!(game.outcome(), Some(Outcome::Win(Color::White)));
}

#[test]
fn a_proof_longer_than_the_fifty_move_rule_allows_is_not_announced() {
    let late = game(&format!("{LONG_MATE} - - 96 90"), "");
    let (_, choice) = search(&late, Limits::default().nodes(60_000));
    assert_eq!(choice.line.score.moves_to_mate(), None);
}

#[test]
fn an_unfinished_pass_announces_no_quicker_defeat_than_is_true() {
    for (fen, moves_left) in [
        ("3r2R1/1n6/1p1p1p2/1K1BkN2/1N3pP1/p4p2/8/r1b1B3 b", 5),
        ("1N3N2/3p4/2pPpP1B/2P1N3/1P1kPK2/r7/1P3P2/8 b", 6),
        ("8/5p2/2N1k2R/1K6/4N1P1/8/8/8 b", 4),
    ] {
        for nodes in [100, 300, 1_000, 3_000, 30_000] {
            let (_, choice) = search(&game(fen, ""), Limits::default().nodes(nodes));
            let announced = choice.line.score.moves_to_mate();
            assert!(announced.is_none_or(|moves| moves <= -moves_left), "{fen} at {nodes} nodes");
        }
    }
}

#[test]
fn a_finished_game_has_no_move() {
    for (fen, score) in
        [("6rk/5Npp/8/8/8/8/8/7K b", Score::mated_in(0)), ("7k/5Q2/8/8/8/8/8/7K b", Score::DRAW)]
    {
        let choice =
            Engine::new(Model::nnue()).search(&game(fen, ""), &Limits::default(), &Unattended);
        assert_eq!((choice.best_move(), choice.line.score), (None, score));
    }
}

#[test]
fn draws_by_rule_are_taken_and_avoided() {
    let (san, choice) = search(
        &game("4k1n1/8/8/8/8/8/8/3QK1N1 w", "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1"),
        Limits::default().depth(6),
    );
    assert_eq!((&*san, choice.line.score), ("Ng8", Score::DRAW));
    assert_eq!(
        search(&game("4k3/8/8/8/8/8/8/3QK3 w - - 99 90", ""), Limits::default().depth(6))
            .1
            .line
            .score,
        Score::DRAW
    );
    assert!(
        search(&game("4k3/8/8/8/8/8/P7/3QK3 w - - 99 90", ""), Limits::default().depth(6))
            .0
            .starts_with('a')
    );
    assert_eq!(search(&game("8/k1P5/2K5/8/8/8/8/8 w", ""), Limits::default().depth(8)).0, "c8=R");
}

fn outcome_of_self_play(fen: &str, model: Model) -> Option<Outcome> {
    let (mut engine, mut game) = (Engine::new(model), game(fen, ""));
    while game.ending().is_none() {
        let choice = engine.search(&game, &Limits::default().nodes(30_000), &Unattended);
        game.play(choice.best_move().unwrap());
    }
    game.outcome()
}

#[test]
fn the_basic_mates_are_won() {
    for fen in ["8/8/8/3k4/8/8/8/R3K3 w", "8/8/8/3k4/8/8/8/2B1KB2 w", "8/8/4k3/8/4K3/8/4P3/8 w"] {
        for model in [Model::nnue(), Model::classical()] {
            assert_eq!(outcome_of_self_play(fen, model), Some(Outcome::Win(Color::White)), "{fen}");
        }
    }
}

#[test]
fn bishop_and_knight_drive_the_king_out_of_the_wrong_corner() {
    for back_rank in ["1NB1K3", "2B1K1N1", "N1B1K3", "2B1K2N", "B3K1N1", "BN2K3", "2BNK3", "2B1KN2"]
    {
        let fen = format!("k7/8/8/8/8/8/8/{back_rank} w");
        let outcome = outcome_of_self_play(&fen, Model::nnue());
        assert_eq!(outcome, Some(Outcome::Win(Color::White)), "{fen}");
    }
}

#[test]
fn one_thread_gives_the_same_answer_on_every_instruction_set_and_after_clearing() {
    let (game, limits) = (game(MIDDLEGAME, ""), Limits::default().nodes(30_000));
    for model in [Model::nnue(), Model::classical()] {
        let mut engine = Engine::new(model);
        let first = engine.search(&game, &limits, &Unattended);
        assert_eq!(first.nodes, 30_000);
        for simd in Simd::available() {
            engine.clear();
            engine.set_simd(simd);
            assert_eq!(engine.search(&game, &limits, &Unattended), first, "{}", simd.name());
        }
    }
}

#[test]
fn lines_are_legal_distinct_and_ranked_with_many_threads_on_a_tiny_table() {
    let mut engine = Engine::new(Model::nnue());
    engine.set_hash_size(0).unwrap();
    engine.set_threads(4);
    let (game, host) = (game(MIDDLEGAME, ""), Ticking::default());
    let choice = engine.search(&game, &Limits::default().depth(7).lines(5), &host);
    let reports = host.reports.into_inner().unwrap();
    for Progress { lines, .. } in &reports {
        assert_eq!(lines.iter().map(|line| line.moves[0]).collect::<HashSet<_>>().len(), 5);
        assert!(lines.is_sorted_by_key(|line| -line.score));
        for line in lines {
            let mut replay = game.clone();
            line.moves.iter().for_each(|&mv| replay.play(mv));
        }
    }
    assert_eq!(reports[reports.len() - 1].lines[0], choice.line);
}

#[test]
fn only_the_moves_asked_for_are_searched() {
    let game = game("6k1/5ppp/8/8/8/8/8/R3K3 w", "");
    let only = vec![game.position().parse_san("Ra2").unwrap()];
    assert_eq!(search(&game, Limits::default().depth(5).root_moves(only)).0, "Ra2");
}

#[test]
fn the_clock_is_kept_and_an_empty_one_still_gives_a_sound_move() {
    let game = game("4k3/8/8/3q4/4P3/8/8/4K3 w", "");
    for milliseconds in [0, 40, 400] {
        let clock = Clock { remaining: Duration::from_millis(milliseconds), ..Clock::default() };
        let host = Ticking::default();
        let choice =
            Engine::new(Model::nnue()).search(&game, &Limits::default().clock(clock), &host);
        assert_eq!(game.position().san(choice.best_move().unwrap()), "exd5");
        assert!(host.milliseconds.into_inner() <= 3 + milliseconds / 2);
    }
}

#[test]
fn a_table_that_cannot_be_had_leaves_the_old_one() {
    let (game, limits) = (game(MIDDLEGAME, ""), Limits::default().depth(8));
    let second_search = |asks_too_much: bool| {
        let mut engine = Engine::new(Model::nnue());
        engine.search(&game, &limits, &Unattended);
        assert!(!asks_too_much || engine.set_hash_size(usize::MAX >> 22).is_err());
        engine.search(&game, &limits, &Unattended)
    };
    assert_eq!(second_search(true), second_search(false));
}
