//! Whole games.

use std::{collections::HashSet, fs};

use gerenuk_eval::Score;
use gerenuk_learn::{
    Shard,
    internals::{LAMBDA, Sample},
};

use super::*;
use crate::{
    SelfPlay, duel,
    hall::{Fixture, GameKernel, Hall, Harvest},
    material_network,
    report::Report,
    ring::Samples,
    source::Build,
};

fn play_all<Tag>(
    network: &NetworkFile,
    fixtures: impl IntoIterator<Item = Fixture<Tag>>,
    nodes: u64,
    mut harvest: Option<Harvest>,
    device: &Device,
) -> Vec<Report<Tag>> {
    let mut fixtures = fixtures.into_iter();
    let kernel = GameKernel::new(device, Build::for_networks(&[network])).unwrap();
    let mut hall = Hall::new(&kernel, &[network], u64::MAX).unwrap();
    let slice = || hall.play_slice(&mut fixtures, nodes, harvest.as_mut()).unwrap();
    std::iter::from_fn(slice).flatten().collect()
}

fn fixture<Tag>(tag: Tag, fen: &str) -> Fixture<Tag> {
    Fixture {
        tag,
        start: fen.parse().unwrap(),
        networks: [0, 0],
        may_adjudicate: false,
        must_be_level: false,
    }
}

fn with_target(mut sample: Sample, target: f32) -> Sample {
    sample.target = target;
    sample
}

#[test]
fn games_follow_the_rules_and_their_samples_equal_those_of_the_processor() {
    let (device, random) = (device(), &mut fastrand::Rng::with_seed(1));
    let mut samples = Samples::empty(&device, 32 << 20).unwrap();
    let mut fixtures: Vec<_> = (0..20)
        .map(|_| Fixture { must_be_level: false, ..Fixture::of_self_play((), random) })
        .collect();
    fixtures.extend(
        [
            "8/8/8/8/8/2k5/8/K5RR w - - 0 1",
            "8/8/8/8/8/2k5/8/K5RR w - - 98 80",
            "k7/8/8/8/8/8/1r6/K6N w - - 0 1",
            "8/8/8/8/8/1k6/p7/K6n b - - 99 1",
            "k7/P7/1K6/8/8/8/8/8 b - - 0 1",
            "k1b5/1p1p4/1P1P4/8/8/1p1p4/1P1P4/K1B5 w - - 0 1",
        ]
        .map(|fen| fixture((), fen)),
    );
    let harvest = Harvest { samples: &mut samples, lambda: LAMBDA, glimpse_chance: 0.0 };
    let reports = play_all(&Parameters::built_in().into(), fixtures, 20, Some(harvest), &device);
    let records: Vec<_> = reports.iter().map(|report| report.replay().unwrap()).collect();
    let endings: HashSet<_> =
        records.iter().map(|record| format!("{:?}", record.game.ending())).collect();
    assert_eq!(endings.len(), 6, "five rules and adjudication: {endings:?}");

    let sorted = |mut samples: Vec<Sample>| {
        samples.sort_by(|a, b| {
            let key = |&sample| with_target(sample, 0.0).to_bytes();
            key(a).cmp(&key(b)).then(a.target.total_cmp(&b.target))
        });
        samples
    };
    let found = sorted(samples.read(0..samples.made).unwrap());
    let expected =
        sorted(records.iter().flat_map(|record| Sample::all_of(record, LAMBDA)).collect());
    assert_eq!(found.len(), expected.len());
    assert!(found.len() > 500, "{}", found.len());
    for (found, expected) in found.into_iter().zip(expected) {
        assert_eq!(with_target(found, expected.target), expected);
        assert!((found.target - expected.target).abs() < 1e-5);
    }
}

