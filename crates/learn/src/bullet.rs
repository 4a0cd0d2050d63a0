//! Exchange with the bullet trainer: positions go out in `bulletformat`, and networks come back.

use bulletformat::{BulletFormat, ChessBoard};
use gerenuk_chess::{Color, Role};
use gerenuk_eval::{
    Model,
    nnue::{Network, Parameters, Shape},
};

use crate::{
    Record, calibrate,
    play::{Player, play, random_for},
    sample::{LAMBDA, Sample},
};

/// What 1.0 is among bullet's usual output weights.
const OUTPUT_SCALE: u16 = 64;
/// Bullet pads a file to a multiple of this.
const PADDING: usize = 64;
const CALIBRATION_GAMES: u64 = 100;
const CALIBRATION_NODES: u64 = 50;

/// The positions of a game that are learned from. Their scores are log-odds times 400.
pub fn export(record: &Record) -> impl Iterator<Item = [u8; 32]> {
    let result = f32::from(record.outcome.half_points(Color::White)) / 2.0;
    record.calm_positions().map(move |(position, score)| {
        let (sides, roles) =
            (Color::ALL.map(|side| position.side(side)), Role::ALL.map(|role| position.role(role)));
        let boards =
            std::array::from_fn(|index| sides.get(index).unwrap_or_else(|| &roles[index - 2]).0);
        let (turn, score) = (position.turn().index(), position.turn().sign() * score.value());
        let board =
            ChessBoard::from_raw(boards, turn, score as i16, result).expect("each man has a role");
        ChessBoard::as_bytes_slice(&[board]).try_into().expect("a board has 32 bytes")
    })
}

/// Reads a quantised network of that shape, or says what is wrong with it.
pub fn import(bytes: &[u8], shape: &Shape) -> Result<Parameters, String> {
    shape.check().map_err(|cause| cause.to_string())?;
    let Shape { width, output_buckets: buckets, .. } = *shape;
    let counts = [shape.inputs() * width, width, buckets * 2 * width, buckets];
    let (found, expected) = (bytes.len(), 2 * counts.iter().sum::<usize>());
    if !(expected..=expected.next_multiple_of(PADDING)).contains(&found) {
        return Err(format!(
            "it has {found} bytes, but that width and those buckets need {expected}"
        ));
    }
    let mut numbers = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes);
    let [input_weights, input_biases, weights, biases] =
        counts.map(|count| numbers.by_ref().take(count).collect::<Vec<_>>());

    // Bullet draws the lines between its buckets elsewhere, so each count of men gets its own.
    let own_buckets = if buckets == 1 { 1 } else { Shape::MAX_BUCKETS };
    let sources =
        (0..own_buckets).map(|own| own.saturating_sub(1) / Shape::MAX_BUCKETS.div_ceil(buckets));
    let mut parameters = Parameters {
        shape: Shape { output_buckets: own_buckets, ..shape.clone() },
        output_scale: OUTPUT_SCALE,
        pawn_value: 1,
        input_weights,
        input_biases,
        output_weights: sources
            .clone()
            .flat_map(|source| &weights[source * 2 * width..][..2 * width])
            .copied()
            .collect(),
        output_biases: sources.map(|source| biases[source].into()).collect(),
    };
    let network = Network::new(&parameters).map_err(|cause| cause.to_string())?;
    parameters.pawn_value = pawn_value(&Model::Nnue(network.into()));
    Ok(parameters)
}

/// As it stands in a few quick games of its own.
fn pawn_value(model: &Model) -> u16 {
    let (mut players, mut samples) = ([Player::new(model, CALIBRATION_NODES)], Vec::new());
    for game in 0..CALIBRATION_GAMES {
        let mut random = random_for(&[game]);
        let start = players[0].level_opening(&mut random);
        samples.extend(Sample::all_of(&play(&mut players, start, &mut random), LAMBDA));
    }
    calibrate::pawn_value(&|position| model.evaluate(position), &samples)
}
