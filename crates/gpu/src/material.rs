//! The first teacher on a device, whose kernels know only networks.

use gerenuk_chess::{Color, Piece, Square};
use gerenuk_eval::{
    Score,
    nnue::{ONE, Parameters, Shape},
};

/// From the pawn to the king, in quarters of a pawn.
const QUARTERS: [i16; 6] = [4, 12, 13, 20, 36, 0];
const PAWN_VALUE: u16 = 100;
/// As many neurons as it takes, all alike, for output weights within range.
const WIDTH: usize = 8;
const OUTPUT_SCALE: u16 = 64;

/// A network that counts material and nothing else, up to a lead of 30 pawns.
///
/// A neuron's sum is `b + x` for the side that leads by `x`, and `b − x` for the other. The
/// difference of their squares is `4bx`, which is linear.
pub fn material_network() -> Parameters {
    let (shape, bias) = (Shape::plain(WIDTH), ONE / 2);
    let view = shape.view(Color::White, Square::new(0, 0));
    let mut input_weights = vec![0; shape.inputs() * WIDTH];
    for (piece, square) in
        Piece::ALL.into_iter().flat_map(|piece| (0..64).map(move |index| (piece, index)))
    {
        let weight = piece.color().sign() as i16 * QUARTERS[piece.role().index()];
        input_weights[view.input(piece, Square::from_index(square)) * WIDTH..][..WIDTH]
            .fill(weight);
    }
    let pawn_output = f32::from(4 * bias * QUARTERS[0]) * WIDTH as f32 / f32::from(ONE).powi(2);
    let weight = f32::from(PAWN_VALUE) / Score::LOG_ODDS_UNIT as f32 / pawn_output;
    let weight = (weight * f32::from(OUTPUT_SCALE)).round() as i16;
    Parameters {
        shape,
        output_scale: OUTPUT_SCALE,
        pawn_value: PAWN_VALUE,
        input_weights,
        input_biases: vec![bias; WIDTH],
        output_weights: [[weight; WIDTH], [-weight; WIDTH]].concat(),
        output_biases: vec![0],
    }
}
