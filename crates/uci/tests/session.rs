//! Commands and their answers, with no process and no clock.

use std::{
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use gerenuk_eval::nnue::{Parameters, Shape};
use gerenuk_uci::{Frontend, Session, Signals};

/// An interface that never waits: it says `stop` once the engine has looked up often enough.
#[derive(Default)]
struct Script {
    lines: Mutex<Vec<String>>,
    ticks: AtomicU64,
    patience: u64,
}

impl Frontend for Script {
    fn send(&self, line: &str) {
        self.lines.lock().unwrap().push(line.into());
    }

    fn read_file(&self, path: &str, _: u64) -> Result<Vec<u8>, String> {
        let constant = Parameters {
            shape: Shape::plain(1),
            output_scale: 1,
            pawn_value: 100,
            input_weights: vec![0; 768],
            input_biases: vec![0],
            output_weights: vec![0; 2],
            output_biases: vec![255],
        };
        match path {
            "my  nets/a value b.nnue" => Ok(constant.to_bytes()),
            "my book.epd" => Ok("\u{feff}\r4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\r\n\r\n".into()),
            "cut.nnue" => Ok(constant.to_bytes()[..200].into()),
            _ => Err(format!("{path}: no such file")),
        }
    }

    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.ticks.load(Relaxed))
    }

    fn begin_search(&self) {}

    fn signals(&self) -> Signals {
        let mut signals = Signals::default();
        signals.stop = self.ticks.fetch_add(1, Relaxed) >= self.patience;
        signals
    }

    fn wait_until(&self, _: &dyn Fn(Signals) -> bool) {}
}

fn talk(commands: &str) -> String {
    let (mut session, script) =
        (Session::default(), Script { patience: 10_000, ..Script::default() });
    commands.lines().for_each(|line| assert!(session.execute(line, &script).is_continue()));
    script.lines.into_inner().unwrap().join("\n")
}

#[test]
fn every_announced_default_is_accepted() {
    let announcement = talk("uci");
    let options: Vec<_> =
        announcement.lines().filter_map(|line| line.strip_prefix("option name ")).collect();
    assert!(options.len() >= 10 && announcement.ends_with("uciok"));
    for option in options {
        let (name, kind) = option.split_once(" type ").unwrap();
        let value = kind.split(' ').nth(2).unwrap_or("");
        assert_eq!(talk(&format!("setoption name {} value {value}", name.to_uppercase())), "");
    }
}

#[test]
fn a_refused_command_names_its_cause_and_changes_nothing() {
    let state = |command: &str| talk(&format!("position startpos moves d2d4\n{command}\nd\neval"));
    for (command, cause) in [
        ("position startpos moves e2e4 e7e5 e4e5", "illegal move e4e5 at ply 3"),
        ("position fen 8/8/8/8/8/8/8/K7 w", "invalid FEN: Black has 0 kings"),
        ("position startpos e2e4", "invalid position"),
        (
            "setoption name Hash value 0",
            "invalid value \"0\" for Hash: expected a whole number from 1",
        ),
        ("setoption name Evaluator value oracle", "expected nnue or classical"),
        ("setoption name Contempt value 1", "no option named \"Contempt\""),
        ("setoption name EvalFile value cut.nnue", "cut.nnue: the network has 200 bytes"),
        ("setoption name EvalFile value lost.nnue", "lost.nnue: no such file"),
        ("go perft 1000000", "invalid perft depth"),
        ("protover 2", "unknown command"),
    ] {
        let answer = state(command);
        let (error, rest) = answer.split_once('\n').unwrap();
        assert!(error.starts_with("info string error: ") && error.contains(cause), "{error}");
        assert_eq!(rest, state(""));
    }
}

#[test]
fn a_network_loads_from_a_path_with_spaces_and_can_be_put_away() {
    let load = "setoption name EvalFile value \"my  nets/a value b.nnue\"\n";
    assert!(talk(&format!("{load}eval")).ends_with("+4.00"));
    assert_eq!(
        talk(&format!("{load}setoption name EvalFile value <empty>\ngo depth 3")),
        talk("go depth 3")
    );
}

