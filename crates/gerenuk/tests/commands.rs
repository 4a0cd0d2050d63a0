//! The commands, and the files that the engine opens, as a user meets them.

use std::{
    fs,
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
};

use serde_json::{Value, json};

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

struct Ran {
    status: i32,
    output: String,
    errors: String,
}

fn program(folder: &Path, arguments: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gerenuk"));
    command.current_dir(folder).args(arguments).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(folder: &Path, arguments: &[&str], input: &str) -> Ran {
    let mut process = program(folder, arguments);
    // A command that refuses its arguments may be gone before it is fed.
    let _ = process.stdin.take().unwrap().write_all(input.as_bytes());
    let ended = process.wait_with_output().unwrap();
    let [output, errors] =
        [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!output.contains('\x1b') && !errors.contains('\x1b'));
    Ran { status: ended.status.code().unwrap(), output, errors }
}

fn here(arguments: &[&str], input: &str) -> Ran {
    run(tempfile::tempdir().unwrap().path(), arguments, input)
}

fn objects(ran: &Ran) -> Vec<Value> {
    ran.output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn fen_and_perft_take_a_position_quoted_or_not() {
    let words: Vec<_> = MATE_IN_ONE.split(' ').collect();
    for arguments in [&[MATE_IN_ONE][..], &words, &["-"]] {
        assert_eq!(here(&[&["fen"], arguments].concat(), MATE_IN_ONE).output.trim(), MATE_IN_ONE);
        assert!(
            here(&[&["perft", "1"], arguments].concat(), MATE_IN_ONE)
                .output
                .ends_with("searched: 15\n")
        );
    }
    let refused = here(&["fen", "8/8"], "");
    assert_eq!(
        (refused.status, &*refused.errors),
        (1, "error: invalid FEN: the board needs 8 ranks and has 2\n")
    );
}

#[test]
fn pgn_reports_a_broken_game_and_keeps_the_rest() {
    let games = "[White \"A \\\"B\\\"\"]\n1. e4 *\n1. e5 *\n1. d2d4 *";
    let ran = here(&["pgn", "-", "--json"], games);
    let fen = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let error = "game 2, line 3: illegal move e5 at move 1 for White";
    assert_eq!(
        objects(&ran)[..2],
        [json!({"tags": {"White": "A \"B\""}, "plies": 1, "fen": fen}), json!({"error": error})]
    );
    assert_eq!((ran.status, objects(&ran).len()), (1, 3));
    assert_eq!(ran.errors, format!("error: standard input: {error}\n"));

    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("in.pgn"), games).unwrap();
    run(folder.path(), &["pgn", "in.pgn", "--out", "out.pgn"], "");
    assert!(
        fs::read_to_string(folder.path().join("out.pgn"))
            .unwrap()
            .ends_with("1. e4 *\n\n1. d4 *\n\n")
    );
    assert!(
        run(folder.path(), &["pgn", "in.pgn", "--out", "./in.pgn"], "")
            .errors
            .contains("left as it was")
    );
    assert_eq!(fs::read_to_string(folder.path().join("in.pgn")).unwrap(), games);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("many.pgn"), "1. e4 e5 *\n".repeat(50_000)).unwrap();
    for arguments in [&["pgn", "many.pgn"][..], &["analyse", "many.pgn", "--depth", "1"]] {
        let mut process = program(folder.path(), arguments);
        process.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let ended = process.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty());
    }
}

#[test]
fn analyse_takes_a_fen_a_game_or_a_list() {
    assert!(here(&["analyse", MATE_IN_ONE, "--depth", "3"], "").output.contains("#1  1. Ra8#"));
    let game = objects(&here(
        &["analyse", "-", "--depth", "3", "--json", "--lines", "2"],
        "1. f3 e5 2. g4 Qh4#",
    ));
    assert_eq!(
        Vec::from_iter(game.iter().map(|position| position["lines"].as_array().unwrap().len())),
        [2, 2, 2, 2, 0]
    );
    assert_eq!(game[1]["opening"], json!({"eco": "A00", "name": "Barnes Opening"}));
    assert_eq!(
        game[3]["lines"][0],
        json!({"score": {"mate": -1}, "depth": 3, "san": ["Qh4#"], "uci": ["d8h4"]})
    );
    let list = objects(&here(
        &["analyse", "-", "--nodes", "500", "--json"],
        &format!("{MATE_IN_ONE} id \"x\";"),
    ));
    assert_eq!(list[0]["operations"]["id"], json!(["x"]));
    assert!(here(&["analyse", "games/lost.pgn"], "").errors.starts_with("error: games/lost.pgn: "));
}

