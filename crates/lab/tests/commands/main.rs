//! The lab's commands, run as a user runs them.

mod data;
mod games;
mod lookout;

use std::{fs, path::Path, process::Command};

/// The exit status, and all that was printed.
fn lab(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gerenuk-lab"));
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn succeed(folder: &Path, arguments: &str) -> String {
    let (status, output) = lab(folder, arguments);
    assert_eq!(status, 0, "{output}");
    output
}

#[test]
fn shards_do_not_depend_on_threads_and_what_is_learned_from_them_plays() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for threads in [1, 3] {
        succeed(
            folder,
            &format!(
                "selfplay --seed 7 --shards 3 --games 4 --nodes 30 --out {threads} --threads {threads}"
            ),
        );
    }
    for name in ["7-00000.shard", "7-00001.shard", "7-00002.shard"] {
        assert!(
            fs::read(folder.join("1").join(name)).unwrap()
                == fs::read(folder.join("3").join(name)).unwrap()
        );
    }
    assert!(
        succeed(folder, "train 1 --width 64 --epochs 2 --out a.nnue")
            .contains("epoch 2: training loss")
    );
    assert!(succeed(folder, "tune 1 --epochs 2 --out a.txt").contains("validation loss"));
    succeed(folder, "tune 1 --tiny 2k --epochs 2 --out weights.rs");
    assert!(fs::read_to_string(folder.join("weights.rs")).unwrap().contains("COUNT: usize = 48;"));
    for evaluator in ["a.nnue", "a.txt"] {
        succeed(
            folder,
            &format!(
                "selfplay --shards 1 --games 1 --nodes 9 --evaluator {evaluator} --out by-{evaluator}"
            ),
        );
    }
}

#[test]
fn a_wrong_checkpoint_is_refused_and_kept_with_a_tutor_or_without() {
    let folder = tempfile::tempdir().unwrap();
    let checkpoint = folder.path().join("a.nnue.checkpoint");
    succeed(folder.path(), "selfplay --shards 1 --games 3 --nodes 9 --out games");
    fs::write(&checkpoint, "notes").unwrap();
    for tutor in ["", "--tutor-epochs 1"] {
        let arguments = format!("train games --from nnue --width 64 {tutor} --out a.nnue");
        let (status, output) = lab(folder.path(), &arguments);
        let refusal = "a.nnue.checkpoint: not a Gerenuk checkpoint; delete it to start afresh";
        assert!(status == 1 && output.contains(refusal), "{output}");
        assert_eq!(fs::read_to_string(&checkpoint).unwrap(), "notes");
    }
}

#[test]
fn evolve_in_two_runs_equals_evolve_in_one() {
    let folder = tempfile::tempdir().unwrap();
    let small = "--games 6 --nodes 20 --width 64 --epochs 1 --test-pairs 2 --test-nodes 20";
    let evolve = |generations: u32, out: &str| {
        succeed(folder.path(), &format!("evolve --generations {generations} {small} --out {out}"))
    };
    evolve(2, "whole");
    evolve(1, "parts");
    let resumed = evolve(2, "parts");
    assert!(
        resumed.contains("generation 2: Elo") && !resumed.contains("generation 1: Elo"),
        "{resumed}"
    );
    for name in ["journal.json", "generation-002/candidate.nnue"] {
        let [whole, parts] =
            ["whole", "parts"].map(|run| fs::read(folder.path().join(run).join(name)).unwrap());
        assert!(whole == parts, "{name}");
    }
    succeed(folder.path(), &format!("evolve --generations 1 {small} --lambda 0.3 --out nearer"));
    let [usual, nearer] = ["whole", "nearer"].map(|run| {
        fs::read(folder.path().join(run).join("generation-001/candidate.nnue")).unwrap()
    });
    assert!(usual != nearer);
    succeed(
        folder.path(),
        &format!("evolve --generations 2 {small} --tutor-epochs 1 --out taught"),
    );
    // The first begins from random weights, so it has no tutor.
    let are_alike = [1, 2].map(|number| {
        let name = format!("generation-00{number}/candidate.nnue");
        let read = |run| fs::read(folder.path().join(run).join(&name)).unwrap();
        read("whole") == read("taught")
    });
    assert_eq!(are_alike, [true, false]);
    succeed(folder.path(), "report parts --out report.html");
    let page = fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(
        ["Core-hours", "Validation", "generation 2: 6 games"]
            .iter()
            .all(|text| page.contains(text))
    );
}

