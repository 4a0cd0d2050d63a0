//! The rules and the evaluation.

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{MAX_MOVES, Move, Position, Variant};
use gerenuk_eval::nnue::Network;

use super::*;
use crate::{
    device::{Address, Program},
    layout::{self, Placement},
    material_network,
    source::{Build, Source, same_sizes},
};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PerftJob {
    positions: Address,
    lists: Address,
    leaves: Address,
    count: u32,
    depth: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ScoreJob {
    positions: Address,
    network: Address,
    lists: Address,
    sums: Address,
    scores: Address,
    count: u64,
}

const NARROWEST: Build = Build { width: 64, plays_lookouts: false };

fn compile(build: Build) -> Program {
    let source = Source::new("probes.cu", build, &same_sizes!(PerftJob, ScoreJob)).unwrap();
    device().compile(&source).unwrap()
}

fn placements(positions: &[Position]) -> Vec<Placement> {
    positions.iter().map(Placement::of).collect()
}

fn kernel_perft(program: &Program, positions: &[Position], depth: u32) -> Vec<u64> {
    let (device, count) = (&program.device, positions.len());
    let positions = device.copy_of(&placements(positions), "").unwrap();
    let lists = device.zeros::<u32>(count * depth as usize * MAX_MOVES, "").unwrap();
    let leaves = device.zeros::<u64>(count, "").unwrap();
    let job = PerftJob {
        positions: positions.address(),
        lists: lists.address(),
        leaves: leaves.address(),
        count: count as u32,
        depth,
    };
    program.launch("perft", job.count, &job).unwrap();
    leaves.read_all().unwrap()
}

fn perft(position: &Position, depth: u32) -> u64 {
    let below = |&mv| if depth == 1 { 1 } else { perft(&position.after(mv), depth - 1) };
    position.legal_moves().iter().map(below).sum()
}

fn assert_same_perft(program: &Program, positions: &[Position], depth: u32) {
    for (position, leaves) in positions.iter().zip(kernel_perft(program, positions, depth)) {
        assert_eq!(leaves, perft(position, depth), "{position:?}");
    }
}

fn positions_of<const N: usize>(fens: [&str; N]) -> Vec<Position> {
    fens.map(|fen| Position::from_fen(fen, Variant::Chess960).unwrap()).to_vec()
}

#[test]
fn perft_equals_that_of_the_rust_rules() {
    let (program, more) = (compile(NARROWEST), u32::from(is_on_a_gpu()));
    assert_same_perft(&program, &random_positions(400, 1), 2 + more);
    let hard_cases = positions_of([
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        "n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1",
        "8/8/3p4/1Pp4r/1K3p1k/8/4P1P1/1R6 w - c6 0 3",
        "4k3/8/8/1b6/2pPp3/8/8/1B3K1R b - d3 0 1",
        "1r2k1r1/8/8/8/8/8/8/qR1K2Rq w GBgb - 0 1",
        "rk5r/8/8/8/8/8/8/5RKR w HFha - 0 1",
    ]);
    assert_same_perft(&program, &hard_cases, 3 + more);
}

/// `GERENUK_PERFT_SUITES` lists EPD files with `;D1 20` counts, as `PATH` lists folders.
#[test]
#[ignore = "needs GERENUK_PERFT_SUITES"]
fn perft_equals_the_counts_of_outside_suites() {
    let (program, most) = (compile(NARROWEST), if is_on_a_gpu() { 5_000_000 } else { 10_000 });
    for path in std::env::split_paths(&std::env::var_os("GERENUK_PERFT_SUITES").unwrap()) {
        let mut cases = std::collections::BTreeMap::<u32, (Vec<_>, Vec<u64>)>::new();
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let mut fields = line.split(';');
            let Ok(position) = Position::from_fen(fields.next().unwrap(), Variant::Chess960) else {
                continue;
            };
            for field in fields.filter_map(|field| field.trim().strip_prefix('D')?.split_once(' '))
            {
                let (depth, leaves) = (field.0.parse().unwrap(), field.1.trim().parse().unwrap());
                if leaves <= most {
                    let (positions, expected) = cases.entry(depth).or_default();
                    positions.push(position.clone());
                    expected.push(leaves);
                }
            }
        }
        let counts: usize = cases.values().map(|(positions, _)| positions.len()).sum();
        assert!(counts > 0);
        for (depth, (positions, expected)) in cases {
            assert_eq!(kernel_perft(&program, &positions, depth), expected, "depth {depth}");
        }
        println!("{}: {counts} counts, all exact", path.display());
    }
}