#[test]
fn play_takes_moves_back_and_adds_each_game_to_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let play = |arguments: &[&str], input| {
        run(folder.path(), &[&["play", "--depth", "2"], arguments].concat(), input).output
    };
    let first = play(&["--fen", MATE_IN_ONE], "undo\nRa9\ne1e2\nundo\nhint\nra8\n");
    for line in [
        "no move to take back",
        "invalid move \"Ra9\"",
        "Gerenuk plays 1... ",
        "would play Ra8#",
        "1-0: you win by checkmate.",
    ] {
        assert!(first.contains(line), "{line}: {first}");
    }
    assert!(play(&["--colour", "black"], "resign\n").contains("1-0: Gerenuk wins by resignation."));
    play(&[], "e4\n");
    let saved = objects(&run(folder.path(), &["pgn", "gerenuk-games.pgn", "--json"], ""));
    let summary = |game: &Value| {
        format!(
            "{} {} {}",
            game["plies"],
            game["tags"]["Result"],
            game["tags"]["White"] == "Player"
        )
    };
    assert_eq!(
        Vec::from_iter(saved.iter().map(summary)),
        ["1 \"1-0\" true", "1 \"1-0\" false", "2 \"*\" true"]
    );
}

#[test]
fn a_polyglot_book_is_played_by_weight_and_only_when_switched_on() {
    let folder = tempfile::tempdir().unwrap();
    // The key of the starting position, from the format's description; then a2a3, h2h3 and a2a5.
    let entry = |mv: u128, weight: u128| {
        (0x463b_9618_1691_fc9c_u128 << 64 | mv << 48 | weight << 32).to_be_bytes()
    };
    fs::write(
        folder.path().join("book"),
        [entry(0o1020, 1), entry(0o1727, 0), entry(0o1040, 900)].concat(),
    )
    .unwrap();
    fs::write(folder.path().join("cut"), &entry(0, 0)[1..]).unwrap();
    let talk = |commands: &str| {
        run(folder.path(), &[], &format!("setoption name BookFile value book\n{commands}")).output
    };
    assert!(!talk("go depth 2").contains("book move"));
    let played = talk(&format!(
        "setoption name OwnBook value true\nsetoption name BookFile value cut\n{}",
        "go depth 2\n".repeat(20)
    ));
    assert!(
        played.contains("cut: not a Polyglot book")
            && played.matches("bestmove a2a3").count() == 20,
        "{played}"
    );
}

#[test]
fn missing_and_damaged_tables_are_named_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("KQvK.rtbw"), [7; 80]).unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), [7; 81]).unwrap();
    let folders = std::env::join_paths([".", "lost"]).unwrap().into_string().unwrap();
    let commands = format!(
        "setoption name SyzygyPath value {folders}\nposition fen 7k/8/6K1/8/8/8/8/1Q6 w\ngo depth 3"
    );
    let output = run(folder.path(), &[], &commands).output;
    for line in [
        "found 1 WDL and 0 DTZ",
        "KRvK.rtbw is damaged",
        "error: lost: ",
        "failed to probe wdl table KQvK",
        "bestmove b1b8",
    ] {
        assert!(output.contains(line), "{line}: {output}");
    }
}

#[test]
fn completions_name_the_commands() {
    assert!(here(&["completions", "bash"], "").output.contains("analyse"));
}

const SCHOLARS: &str = "[White \"Ada\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qe2 {oh} *\n\n";

#[test]
fn explain_answers_each_line_and_goes_on_after_a_bad_one() {
    let fork = "r3k3/8/8/3N4/8/8/7P/4K3 w";
    let input = format!(
        "{fork}\r\n\n{fork} moves e1e8\n{fork} moves d5c7 e8d7 c7a8\n{MATE_IN_ONE} moves a1a8\nk7/8/1Q6/8/8/8/8/K7 b"
    );
    let ran = here(&["explain", "--json"], &input);
    let [searched, broken, given, mate, over] = &objects(&ran)[..] else {
        panic!("{}", ran.output)
    };
    assert_eq!(
        (ran.status, &searched["move"], &given["motifs"]),
        (1, &json!("d5c7"), &json!(["fork"]))
    );
    assert!(broken["error"].as_str().unwrap().starts_with("line 3: ply 1: illegal"), "{broken}");
    assert_eq!(
        given["marks"],
        json!([{ "motif": "fork", "ply": 0, "squares": ["c7", "e8", "a8"] }])
    );
    assert_eq!(mate["motifs"], json!(["mate", "backRankMate"]));
    assert_eq!(over["caption"], "The game is over by stalemate.");
    let why = here(&["explain", "startpos", "moves", "f3", "e5", "--why-not", "g4"], "").output;
    assert!(why.contains("Allows Qh4#") && why.contains("Line: 2. g4 Qh4#"), "{why}");
}

