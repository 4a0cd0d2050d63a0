//! What must hold for every evaluation, on seeded random games and networks.

use std::sync::Arc;

use fastrand::Rng;
use gerenuk_chess::{Color, Piece, Position, Square};
use gerenuk_eval::{
    Evaluator, Model,
    classical::{Classical, Features, Weights},
    dispatch,
    internals::NetworkFile,
    lookout::{self, Lookout},
    nnue::{Network, NetworkError, Nnue, Parameters, Shape},
    policy::Policy,
    simd::{Cpu, Portable, Simd},
};

fn random_parameters(shape: Shape, random: &mut Rng) -> Parameters {
    let mut numbers = |count: usize, limit: i16| {
        (0..count).map(|_| random.i16(-limit..=limit)).collect::<Vec<_>>()
    };
    Parameters {
        output_scale: 64,
        pawn_value: 150,
        input_weights: numbers(shape.inputs() * shape.width, 40),
        input_biases: numbers(shape.width, 100),
        output_weights: numbers(2 * shape.output_buckets * shape.width, 60),
        output_biases: numbers(shape.output_buckets, 5000).into_iter().map(i32::from).collect(),
        shape,
    }
}

fn random_networks() -> Vec<Arc<Network>> {
    let king_buckets =
        std::array::from_fn(|square| (square / 8).min(2) as u8 + u8::from(square % 8 > 1));
    let bucketed = |width| Shape { width, mirrored: true, king_buckets, output_buckets: 8 };
    let network =
        |shape| Arc::new(Network::new(&random_parameters(shape, &mut Rng::with_seed(1))).unwrap());
    let watched = Network::from_bytes(&file_with_lookout(bucketed(64)).to_bytes()).unwrap();
    vec![network(Shape::plain(1024)), network(bucketed(72)), network(bucketed(256)), watched.into()]
}

fn file_with_lookout(shape: Shape) -> NetworkFile {
    let mut random = Rng::with_seed(5);
    let weights = (0..lookout::ROWS * lookout::WIDTH).map(|_| random.i16(-30..=30));
    let lookout = Some(Lookout::from_weights(weights));
    NetworkFile { parameters: random_parameters(shape, &mut random), lookout }
}

