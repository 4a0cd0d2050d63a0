//! The packed files and the readable builds, against Gerenuk's own rules.
#![cfg(target_os = "linux")]

use std::{
    io::{Read, Write},
    process::{Command, Stdio},
};

use fastrand::Rng;
use gerenuk_chess::{Game, Move, Position, Role, Variant};
use gerenuk_packer::Edition;

const READABLE: [&str; 3] = [
    env!("CARGO_BIN_EXE_readable-4k"),
    env!("CARGO_BIN_EXE_readable-2k"),
    env!("CARGO_BIN_EXE_readable-1k"),
];

fn answers(command: &mut Command, input: &str, prefix: &str) -> Vec<String> {
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdin, mut output) = (engine.stdin.take().unwrap(), String::new());
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input.as_bytes()).unwrap());
        engine.stdout.take().unwrap().read_to_string(&mut output).unwrap();
    });
    assert!(engine.wait().unwrap().success());
    output.lines().filter_map(|line| line.strip_prefix(prefix)).map(String::from).collect()
}

fn is_special(mv: &Move) -> bool {
    mv.is_castling() || mv.is_en_passant() || mv.promotion().is_some()
}

/// Random games that favour the rare rules, cut off at random.
fn random_games(count: usize) -> Vec<Game> {
    let (mut random, mut games, mut game) = (Rng::with_seed(1), Vec::new(), Game::default());
    while games.len() < count {
        let (position, moves) = (game.position(), game.position().legal_moves());
        if game.ending().is_some() || game.moves().len() > 160 {
            game = Game::default();
            continue;
        }
        let special: Vec<_> = moves.iter().copied().filter(is_special).collect();
        if random.u8(..20) < if special.is_empty() { 1 } else { 8 } {
            games.push(game.clone());
        }
        let keeps_rights =
            |mv: &Move| !matches!(position.mover(*mv).role(), Role::King | Role::Rook);
        let mut choices = vec![moves[random.usize(..moves.len())]];
        choices.extend(moves.iter().filter(|mv| keeps_rights(mv) && game.moves().len() < 40));
        let choices = if special.is_empty() || random.u8(..4) == 0 { choices } else { special };
        game.play(random.choice(choices).unwrap());
    }
    games
}

fn position_line(game: &Game) -> String {
    let moves: String =
        game.moves().iter().map(|mv| format!(" {}", mv.uci(Variant::Standard))).collect();
    format!("position startpos{}{moves}\n", if moves.is_empty() { "" } else { " moves" })
}

fn perft(position: &Position, depth: u32) -> u64 {
    let below = |&mv| perft(&position.after(mv), depth - 1);
    if depth == 0 { 1 } else { position.legal_moves().iter().map(below).sum() }
}

/// `GERENUK_TINY_POSITIONS` asks for more positions.
#[test]
fn each_packed_file_fits_plays_legal_moves_and_leaves_nothing() {
    let count = std::env::var("GERENUK_TINY_POSITIONS").map_or(400, |count| count.parse().unwrap());
    let games = random_games(count);
    let kinds: [fn(&Move) -> bool; 3] = [
        |mv| mv.is_castling(),
        |mv| mv.is_en_passant(),
        |mv| mv.promotion().is_some_and(|role| role != Role::Queen),
    ];
    let rich = kinds.map(|kind| games.iter().filter(|game| game.moves().iter().any(kind)).count());
    println!("of {count} games, {rich:?} have castling, en passant and underpromotion");
    assert!(rich.iter().all(|&games| games > count / 8));

    let ask = |clock: u32| -> String {
        let go = format!("go wtime {clock} btime {clock} winc 0 binc 0\n");
        let questions: String = games.iter().map(|game| position_line(game) + &go).collect();
        format!("uci\n\nsetoption name Hash value 1\nucinewgame\r\nisready\n{questions}quit\ngo\n")
    };
    let folder = tempfile::Builder::new().prefix("with space").tempdir().unwrap();
    let scratch = tempfile::tempdir().unwrap();
    for (edition, readable) in Edition::ALL.into_iter().zip(READABLE) {
        let path = folder.path().join(edition.name);
        assert!(edition.write(&[], &path).unwrap() <= edition.limit);
        let play = |clock| {
            answers(
                Command::new("sh").arg(&path).env("TMPDIR", scratch.path()),
                &ask(clock),
                "bestmove ",
            )
        };
        let [hurried, calm] = std::thread::scope(|scope| {
            [0, 40].map(|clock| scope.spawn(move || play(clock))).map(|copy| copy.join().unwrap())
        });
        for moves in [&hurried, &calm] {
            assert_eq!(moves.len(), games.len());
            for (game, mv) in games.iter().zip(moves) {
                let legal = game
                    .position()
                    .legal_moves()
                    .iter()
                    .any(|own| own.uci(Variant::Standard) == *mv);
                assert!(legal, "{} plays {mv} after {}", edition.name, position_line(game));
            }
        }
        // With no time, only 2K's depth still depends on the machine.
        if edition.name != "2k" {
            assert!(
                hurried == answers(&mut Command::new(readable), &ask(0), "bestmove "),
                "{}",
                edition.name
            );
        }
        assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_readable_builds_count_the_same_lines() {
    let games = random_games(200);
    let ask = |game: &Game| {
        format!(
            "{}go perft 2\nposition fen {}\ngo perft 3\n",
            position_line(game),
            game.position().fen()
        )
    };
    let counts =
        games.iter().flat_map(|game| [2, 3].map(|depth| perft(game.position(), depth).to_string()));
    let (input, expected): (String, Vec<_>) = (games.iter().map(ask).collect(), counts.collect());
    for readable in &READABLE[..2] {
        assert_eq!(answers(&mut Command::new(readable), &input, "Nodes searched: "), expected);
    }
}

#[test]
fn the_larger_editions_know_the_rare_rules() {
    for (position, is_right) in [
        // Only a knight mates.
        ("fen 6nb/5Ppk/6pp/8/8/8/8/K7 w - - 0 1", (|mv| mv == "f7f8n") as fn(&str) -> bool),
        // A queen would stalemate.
        ("fen 8/k1P5/8/K7/8/8/8/8 w - - 0 1", |mv| mv != "c7c8q"),
        // Only the pawn's move keeps the game alive.
        ("fen 4k3/8/8/8/8/8/P7/3QK3 w - - 99 90", |mv| mv.starts_with("a2")),
        // A queen down, it goes back to where it has been.
        ("fen 7k/8/8/q7/8/8/8/6NK w - - 0 1 moves g1h3 h8g8 h3g1 g8h8", |mv| mv == "g1h3"),
    ] {
        for readable in &READABLE[..2] {
            let input = format!("position {position}\ngo wtime 400 btime 400\n");
            let moves = answers(&mut Command::new(readable), &input, "bestmove ");
            assert!(is_right(&moves[0]), "{readable} plays {moves:?} in {position}");
        }
    }
}

#[test]
fn a_feature_that_is_switched_off_saves_bytes() {
    let edition = Edition::ALL[1];
    let length = |without: &[String]| edition.source(without).map(|source| source.len());
    assert!(length(&["CASTLING".into()]).unwrap() < length(&[]).unwrap() - 100);
    assert!(length(&["MATE".into()]).unwrap_err().to_string().contains("no feature named MATE"));
}
