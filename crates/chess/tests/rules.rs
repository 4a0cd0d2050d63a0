//! The ends of games, and text that is loose or wrong.

use std::collections::HashSet;

use gerenuk_chess::{Ending, Game, MoveError, Position, Variant};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

fn ending(fen: &str, moves: &str) -> Option<Ending> {
    let mut game = Game::new(fen.parse().unwrap());
    for san in moves.split_whitespace() {
        assert_eq!(game.ending(), None, "before {san}");
        game.play(game.position().parse_san(san).unwrap());
    }
    game.ending()
}

#[test]
fn each_rule_ends_a_game() {
    assert_eq!(ending("7k/8/6K1/8/8/8/8/5Q2 w", "Qf7"), Some(Ending::Stalemate));
    assert_eq!(ending("7k/8/8/8/8/8/1r6/KB6 w", "Kxb2"), Some(Ending::InsufficientMaterial));
    assert_eq!(ending("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra7"), Some(Ending::FiftyMoves));
    assert_eq!(ending("7k/8/6K1/8/8/8/8/R7 w - - 99 80", "Ra8"), Some(Ending::Checkmate));
    assert_eq!(ending(START, &"Nc3 Nc6 Nb1 Nb8 ".repeat(2)), Some(Ending::Repetition));
}

#[test]
fn only_rights_that_can_be_used_make_a_position_different() {
    let shuffle = "Kd8 Kd1 Ke8 Ke1 ".repeat(2);
    assert_eq!(ending("4k3/8/8/8/8/8/8/4K2R b K", &shuffle), None);
    assert_eq!(ending("4k3/8/8/8/1p6/8/P7/4K3 w", &format!("a4 {shuffle}")), None);
    assert_eq!(
        ending("4k3/8/8/8/2p5/8/P7/4K3 w", &format!("a4 {shuffle}")),
        Some(Ending::Repetition)
    );
}

#[test]
fn there_are_960_starts_and_one_is_the_standard() {
    assert_eq!((0..960).map(|n| Position::chess960(n).key()).collect::<HashSet<_>>().len(), 960);
    assert_eq!(Position::default().fen(), START);
    assert!(Position::chess960(0).fen().ends_with("BBQNNRKR w HFhf - 0 1"));
}

#[test]
fn a_loose_fen_is_normalised() {
    for (loose, normal) in [
        ("4k3/8/8/8/8/8/8/R3K3", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"),
        (" 4k3/8/8/8/8/8/8/R3K3\tb  KQkq e3 7 0\r\n", "4k3/8/8/8/8/8/8/R3K3 b Q - 7 1"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+; id \"x\";", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"),
    ] {
        assert_eq!(loose.parse::<Position>().unwrap().fen(), normal);
    }
}

#[test]
fn a_bad_fen_names_its_fault() {
    for (fen, fault) in [
        (" ", "empty"),
        ("4k3/8/8/4K3 w", "8 ranks and has 4"),
        ("4k3/8/8/8/8/8/8/4K4 w", "rank 1 needs 8 squares and has 9"),
        ("4k3/8/8/8/8/8/3T4/4K3 w", "'T' on rank 2"),
        ("4k3/8/8/8/8/8/8/4K3 white", "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("8/8/8/8/8/8/8/4K3 w", "0 kings"),
        ("4k3/8/8/8/8/8/8/p3K3 w", "a1"),
        ("4k3/8/8/8/8/8/4R3/4K3 w", "in check"),
        ("4k3/8/8/8/8/N7/NNNNNNNN/NNNNKNNN w", "too many men: 17"),
    ] {
        let message = fen.parse::<Position>().unwrap_err().to_string();
        assert!(message.contains(fault), "{fen}: {message}");
    }
}

#[test]
fn a_composed_position_may_be_uneven_but_not_crowded() {
    assert!(
        Position::from_composed_fen("4k3/8/8/8/8/N7/NNNNNNNN/NNNNKNNN w", Variant::Standard)
            .is_ok()
    );
    let crowded = START.replace("/8/P", "/N7/P");
    let message = Position::from_composed_fen(&crowded, Variant::Standard).unwrap_err().to_string();
    assert!(message.contains("too many men: 33"), "{message}");
}

#[test]
fn a_move_is_never_guessed() {
    let position: Position = "4k3/P7/8/8/8/8/8/1N2KN2 w".parse().unwrap();
    assert_eq!(position.parse_san("Nd2"), Err(MoveError::Ambiguous("Nd2".into())));
    assert_eq!(position.parse_san("Nd4"), Err(MoveError::Illegal("Nd4".into())));
    assert_eq!(position.parse_uci("a7a8"), Err(MoveError::Illegal("a7a8".into())));
    assert_eq!(position.parse_uci("é7é8"), Err(MoveError::Malformed("é7é8".into())));
}