/// Boards with any mix of men, which no game would reach.
fn odd_positions(count: usize) -> Vec<Position> {
    let mut random = Rng::with_seed(2);
    let attempt = || {
        let pieces: Vec<_> = (0..3).map(|_| Piece::ALL[random.usize(..12)]).collect();
        let mut men: Vec<_> = (0..random.usize(..31)).map(|_| pieces[random.usize(..3)]).collect();
        men.extend([Piece::WhiteKing, Piece::BlackKing]);
        let men: Vec<_> =
            men.into_iter().map(|piece| (piece, Square::from_index(random.usize(..64)))).collect();
        Position::from_men(men, Color::ALL[random.usize(..2)])
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

/// Wanders up and down a tree as a search does, and prepares or asks for a score only at times.
fn check_against_fresh(cpu: impl Cpu, mut evaluator: impl Evaluator, model: &Model) {
    let mut random = Rng::with_seed(3);
    for root in
        ["r3k2r/1P4p1/8/2pP4/8/8/1p4P1/R3K2R w KQkq c6".parse().unwrap(), Position::chess960(77)]
    {
        evaluator.reset();
        let mut line = vec![root];
        for _ in 0..1500 {
            let position = line[line.len() - 1].clone();
            if random.bool() {
                evaluator.prepare(cpu, &position);
            }
            if random.u8(..3) == 0 {
                assert_eq!(
                    evaluator.evaluate(cpu, &position),
                    model.evaluate(&position),
                    "{position:?}"
                );
            }
            match random.choice(position.legal_moves()).filter(|_| random.usize(..80) >= line.len())
            {
                Some(mv) => {
                    evaluator.push(&position, mv);
                    line.push(position.after(mv));
                }
                None => (0..random.usize(..line.len())).for_each(|_| {
                    evaluator.pop();
                    line.pop();
                }),
            }
        }
    }
}

#[test]
fn incremental_scores_equal_fresh_ones_on_every_instruction_set() {
    for simd in Simd::available() {
        for network in random_networks() {
            let model = Model::Nnue(network.clone());
            dispatch!(simd, |cpu| check_against_fresh(cpu, Nnue::new(network), &model));
        }
        let classical = Classical::new(Arc::new(Weights::built_in().clone()));
        dispatch!(simd, |cpu| check_against_fresh(cpu, classical, &Model::classical()));
    }
}

fn swapped(position: &Position) -> Position {
    let swap = |(piece, square): (Piece, Square)| {
        (Piece::new(!piece.color(), piece.role()), square.relative_to(Color::Black))
    };
    Position::from_men(position.men().map(swap), !position.turn()).unwrap()
}

#[test]
fn swapping_the_colours_keeps_the_score() {
    let models: Vec<_> = random_networks()
        .into_iter()
        .map(Model::Nnue)
        .chain([Model::classical(), Model::nnue()])
        .collect();
    for position in odd_positions(1000) {
        let swapped = swapped(&position);
        for model in &models {
            assert_eq!(model.evaluate(&position), model.evaluate(&swapped), "{position:?}");
        }
    }
}

#[test]
fn topics_and_features_add_up_to_the_classical_score() {
    let weights = Weights::built_in();
    for position in odd_positions(300) {
        let score = weights.evaluate(&position).value();
        let explained: i32 = weights.explain(&position).iter().map(|(_, lead)| lead.value()).sum();
        if score.abs() < 10_000 {
            assert_eq!(explained, position.turn().sign() * score, "{position:?}");
        }
    }
    let position = "r1bq1rk1/pp3ppp/2n1pn2/3p4/2PP4/2N2N2/P4PPP/R2QKB1R b KQ".parse().unwrap();
    let Features { counts, middlegame } = Features::of(&position).unwrap();
    let term = |&(index, count): &(u16, i16)| {
        let [middle, end] = weights.values()[usize::from(index)].map(f32::from);
        f32::from(count) * (middle * middlegame + end * (1.0 - middlegame))
    };
    assert!(
        (counts.iter().map(term).sum::<f32>() - weights.evaluate(&position).value() as f32).abs()
            <= 1.0
    );
}

#[test]
fn an_extra_pawn_prints_as_about_one_with_every_evaluator() {
    let level: Position =
        "r2q1rk1/pp2bppp/2n1pn2/3p4/3P4/2N1PN2/PP2BPPP/R2Q1RK1 w".parse().unwrap();
    for model in [Model::classical(), Model::nnue()] {
        let gain = |name: &str| {
            let men = level.men().filter(|&(_, square)| square != Square::parse(name).unwrap());
            let richer = Position::from_men(men, Color::White).unwrap();
            model.centipawns(model.evaluate(&richer)) - model.centipawns(model.evaluate(&level))
        };
        let mean = ["a7", "b7", "d5", "e6", "f7", "g7", "h7"].map(gain).iter().sum::<i32>() / 7;
        assert!((65..=140).contains(&mean), "{mean}");
    }
}

#[test]
fn a_lead_that_cannot_win_is_near_nothing_and_its_winning_twin_is_not() {
    let model = Model::nnue();
    let lead = |fen: &str| model.centipawns(model.evaluate(&fen.parse().unwrap())).abs();
    for (dead, winning) in [
        ("7k/8/7P/7P/4K3/3B4/8/8 w", "7k/8/7P/7P/4K3/4B3/8/8 w"),
        ("8/8/3k4/8/8/3NN3/4K3/8 b", "8/8/3k4/8/8/3BN3/4K3/8 b"),
    ] {
        assert!(lead(dead) < 50 && lead(winning) > 150, "{dead}");
    }
}

#[test]
fn the_lookout_sees_a_pin_that_wins_a_piece() {
    let position = "r2qk2r/p1p2ppp/2nb1n2/1B1Pp3/8/2N5/PPP2PPP/R1BQK2R b KQkq".parse().unwrap();
    let plain = Network::new(&Parameters::built_in()).unwrap().evaluate(&position);
    assert!(Model::nnue().evaluate(&position) < plain - 50, "{plain:?}");
}

#[test]
fn a_network_file_reads_back_and_no_damage_passes() {
    let parameters = random_parameters(Shape::plain(3), &mut Rng::with_seed(4));
    let bytes = parameters.to_bytes();
    assert_eq!(Parameters::from_bytes(&bytes), Ok(parameters.clone()));
    let file = file_with_lookout(Shape::plain(3));
    let with_lookout = file.to_bytes();
    assert_eq!(NetworkFile::from_bytes(&with_lookout).as_ref(), Ok(&file));
    assert_eq!(Parameters::from_bytes(&with_lookout), Ok(file.parameters));
    assert_eq!([bytes[8], with_lookout[8]], [1, 3]);
    for bytes in [&bytes, &with_lookout] {
        for index in (0..100).chain((100..bytes.len()).step_by(bytes.len() / 50)) {
            let mut damaged = bytes.clone();
            damaged[index] ^= 0x10;
            assert!(Parameters::from_bytes(&damaged).is_err(), "byte {index}");
            assert!(Parameters::from_bytes(&bytes[..index]).is_err(), "{index} bytes");
        }
    }
    let mut later = bytes;
    later[8] = 4;
    assert_eq!(Parameters::from_bytes(&later), Err(NetworkError::Version(4)));
    let too_wide = Parameters { output_weights: vec![129; 6], ..parameters }.to_bytes();
    assert_eq!(
        Parameters::from_bytes(&too_wide),
        Err(NetworkError::OutOfRange("largest output weight"))
    );
}

#[test]
fn a_lookout_of_format_2_keeps_its_weights_and_ignores_the_later_inputs() {
    let parameters = random_parameters(Shape::plain(3), &mut Rng::with_seed(4));
    let mut bytes = parameters.to_bytes();
    bytes.truncate(bytes.len() - 4);
    bytes[8] = 2;
    bytes.extend((1..=1238_i16).flat_map(|row| [row.to_le_bytes(); 32]).flatten());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let file = NetworkFile::from_bytes(&bytes).unwrap();
    let rows: Vec<_> = file.lookout.unwrap().weights().iter().step_by(32).copied().collect();
    let later = [0; 384];
    let expected = [&Vec::from_iter(1..=642), &later[..], &Vec::from_iter(643..=1238), &later];
    assert_eq!((file.parameters, rows), (parameters, expected.concat()));
}

#[test]
fn a_weights_file_reads_back_and_its_faults_have_a_line() {
    assert_eq!(Weights::built_in().to_string().parse().as_ref(), Ok(Weights::built_in()));
    let error = "gerenuk-weights 1\n\nTempo 1,2 3,4".parse::<Weights>().unwrap_err();
    assert_eq!(error.to_string(), "line 3: Tempo needs 1 weights and has 2");
}

/// Those of the quiet moves, in the order of their squares as one side sees them.
fn logits(cpu: impl Cpu, position: &Position, view: Color) -> Vec<i32> {
    let mut moves = position.legal_moves().to_vec();
    moves.retain(|mv| mv.is_quiet());
    moves.sort_by_key(|mv| [mv.from(), mv.to()].map(|end| end.relative_to(view).index()));
    Policy::built_in().logits(cpu, position, &moves).into()
}

#[test]
fn the_policy_is_the_same_for_both_colours_on_every_instruction_set() {
    for position in odd_positions(1000) {
        let (swapped, expected) = (swapped(&position), logits(Portable, &position, Color::White));
        for simd in Simd::available() {
            let found = dispatch!(simd, |cpu| logits(cpu, &swapped, Color::Black));
            assert_eq!(found, expected, "{position:?}");
        }
    }
}
