//! `gerenuk-lab lookout`, and the games of attack and the glimpses that it learns from.

use std::{fs, path::Path};

use gerenuk_eval::{internals::NetworkFile, nnue::Parameters};

use super::{lab, succeed};

fn has_lookout(path: &Path) -> bool {
    NetworkFile::from_bytes(&fs::read(path).unwrap()).unwrap().lookout.is_some()
}

#[test]
fn a_lookout_learns_alike_on_any_threads_and_leaves_its_network_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "selfplay --shards 2 --games 20 --nodes 20 --out games");
    let [one, three] = [1, 3].map(|threads| {
        let output = succeed(folder, &format!("lookout games --threads {threads} --out a.nnue"));
        let losses: Vec<f64> = (output.lines().filter(|line| line.starts_with("epoch")))
            .map(|line| line.split([' ', ',']).nth(4).unwrap().parse().unwrap())
            .collect();
        assert!(losses.len() == 6 && losses[5] < losses[0], "{output}");
        fs::read(folder.join("a.nnue")).unwrap()
    });
    assert!(one == three && has_lookout(&folder.join("a.nnue")));
    let (kept, built_in) = (Parameters::from_bytes(&one).unwrap(), Parameters::built_in());
    assert!(Parameters { pawn_value: built_in.pawn_value, ..kept } == built_in);

    succeed(folder, "lookout games --inheritance 0 --out c.nnue");
    assert!(fs::read(folder.join("c.nnue")).unwrap() != one);

    let trains = |from| format!("train games --from {from} --epochs 1 --out b.nnue");
    assert!(
        succeed(folder, &trains("a.nnue")).contains("warning: a.nnue: its lookout is left out")
    );
    assert!(!has_lookout(&folder.join("b.nnue")));
    assert!(!succeed(folder, &trains("b.nnue")).contains("lookout"));
}

#[test]
fn a_network_learns_from_games_and_glimpses_beside_the_lookout_that_it_keeps() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "selfplay --shards 1 --games 8 --nodes 20 --out games");
    succeed(folder, "data glimpse games --nodes 20 --out seen");
    let train = |more: &str| format!("train games --epochs 2 --rate 0.1 {more} --out a.nnue");
    let [without, with] = ["", "--glimpses seen"].map(|more| {
        let output = succeed(folder, &train(&format!("--from nnue --keep-lookout {more}")));
        assert!(!output.contains("warning"), "{output}");
        NetworkFile::from_bytes(&fs::read(folder.join("a.nnue")).unwrap()).unwrap()
    });
    let built_in = NetworkFile::built_in();
    assert!(without.lookout == built_in.lookout && with.lookout == built_in.lookout);
    assert!(without.parameters.input_weights != with.parameters.input_weights);

    fs::write(folder.join("plain.nnue"), built_in.parameters.to_bytes()).unwrap();
    for (flags, cause) in [
        ("--from plain.nnue --keep-lookout", "plain.nnue: has no lookout to keep"),
        ("--from nnue --keep-lookout --width 64", "cannot become narrower"),
        ("--from nnue --glimpses seen", "--keep-lookout"),
    ] {
        let (status, output) = lab(folder, &train(flags));
        assert!(status != 0 && output.contains(cause), "{output}");
    }
}

#[test]
fn evolve_gives_its_candidates_a_lookout_only_if_their_teacher_has_one() {
    let folder = tempfile::tempdir().unwrap();
    let small =
        "--generations 1 --games 6 --nodes 9 --width 64 --epochs 1 --test-pairs 1 --test-nodes 9";
    for (teacher, expected) in [("nnue", true), ("classical", false)] {
        succeed(folder.path(), &format!("evolve --from {teacher} {small} --out {teacher}-run"));
        let candidate = format!("{teacher}-run/generation-001/candidate.nnue");
        assert_eq!(has_lookout(&folder.path().join(&candidate)), expected);
        assert!(folder.path().join(candidate + ".losses").exists());
    }
}

#[test]
fn assaults_carry_on_to_the_same_bytes_and_are_not_taken_for_other_games() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, batch) = (folder.path(), "selfplay --shards 1 --games 3 --nodes 20 --out games");
    succeed(folder, &format!("{batch} --assaults"));
    let path = folder.join("games/1-00000.shard");
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 3]).unwrap();
    succeed(folder, &format!("{batch} --assaults"));
    assert!(fs::read(&path).unwrap() == whole);
    let (status, output) = lab(folder, batch);
    assert!(status == 1 && output.contains("other games, nodes, starts"), "{output}");
}

#[test]
fn glimpses_are_alike_on_any_threads_and_teach_a_lookout_unless_they_are_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    succeed(folder, "selfplay --shards 1 --games 8 --nodes 20 --out games");
    let [(path, one), (_, three)] = [1, 3].map(|threads| {
        let out = format!("seen-{threads}");
        succeed(folder, &format!("data glimpse games --nodes 20 --threads {threads} --out {out}"));
        let path = folder.join(out).read_dir().unwrap().next().unwrap().unwrap().path();
        (path.clone(), fs::read(path).unwrap())
    });
    assert!(one == three && one.len() > 1000);

    let teach = |more: &str| format!("lookout games {more} --out a.nnue");
    let [without, with] = ["", "--glimpses seen-1"].map(|more| {
        succeed(folder, &teach(more));
        fs::read(folder.join("a.nnue")).unwrap()
    });
    assert!(without != with);

    fs::write(&path, &one[..one.len() - 1]).unwrap();
    for (glimpses, cause) in
        [("seen-1", ".glimpses: is damaged or cut short"), ("games", "holds no .glimpses files")]
    {
        let (status, output) = lab(folder, &teach(&format!("--glimpses {glimpses}")));
        assert!(status == 1 && output.contains(cause), "{output}");
    }
}
