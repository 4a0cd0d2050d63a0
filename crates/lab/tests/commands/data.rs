//! `gerenuk-lab data`, and Giraffe's training on the same games.

use std::{fs, path::Path};

use gerenuk_eval::{
    Model,
    nnue::{Network, Parameters},
};
use gerenuk_learn::Shard;

use super::{lab, succeed};

fn games() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    succeed(folder.path(), "selfplay --shards 2 --games 3 --nodes 10 --out games");
    folder
}

fn records(path: &Path) -> Vec<gerenuk_learn::Record> {
    let shard = Shard::read(path).unwrap();
    assert!(shard.damage.is_none());
    shard.records
}

#[test]
fn damage_is_reported_and_whole_games_are_kept() {
    let games = games();
    let (folder, first) = (games.path(), games.path().join("games/1-00000.shard"));
    let (bytes, whole) = (fs::read(&first).unwrap(), records(&first));
    assert!(succeed(folder, "data check games").contains("2 shards, 0 damaged\n6 games"));
    let first_game_ends = 58 + u32::from_le_bytes(bytes[50..54].try_into().unwrap()) as usize;
    for (length, kept, fault) in
        [(bytes.len() - 3, 2, "game 3, at byte"), (first_game_ends, 1, "after 1 of its 3 games")]
    {
        fs::write(&first, &bytes[..length]).unwrap();
        let (status, output) = lab(folder, "data check games");
        assert!(status == 1 && output.contains(fault), "{output}");
        assert!(succeed(folder, "data merge games --out all.shard").contains(fault));
        let merged = records(&folder.join("all.shard"));
        assert_eq!((merged.len(), &merged[..kept]), (kept + 3, &whole[..kept]));
    }
}

#[test]
fn relabelling_changes_only_scores_and_an_export_has_the_calm_positions() {
    let games = games();
    let (folder, old) = (games.path(), records(&games.path().join("games/1-00000.shard")));
    succeed(folder, "data relabel games/1-00000.shard --evaluator classical --nodes 5 --out new");
    let new = records(&folder.join("new").read_dir().unwrap().next().unwrap().unwrap().path());
    for (old, new) in old.iter().zip(&new) {
        assert!((&old.game, old.outcome) == (&new.game, new.outcome) && old.scores != new.scores);
    }
    succeed(folder, "data export games/1-00000.shard --out bullet.data");
    let bytes = fs::read(folder.join("bullet.data")).unwrap();
    let calm =
        old.iter().flat_map(|record| record.calm_positions().map(|calm| (calm, record.outcome)));
    let calm: Vec<_> = calm.collect();
    assert_eq!(bytes.len(), 32 * calm.len());
    for (entry, ((position, score), outcome)) in bytes.chunks(32).zip(calm) {
        let turn = position.turn();
        assert_eq!(i32::from(i16::from_le_bytes([entry[24], entry[25]])), score.value());
        assert_eq!(
            entry[26..28],
            [outcome.half_points(turn), position.king(turn).relative_to(turn).index() as u8]
        );
    }
}

#[test]
fn an_imported_network_uses_bullets_output_buckets() {
    let folder = tempfile::tempdir().unwrap();
    // With no weights, its score is the bias of its bucket: 400 for the first, 800 for the second.
    let mut numbers = vec![0_i16; (768 + 1 + 2 * 2) * 64];
    numbers.extend([255 * 64, 2 * 255 * 64]);
    let mut bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    bytes.resize(bytes.len().next_multiple_of(64), b'b');
    fs::write(folder.path().join("q.bin"), bytes).unwrap();
    succeed(folder.path(), "data import q.bin --width 64 --output-buckets 2 --out q.nnue");
    let parameters = Parameters::from_bytes(&fs::read(folder.path().join("q.nnue")).unwrap());
    let model = Model::Nnue(Network::new(&parameters.unwrap()).unwrap().into());
    let score = |fen: &str| model.evaluate(&fen.parse().unwrap()).value();
    assert_eq!(score("4k3/ppppppp1/8/8/8/8/PPPPPPPP/4K3 w"), 400);
    assert_eq!(score("4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w"), 800);
    let (status, output) = lab(folder.path(), "data import q.bin --width 128 --out q.nnue");
    assert!(status == 1 && output.contains("q.bin: it has 99008 bytes"), "{output}");
}

#[test]
fn giraffe_learns_the_same_on_any_threads_and_carries_on_only_its_own_run() {
    let games = games();
    let folder = games.path();
    for (kind, flags) in [
        ("value", "--episodes 40 --plies 4 --nodes 5 --bootstrap-rounds 1"),
        ("value", "--episodes 4 --plies 4 --nodes 5 --bootstrap-rounds 0 --recipe thesis"),
        ("moves", "--trees 2 --nodes 5 --test-nodes 5"),
    ] {
        let train =
            |more: &str| lab(folder, &format!("giraffe {kind} games --rounds 2 {flags} {more}"));
        let read = |path: String| fs::read(folder.join(path)).unwrap();
        assert_eq!([train("--threads 1 --out a").0, train("--threads 3 --out b").0], [0, 0]);
        assert!(read(format!("a/giraffe.{kind}")) == read(format!("b/giraffe.{kind}")));
        assert!(read(format!("a/giraffe.{kind}")) != read(format!("a/round-00001.{kind}")));
        assert!(!train("--out a").1.contains("round 2: "));
        assert!(read(format!("a/giraffe.{kind}")) == read(format!("b/giraffe.{kind}")));
        assert!(train("--out a --seed 2").1.contains("from another recipe"));
        succeed(folder, "report a --out a.html");
        ["a", "b"]
            .map(|run| fs::remove_dir_all(folder.join(run)))
            .into_iter()
            .for_each(Result::unwrap);
    }
}
