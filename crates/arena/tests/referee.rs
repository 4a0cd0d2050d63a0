//! Matches between shell scripts that misbehave in known ways.
#![cfg(unix)]

use std::{ops::ControlFlow, time::Duration};

use gerenuk_arena::{
    Contestant, Match, PlayedGame, Problem, Suite, Termination, TimeControl, read_openings,
};
use gerenuk_chess::{Color, Ending, Game, Outcome};

/// It runs `on_go` for each move, with the last word of the position in `$last`.
fn script(on_go: &str) -> Contestant {
    let text = format!(
        "while read -r line; do case $line in uci) echo uciok;; isready) echo readyok;; \
         position*) last=${{line##* }};; go*) {on_go};; quit) exit;; esac; done"
    );
    Contestant {
        name: "script".into(),
        command: vec!["sh".into(), "-c".into(), text],
        options: vec![],
    }
}

fn fools_mate() -> Contestant {
    script(
        "echo info depth 3 score cp -25; case $last in f2f3) echo bestmove e7e5;; \
         e7e5) echo bestmove g2g4;; g2g4) echo bestmove d8h4;; *) echo bestmove f2f3;; esac",
    )
}

fn play(first: Contestant, time_control: &str) -> Vec<PlayedGame> {
    let mut games = Vec::new();
    let plan =
        Match::new([first, fools_mate()], time_control.parse().unwrap(), vec![Game::default()]);
    plan.run(&mut |pair| {
        games.extend(pair);
        ControlFlow::Continue(())
    })
    .unwrap();
    games
}

#[test]
fn each_kind_of_forfeit_loses_with_either_colour() {
    let illegal = |side| Termination::IllegalMove(side, "e2e5".into());
    let cases: [(_, _, &dyn Fn(Color) -> Termination); 5] = [
        ("echo bestmove e2e5", "60", &illegal),
        ("exit", "60", &Termination::Failure),
        (":", "1", &Termination::Time),
        ("yes info depth 1 score cp 0", "60", &Termination::Flood),
        ("yes x", "60", &Termination::Flood),
    ];
    for (on_go, time_control, termination) in cases {
        let ends: Vec<_> = play(script(on_go), time_control)
            .into_iter()
            .map(|game| (game.outcome, game.termination))
            .collect();
        assert_eq!(ends, Color::ALL.map(|side| (Outcome::Win(!side), termination(side))));
    }
}

#[test]
fn an_engine_that_cannot_start_again_loses_and_leaves_no_process() {
    let folder = tempfile::tempdir().unwrap();
    let note = folder.path().join("child").display().to_string();
    let mut once = script(&format!("sleep 600 >/dev/null & echo $! >{note}; exit"));
    once.command[2].insert_str(0, &format!("[ -e {note} ] && exit; "));
    let terminations: Vec<_> = play(once, "60").into_iter().map(|game| game.termination).collect();
    assert_eq!(terminations, Color::ALL.map(Termination::Failure));

    let child = std::fs::read_to_string(note).unwrap();
    let is_alive = || {
        let state = std::fs::read_to_string(format!("/proc/{}/stat", child.trim()));
        std::thread::sleep(Duration::from_millis(20));
        state.is_ok_and(|state| !state.contains(") Z"))
    };
    assert!((0..500).any(|_| !is_alive()));
}

#[test]
fn a_suite_gives_points_by_move_and_a_fault_has_its_position() {
    let read = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text.replace("START", &Game::default().position().fen())).unwrap();
        Suite::read(file.path())
    };
    let suite = read(
        "START bm e4; id \"Centre.001\"; c0 \"e4=10, f3=3\";\nSTART bm f3 g3; c0 \"a remark\";\n\
         START am f3;\nSTART bm e4; c8 \"10 7\"; c9 \"e2e4 f2f3\";",
    );
    let (suite, mut scores) = (suite.unwrap(), Vec::new());
    let mut note = |problem: &Problem, mv: Result<_, _>| {
        scores.push((problem.points(mv.unwrap()), problem.most_points()));
    };
    suite.run(&fools_mate(), TimeControl::Depth(1), 2, &mut note).unwrap();
    assert_eq!(scores, [(3, 10), (1, 1), (0, 1), (7, 10)]);
    assert_eq!(suite.problems()[0].theme(), "Centre");
    for (text, fault) in [("START bm e4;\nSTART bm e5;", "position 2: illegal"), ("START", "no bm")]
    {
        assert!(read(text).unwrap_err().to_string().contains(fault), "{text}");
    }
}

#[test]
fn a_margin_forgives_a_clock_that_is_overstepped() {
    let no_time = TimeControl::Clock { base: Duration::from_nanos(1), increment: Duration::ZERO };
    for (seconds, expected) in
        [(0, Termination::Time(Color::White)), (60, Termination::Rule(Ending::Checkmate))]
    {
        let mut plan = Match::new([fools_mate(), fools_mate()], no_time, vec![Game::default()]);
        plan.time_margin = Duration::from_secs(seconds);
        let mut terminations = Vec::new();
        let mut note = |pair: [PlayedGame; 2]| {
            terminations.extend(pair.map(|game| game.termination));
            ControlFlow::Continue(())
        };
        plan.run(&mut note).unwrap();
        assert_eq!(terminations, [expected.clone(), expected]);
    }
}

#[test]
fn a_game_is_written_as_pgn_that_reads_back() {
    let game = play(fools_mate(), "60+1").remove(0);
    assert_eq!(game.termination, Termination::Rule(Ending::Checkmate));
    let pgn = game.to_pgn(["a \"b\"", "c"], 1, TimeControl::Nodes(1)).to_string();
    assert!(pgn.contains("[White \"a \\\"b\\\"\"]") && pgn.contains("\n1. f3 {-0.25/3 "), "{pgn}");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, pgn.repeat(2)).unwrap();
    assert_eq!(read_openings(file.path()).unwrap(), [game.game.clone(), game.game]);
}

#[test]
fn an_engine_that_cannot_take_part_is_named() {
    let missing = Contestant { command: vec!["./no such engine".into()], ..fools_mate() };
    let unknown_option = Contestant { options: vec![("Hash".into(), "1".into())], ..fools_mate() };
    for (first, cause) in [
        (missing, "script: cannot start"),
        (unknown_option, "script: has no option named \"Hash\""),
    ] {
        let plan = Match::new([first, fools_mate()], TimeControl::Nodes(1), vec![Game::default()]);
        let message = plan.run(&mut |_| ControlFlow::Continue(())).unwrap_err().to_string();
        assert!(message.starts_with(cause), "{message}");
    }
}

#[test]
fn a_book_is_read_by_its_contents_and_a_fault_has_its_line() {
    let read = |text: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        let plies =
            |games: Vec<Game>| games.iter().map(|game| game.moves().len()).collect::<Vec<_>>();
        read_openings(file.path()).map(plies).map_err(|error| error.to_string())
    };
    assert_eq!(
        read("1.e4 {a (\nb} e5 (1...c5 (1...e6)) $1 2.Nf3 *\r\n[Event \"\"]\r\n1. d4"),
        Ok(vec![3, 1])
    );
    assert_eq!(
        read("\u{feff}4k3/8/8/8/8/8/8/R3K3 w Q -\n\n4k3/8/8/8/8/8/8/R3K3 b - - id \"x\";"),
        Ok(vec![0, 0])
    );
    assert!(
        read("1. e4\ne4").unwrap_err().ends_with("line 2: illegal move e4 at move 1 for Black")
    );
    assert!(read("\n").unwrap_err().ends_with("holds no games or positions"));
}