#[test]
fn castling_is_written_as_the_variant_has_it() {
    let castle = "position fen 4k3/8/8/8/8/8/8/4K2R w K\ngo depth 1 searchmoves e1h1";
    assert!(talk(castle).contains("bestmove e1g1"));
    assert!(
        talk(&format!("setoption name UCI_Chess960 value true\n{castle}"))
            .contains("bestmove e1h1")
    );
}

#[test]
fn chances_add_up_and_favour_the_stronger_side() {
    let answer = talk(
        "setoption name UCI_ShowWDL value true\nposition fen 3qk3/pp6/8/8/8/8/PP6/4K3 w\ngo depth 1",
    );
    let chances = answer.split(' ').skip_while(|&word| word != "wdl").skip(1).take(3);
    let chances: Vec<u32> = chances.map(|word| word.parse().unwrap()).collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[2] > 900, "{answer}");
}

#[test]
fn perft_and_finished_games_have_their_answers() {
    assert!(talk("go perft 3").ends_with("\nNodes searched: 8902"));
    assert!(talk("go perft 0").ends_with("\nNodes searched: 1"));
    let mated = talk("position startpos moves f2f3 e7e6 g2g4 d8h4\ngo depth 3");
    assert!(mated.contains("score mate 0") && mated.ends_with("bestmove 0000"), "{mated}");
}

#[test]
fn any_jumble_of_words_after_go_gets_one_move() {
    let words = "wtime btime winc binc movestogo depth nodes mate movetime infinite ponder searchmoves \
                 e2e4 e2e5 0 1 -7 2.5 4294967296 18446744073709551615 1e400 NaN é";
    let (words, mut random): (Vec<_>, _) =
        (words.split(' ').collect(), fastrand::Rng::with_seed(1));
    let mut session = Session::default();
    for _ in 0..400 {
        let jumble: Vec<_> =
            (0..random.usize(..8)).map(|_| words[random.usize(..words.len())]).collect();
        let script = Script { patience: 3, ..Script::default() };
        let _ = session.execute(&format!("go {}", jumble.join(" ")), &script);
        let lines = script.lines.into_inner().unwrap();
        assert_eq!(
            lines
                .iter()
                .filter(|line| line.starts_with("bestmove") && !line.contains("0000"))
                .count(),
            1
        );
    }
}

#[test]
#[cfg(feature = "giraffe")]
fn each_evaluator_and_search_is_its_own_and_a_wrong_network_is_refused() {
    let mut answers = std::collections::BTreeSet::new();
    for evaluator in ["nnue", "classical", "Giraffe"] {
        for (search, guidance) in [
            ("depth", "large"),
            ("naive", "large"),
            ("probability", "large"),
            ("probability", "always"),
            ("probability", "never"),
        ] {
            let answer = talk(&format!(
                "setoption name Evaluator value {evaluator}\nsetoption name Search value {search}\n\
                 setoption name MoveNetwork value {guidance}\ngo nodes 3000"
            ));
            assert!(answer.contains("bestmove") && !answer.contains("error"), "{answer}");
            assert!(answers.insert(answer), "{evaluator}, {search}, {guidance}");
        }
    }
    assert!(
        talk("setoption name GiraffeFile value cut.nnue").contains("not a Giraffe value network")
    );
    assert!(talk("setoption name Search value best").ends_with("depth or probability or naive"));
}

#[test]
fn genfens_gives_so_many_openings_by_their_seed() {
    let fens = |arguments: &str| -> Vec<gerenuk_chess::Position> {
        let answer = talk(&format!("genfens {arguments}"));
        answer
            .lines()
            .map(|line| line.strip_prefix("info string genfens ").unwrap().parse().unwrap())
            .collect()
    };
    let first = fens("5 seed 18446744073709551615 book None");
    assert_eq!(
        (first.len(), &first),
        (5, &fens("5 seed 18446744073709551615 book None extra words"))
    );
    assert_ne!(first, fens("5 seed 2 book None"));
    assert!(
        fens("3 seed 1 book my book.epd extra")
            .iter()
            .all(|position| position.occupied().count() <= 10)
    );
    assert!(talk("genfens many").contains("error: invalid genfens"));
    assert!(talk("genfens 1 seed 1 book cut.nnue").contains("error: cut.nnue: line 1"));
}
