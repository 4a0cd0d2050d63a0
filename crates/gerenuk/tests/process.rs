//! The program as an interface meets it. No test measures time: a fault shows as a wrong order.

use std::{
    io::{BufRead, BufReader, Lines, Write},
    ops::ControlFlow,
    process::{Child, ChildStdout, Command, Stdio},
};

use gerenuk_arena::{Contestant, Match, Termination, TimeControl};
use gerenuk_chess::{Game, Position};

const PROGRAM: &str = env!("CARGO_BIN_EXE_gerenuk");

struct Conversation {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Conversation {
    fn start() -> Self {
        let mut process =
            Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    fn send(&mut self, text: impl AsRef<[u8]>) {
        self.process.stdin.as_ref().unwrap().write_all(text.as_ref()).unwrap();
    }

    /// The first word of the next line that is not `info`.
    fn next_answer(&mut self) -> String {
        let line = self.output.by_ref().map(Result::unwrap).find(|line| !line.starts_with("info"));
        line.unwrap().split(' ').next().unwrap().into()
    }

    /// Closes the input, and returns the rest of the output.
    fn finish(mut self) -> String {
        drop(self.process.stdin.take());
        let rest: Vec<_> = self.output.map(Result::unwrap).collect();
        assert!(self.process.wait().unwrap().success());
        rest.join("\n")
    }
}

fn pipe(input: impl AsRef<[u8]>) -> String {
    let mut conversation = Conversation::start();
    conversation.send(input);
    conversation.finish()
}

#[test]
fn a_held_search_answers_isready_and_moves_only_when_released() {
    for (go, release) in [
        ("go infinite", "stop"),
        ("go ponder wtime 1 btime 1", "ponderhit"),
        ("go infinite depth 1", "stop"),
    ] {
        let mut engine = Conversation::start();
        engine.send(format!("stop\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w\n{go}\n"));
        for _ in 0..20 {
            engine.send("isready\n");
            assert_eq!(engine.next_answer(), "readyok");
        }
        engine.send(format!("{release}\n"));
        assert_eq!(engine.next_answer(), "bestmove");
        assert_eq!(engine.finish(), "");
    }
}

#[test]
fn at_the_end_of_input_a_limited_search_finishes_and_any_other_stops() {
    assert!(pipe("go depth 9").contains("info depth 9 "));
    for go in ["go", "go infinite", "go ponder wtime 900000 btime 900000"] {
        assert_eq!(pipe(go).matches("bestmove").count(), 1);
    }
}

#[test]
fn a_stop_reaches_no_later_search() {
    let output = pipe("go infinite\nstop\ngo infinite\ngo depth 9\n");
    assert_eq!(output.matches("bestmove").count(), 3);
    assert!(output.split("bestmove").nth(2).unwrap().contains("info depth 9 "));
}

#[test]
fn perft_finishes_before_the_next_command() {
    assert!(pipe("go perft 4\nisready\nquit\n").ends_with("Nodes searched: 197281\nreadyok"));
}

#[test]
fn stray_bytes_and_endless_lines_are_survived() {
    let output = pipe(
        [b"\xef\xbb\xbfisready\r\n\xff\xfe\0\n", &vec![b'x'; 3 << 20][..], b"\nisready\n"].concat(),
    );
    assert_eq!(output.matches("readyok").count(), 2);
    assert!(output.contains("a line of over 1048576 bytes"));
    assert!(
        pipe("setoption name EvalFile value -\nisready\n")
            .ends_with("the old network is kept\nreadyok")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_hash_table_larger_than_the_machine_is_refused() {
    let output = pipe("setoption name Hash value 1048576\ngo depth 2\n");
    assert!(output.contains("not enough memory") && output.contains("bestmove"), "{output}");
}

#[test]
fn bench_ends_with_its_signature_and_wrong_usage_exits_with_2() {
    let output =
        String::from_utf8(Command::new(PROGRAM).args(["bench", "3"]).output().unwrap().stdout)
            .unwrap();
    let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
    assert!(
        matches!(words[..], [nodes, "nodes", _, "nps"] if nodes.parse::<u64>().unwrap() > 1000)
    );
    assert_eq!(Command::new(PROGRAM).arg("benhc").output().unwrap().status.code(), Some(2));
}

#[test]
fn it_plays_whole_games_of_chess_and_chess960() {
    let contestant = |name: &str, value: &str| Contestant {
        name: value.into(),
        command: vec![PROGRAM.into()],
        options: vec![(name.into(), value.into())],
    };
    for start in [Position::default(), Position::chess960(3)] {
        let contestants = [contestant("Threads", "2"), contestant("Evaluator", "classical")];
        let mut games = Vec::new();
        let plan = Match::new(contestants, TimeControl::Nodes(2000), vec![Game::new(start)]);
        plan.run(&mut |pair| {
            games.extend(pair);
            ControlFlow::Continue(())
        })
        .unwrap();
        assert_eq!(games.len(), 2);
        assert!(games.iter().all(|game| matches!(game.termination, Termination::Rule(_))));
    }
}