#[test]
fn review_reports_annotates_and_makes_exercises_to_practise() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str], input: &str| run(folder.path(), arguments, input);
    let report = run(
        &["review", "-", "--player", "ada", "--exercises", "x.epd", "--pgn", "x.pgn"],
        SCHOLARS,
    );
    for part in ["Accuracy", "4. Qe2?? (blunder", "Ada: 1 game", "Mate"] {
        assert!(report.output.contains(part), "{part} in {}", report.output);
    }
    assert!(fs::read_to_string(folder.path().join("x.pgn")).unwrap().contains("{oh}"));
    let drill = run(&["practise", "x.epd"], "Qxe5+\nzz\nqf7\n").output;
    for part in ["Allows Nxe5", "Try again", "Right. Gives checkmate.", "solved 0 of 1"] {
        assert!(drill.contains(part), "{part} in {drill}");
    }
    let stranger = run(&["review", "-", "--player", "Bo"], SCHOLARS);
    assert_eq!(
        (stranger.status, &*stranger.errors),
        (1, "error: no game has a player named \"Bo\"\n")
    );
}

#[test]
fn review_gives_the_same_json_on_any_threads_and_never_drops_a_broken_game_from_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("{SCHOLARS}1. e4 e4 *\n\n{SCHOLARS}");
    fs::write(folder.path().join("g.pgn"), &text).unwrap();
    let [one, two] = ["1", "2"].map(|threads| {
        run(
            folder.path(),
            &["review", "g.pgn", "--json", "--threads", threads, "--pgn", "g.pgn"],
            "",
        )
    });
    assert_eq!((one.status, &one.output), (1, &two.output));
    let [first, broken, last] = &objects(&one)[..] else { panic!("{}", one.output) };
    assert!(first == last && broken["error"].is_string() && first["accuracy"]["white"].is_number());
    assert_eq!(
        (&first["moves"][6]["best"], &first["moves"][6]["label"]),
        (&json!("h5f7"), &json!("blunder"))
    );
    assert_eq!(fs::read_to_string(folder.path().join("g.pgn")).unwrap(), text);
}

#[test]
fn uci_commands_may_be_arguments_as_openbench_gives_them() {
    assert!(here(&["go infinite", "quit"], "").output.contains("bestmove"));
    assert_eq!(
        here(&["genfens 3 seed 1 book None", "quit"], "")
            .output
            .matches("info string genfens ")
            .count(),
        3
    );
    let bench = |arguments: &[&str]| {
        here(arguments, "").output.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    };
    assert_eq!(bench(&["bench 2", "quit"]), bench(&["bench", "2"]));
    // Shallower trees are so alike that their counts can agree by chance.
    assert_ne!(
        bench(&["setoption name Evaluator value classical", "bench 4", "quit"]),
        bench(&["bench", "4"])
    );
}

#[test]
fn play_takes_another_engine() {
    let folder = tempfile::tempdir().unwrap();
    let play = |engine| {
        run(
            folder.path(),
            &[
                "play",
                "--engine",
                engine,
                "--colour",
                "black",
                "--time",
                "0.1",
                "--fen",
                MATE_IN_ONE,
            ],
            "",
        )
    };
    let ran = play(env!("CARGO_BIN_EXE_gerenuk"));
    assert!(
        ran.output.contains("gerenuk plays 1. Ra8#") && ran.output.contains("gerenuk wins"),
        "{}",
        ran.output
    );
    assert!(
        fs::read_to_string(folder.path().join("gerenuk-games.pgn"))
            .unwrap()
            .contains("[White \"gerenuk\"]")
    );
    let ran = play("./missing");
    assert!(ran.status == 1 && ran.errors.contains("cannot start ./missing"), "{}", ran.errors);
}