#[test]
fn glimpses_come_from_outside_the_games_and_lopsided_starts_give_nothing() {
    let (device, network) = (device(), NetworkFile::built_in());
    let mut samples = Samples::empty(&device, 1 << 20).unwrap();
    let fixtures = [
        fixture(false, "4k3/2pnpp2/8/8/8/8/2PNPP2/4K3 w - - 0 1"),
        fixture(true, "4k3/2pnpp2/8/8/8/8/2PNPP2/3QK3 w - - 0 1"),
    ]
    .map(|fixture| Fixture { may_adjudicate: true, must_be_level: true, ..fixture });
    let harvest = Harvest { samples: &mut samples, lambda: LAMBDA, glimpse_chance: 1.0 };
    let mut reports = play_all(&network, fixtures, 60, Some(harvest), &device);
    assert!(reports.len() == 2 && reports.iter().all(|game| game.was_given_up() == game.tag));
    reports.retain(|report| !report.was_given_up());
    let played: Vec<_> = Sample::all_of(&reports[0].replay().unwrap(), LAMBDA).collect();

    let mut glimpses = vec![[0; 32]; samples.made as usize];
    samples.read_into(0, &mut glimpses).unwrap();
    glimpses.retain(|&[.., is_glimpse]| is_glimpse == 1);
    assert_eq!(samples.made as usize, played.len() + glimpses.len());
    let glimpses: Vec<_> = glimpses.into_iter().map(Sample::from_bytes).collect();
    assert!(glimpses.iter().all(|glimpse| glimpse.is_sound() && !glimpse.position().in_check()));
    let is_new = |glimpse: &&Sample| played.iter().all(|old| old.position() != glimpse.position());
    assert!(glimpses.iter().filter(is_new).count() > 10, "{}", glimpses.len());
}

#[test]
fn the_search_finds_short_mates() {
    let fixtures = [
        fixture(1, "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"),
        fixture(3, "7k/8/8/8/8/8/R7/1R5K w - - 0 1"),
        fixture(3, "4r1k1/4r3/8/8/8/8/5PPP/3R2K1 b - - 0 1"),
    ];
    // What is pruned depends on the network, and this one does not change.
    for report in play_all(&material_network().into(), fixtures, 2000, None, &device()) {
        let record = report.replay().unwrap();
        let found = (record.scores[0], record.scores.len());
        assert!(found == (Score::mate_in(report.tag), report.tag), "{:?}: {found:?}", report.start);
    }
}

#[test]
fn a_trained_network_beats_material_and_draws_level_with_itself() {
    let (trained, material) = (Parameters::built_in(), material_network());
    let half_points = duel(&device(), [&trained, &material], 4, 10, 1, &drop).unwrap();
    assert!(half_points.iter().sum::<u8>() >= 12, "{half_points:?}");
    assert_eq!(duel(&device(), [&trained, &trained], 2, 10, 1, &drop).unwrap(), [2, 2]);
}

#[test]
fn self_play_writes_ordinary_shards_and_resumes_to_the_same_bytes() {
    let (device, folder) = (device(), tempfile::tempdir().unwrap());
    let batch =
        SelfPlay { network: Parameters::built_in(), seed: 5, shards: 2, games: 3, nodes: 1 };
    batch.run(&device, folder.path(), &drop).unwrap();
    let path = folder.path().join("5-00001.shard");
    let (shard, whole) = (Shard::read(&path).unwrap(), fs::read(&path).unwrap());
    assert!(shard.records.len() == 3 && shard.damage.is_none());

    fs::remove_file(&path).unwrap();
    fs::write(path.with_extension("partial"), &whole[..whole.len() - 1]).unwrap();
    batch.run(&device, folder.path(), &drop).unwrap();
    assert!(fs::read(&path).unwrap() == whole);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_game_that_breaks_the_rules_is_refused() {
    let mut reports = play_all(
        &material_network().into(),
        [fixture((), "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")],
        1,
        None,
        &device(),
    );
    let mut refusal = |fen: &str| {
        reports[0].start = fen.parse().unwrap();
        reports[0].replay().unwrap_err().to_string()
    };
    assert!(refusal("6k1/5ppp/8/8/8/8/8/1R2K3 w - - 0 1").contains("illegal move"));
    assert!(refusal("6k1/5pp1/8/8/8/8/8/R3K3 w - - 0 1").contains("misjudged"));
    assert!(refusal("6k1/5ppp/8/8/8/8/8/R3K3 w - - 100 60").contains("played on"));
}