fn assert_same_scores(file: &NetworkFile, positions: &[Position]) {
    let build @ Build { width, .. } = Build::for_networks(&[file]);
    let (program, engine) = (compile(build), Network::from_file(file).unwrap());
    let (device, count) = (&program.device, positions.len());
    let placements = device.copy_of(&placements(positions), "").unwrap();
    let network = device.copy_of(&layout::network_words(file, width), "").unwrap();
    let lists = device.zeros::<u32>(count * MAX_MOVES, "").unwrap();
    let sums = device.zeros::<i16>(count * 2 * width, "").unwrap();
    let scores = device.zeros::<[u16; 2]>(count * MAX_MOVES, "").unwrap();
    let job = ScoreJob {
        positions: placements.address(),
        network: network.address(),
        lists: lists.address(),
        sums: sums.address(),
        scores: scores.address(),
        count: count as u64,
    };
    program.launch("score_children", count as u32, &job).unwrap();
    for (position, scores) in positions.iter().zip(scores.read_all().unwrap().chunks(MAX_MOVES)) {
        let mut moves = position.legal_moves();
        for (mv, score) in
            scores.iter().map_while(|&[mv, score]| Some((Move::from_bits(mv)?, score)))
        {
            moves.remove(moves.iter().position(|&legal| legal == mv).expect("a legal move"));
            let expected = engine.evaluate(&position.after(mv)).value();
            assert!((i32::from(score as i16) - expected).abs() <= 1, "{position:?} {mv:?}");
        }
        assert!(moves.is_empty(), "{position:?}");
    }
}

#[test]
fn scores_equal_the_engines_within_one() {
    let mut positions = random_positions(100, 2);
    positions.extend(positions_of([
        "r3k2r/8/8/3pP3/8/8/1p6/R3K2R w KQkq d6 0 1",
        "8/8/8/2k5/8/8/8/KBN5 b - - 0 1",
        "6k1/8/6p1/7P/4K3/3B4/8/1n6 w - - 0 1",
        "8/8/8/p2bk3/p7/8/8/1K6 w - - 0 1",
        "8/8/8/p1b1k3/p7/8/8/1K6 w - - 0 1",
        "8/8/3k4/3p4/8/3NN3/4K2b/8 w - - 0 1",
        "8/8/8/2k5/8/8/8/KNB5 b - - 0 1",
        "8/8/8/2k5/8/8/8/KNN5 w - - 0 1",
        "8/6p1/8/2k5/8/1r6/8/K7 b - - 0 1",
    ]));
    for network in shapes().iter().map(random_network).chain([material_network()]) {
        assert_same_scores(&network.into(), &positions);
    }
    // Its scores are whole hundreds, far from where a rounding would choose another of the rows.
    assert_same_scores(&with_random_lookout(material_network()), &positions);
}

#[test]
fn the_material_network_counts_material() {
    let network = Network::new(&material_network()).unwrap();
    for (fen, expected) in [
        ("4k3/p7/8/8/8/8/P7/4K3 w", 0),
        ("4k3/p7/8/8/8/8/PP6/4K3 w", 100),
        ("4k3/p7/8/8/8/8/P7/RQ2K3 b", -1400),
    ] {
        let score = network.evaluate(&fen.parse().unwrap()).value();
        assert!((score - expected).abs() <= expected.abs() / 50, "{fen}: {score}");
    }
}
