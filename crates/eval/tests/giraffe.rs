//! Giraffe's networks, as the engine uses them.
#![cfg(feature = "giraffe")]

use gerenuk_chess::Position;
use gerenuk_eval::{
    Evaluator,
    giraffe::{Giraffe, MoveNetwork, ValueNetwork},
    simd::{Portable, Simd},
};

fn random_positions() -> impl Iterator<Item = Position> {
    let mut random = fastrand::Rng::with_seed(1);
    let next = move |position: &Position| {
        Some(match random.choice(position.legal_moves().to_vec()) {
            Some(mv) if position.halfmove_clock() < 30 => position.after(mv),
            _ => Position::chess960(random.u16(..960)),
        })
    };
    std::iter::successors(Some(Position::default()), next).take(3000)
}

#[test]
fn caches_and_instruction_sets_change_no_score() {
    let network = ValueNetwork::built_in();
    for simd in Simd::available() {
        let mut giraffe = Giraffe::new(network.clone());
        giraffe.set_simd(simd);
        for position in random_positions() {
            let twice = [(); 2].map(|()| giraffe.evaluate(Portable, &position));
            assert_eq!(twice, [network.evaluate(&position); 2], "{position:?}");
        }
    }
}

#[test]
fn the_value_network_knows_a_piece_and_a_passed_pawn() {
    let network = ValueNetwork::built_in();
    let centipawns =
        |fen: &str| network.evaluate(&fen.parse().unwrap()).centipawns(network.pawn_value());
    assert!(centipawns("r2qk2r/ppp2ppp/3bbn2/3p4/3P4/2NBBN2/PPP2PPP/R2QK2R w") > 150);
    assert!(centipawns("r2qk2r/ppp2ppp/3bbn2/3p4/3P4/2NBBN2/PPP2PPP/R2QK2R b") < -150);
    assert!(
        centipawns("6k1/5ppp/1P6/8/8/8/6PP/6K1 w")
            > centipawns("6k1/5ppp/8/8/8/8/1P4PP/6K1 w") + 50
    );
}

#[test]
fn move_probabilities_sum_to_one_and_favour_a_free_queen() {
    let network = MoveNetwork::built_in();
    for position in
        random_positions().step_by(10).filter(|position| position.legal_move_count() > 0)
    {
        let shares = network.probabilities(&position);
        assert_eq!(shares.len(), position.legal_moves().len());
        assert!((shares.iter().map(|share| share.1).sum::<f32>() - 1.0).abs() < 1e-4);
        assert!(shares.is_sorted_by(|left, right| left.1 >= right.1 && right.1 > 0.0));
    }
    let position: Position =
        "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq".parse().unwrap();
    assert_eq!(position.san(network.probabilities(&position)[0].0), "Nxh4");
}

#[test]
fn a_file_reads_back_and_a_damaged_one_is_refused() {
    let (value, moves) = (ValueNetwork::built_in().to_bytes(), MoveNetwork::built_in().to_bytes());
    assert!(
        value == include_bytes!("../models/giraffe.value")
            && moves == include_bytes!("../models/giraffe.moves")
    );
    let changed = |at: usize| [&value[..at], &[value[at] ^ 2], &value[at + 1..]].concat();
    let mut not_a_number =
        [&value[..12], &f32::NAN.to_le_bytes(), &value[16..value.len() - 4]].concat();
    not_a_number.extend(crc32fast::hash(&not_a_number).to_le_bytes());
    for (bytes, fault) in [
        (moves, "not a Giraffe value network"),
        (value[..9].to_vec(), "not a Giraffe value network"),
        (value[..999].to_vec(), "has 999 bytes"),
        (changed(8), "format 3 is unknown"),
        (changed(999), "checksum"),
        (not_a_number, "out of range"),
    ] {
        assert!(
            ValueNetwork::from_bytes(&bytes).err().unwrap().to_string().contains(fault),
            "{fault}"
        );
    }
}