#[test]
fn the_processor_and_a_device_use_each_others_games_and_networks() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| succeed(folder.path(), arguments);
    run("selfplay --device emulated --shards 1 --games 3 --nodes 1 --out games");
    assert!(
        run("train games --from nnue --width 192 --king-buckets 2 --tutor-epochs 1 --epochs 1 --out a.nnue")
            .contains("warning: only 2 of the network's")
    );
    let (status, output) = lab(folder.path(), "train games --from a.nnue --width 64 --out b.nnue");
    assert!(status == 1 && output.contains("cannot become narrower"), "{output}");
    assert!(
        run("train games --device emulated --from a.nnue --epochs 1 --out b.nnue")
            .contains("epoch 1")
    );
    assert!(run("duel b.nnue material --device emulated --pairs 1 --nodes 1").contains("2 games"));
    assert!(run("duel b.nnue material --pairs 10 --nodes 50").contains("Elo +"));
    let (status, output) =
        lab(folder.path(), "selfplay --shards 1 --games 3 --nodes 1 --out games");
    assert!(status == 1 && output.contains("or device"), "{output}");
}

#[test]
fn without_a_gpu_cuda_says_what_to_do() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gerenuk-lab"));
    command.args(["duel", "nnue", "nnue", "--device", "cuda"]).env("CUDA_VISIBLE_DEVICES", "-1");
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && message.contains("NVIDIA driver"), "{message}");
}

#[test]
fn bad_input_exits_with_1_and_wrong_usage_with_2() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "1. e4 e4").unwrap();
    for (arguments, status, cause) in [
        ("train . --out a", 1, ".: holds no .shard files"),
        ("train notes --out a", 1, "notes: not a Gerenuk shard"),
        ("selfplay --evaluator notes --out a", 1, "notes: not a Gerenuk network"),
        ("match a b --openings notes", 1, "notes: game 1, line 1: illegal move e4"),
        ("match ./a ./b", 1, "cannot start ./a"),
        ("match a b --tc fast", 2, "such as 10+0.1"),
        ("match a b --nodes 1 --depth 1", 2, "cannot be used with"),
        ("match a b --journal notes", 1, "notes: not a journal"),
        ("tournament a b --name 3:c", 1, "there is no engine 3"),
        ("tournament a b --anchor c=1", 1, "the anchor \"c\" is none of"),
        ("ratings notes", 1, "no finished game"),
        ("suite a notes", 1, "illegal move e4"),
        ("report . --out a", 1, "holds no finished generation"),
        ("data inspect notes", 1, "notes: not a Gerenuk shard"),
        ("match a b --sprt 5,0", 2, "ELO0 < ELO1"),
        ("train . --from nnue --king-buckets 0 --out a", 1, "gain or lose its mirroring"),
        ("selfplay --device emulated --evaluator classical --out a", 1, "a GPU cannot use"),
        ("selfplay --assaults --device emulated --out a", 2, "cannot be used with"),
        ("lookout . --from notes --out a", 1, "notes: not a Gerenuk network"),
        ("evolve --minutes 1 --out a", 1, "--minutes goes with --device cuda"),
        ("evolve --device cuda --minutes 1 --window 2 --out a", 2, "cannot be used with"),
        ("evolve --keep-positions --out a", 2, "--minutes"),
        ("evolve --device cuda --out a", 2, "--minutes"),
        ("evolve --device cuda --minutes 0 --out a", 2, "more than 0"),
        ("train . --king-buckets 3 --out a", 2, "expected 0, 1, 2, 4, 8 or 16"),
        ("train . --lambda 1.5 --out a", 2, "expected 0 to 1"),
        ("train . --lambda NaN --out a", 2, "expected 0 to 1"),
        ("train . --tutor-epochs 1 --out a", 2, "--from"),
        ("train . --width 100 --out a", 2, "a multiple of 64"),
    ] {
        let (found, output) = lab(folder.path(), arguments);
        assert!(found == status && output.contains(cause), "{arguments}: {found}, {output}");
    }
}

#[test]
fn a_policy_improves_as_it_learns_and_does_not_depend_on_threads() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "selfplay --shards 2 --games 40 --nodes 30 --out games");
    let [one, three] = [1, 3].map(|threads| {
        let output =
            succeed(folder, &format!("policy games --epochs 3 --threads {threads} --out a.policy"));
        let losses: Vec<f64> = (output.lines())
            .map(|line| line.split([' ', ',']).nth(3).unwrap().parse().unwrap())
            .collect();
        assert!(losses.len() == 3 && losses[2] < losses[0], "{output}");
        fs::read(folder.join("a.policy")).unwrap()
    });
    assert!(one == three && gerenuk_eval::policy::Policy::from_bytes(&one).is_ok());

    succeed(folder, "selfplay --shards 1 --games 1 --nodes 9 --out few");
    let (status, output) = lab(folder, "policy few --out a.policy");
    assert!(status == 1 && output.contains("too few games"), "{output}");
    assert!(fs::read(folder.join("a.policy")).unwrap() == one);
}
