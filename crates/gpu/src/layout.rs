//! Positions and networks as the kernels read them. Each struct has a twin of its name there.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Color, Piece, Position, Role, Square};
use gerenuk_eval::{
    Score,
    nnue::{self, ONE, Parameters},
};

const NO_MAN: u16 = 6 << 7;
const MAY_CASTLE: u16 = 1 << 10;
const JUST_JUMPED: u16 = 1 << 11;
const LOW_HALF_OFFSET: i32 = 0x8000;
const MAX_BUCKETS: usize = nnue::Shape::MAX_BUCKETS;
/// A row has a whole number of words for each of the 32 lanes.
const WIDTH_STEP: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Placement {
    men: [u16; 32],
    turn: u16,
    clock: u16,
}

impl Placement {
    pub fn of(position: &Position) -> Self {
        let jumper = position.en_passant().map(|target| target.ahead(!position.turn()));
        let kings = Color::ALL.map(|color| (Piece::new(color, Role::King), position.king(color)));
        let others = position.men().filter(|(piece, _)| piece.role() != Role::King);
        let mut men = [NO_MAN; 32];
        for (man, (piece, square)) in men.iter_mut().zip(kings.into_iter().chain(others)) {
            *man = (piece.index() << 6 | square.index()) as u16
                | (MAY_CASTLE * u16::from(position.castling_rooks().contains(square)))
                | (JUST_JUMPED * u16::from(jumper == Some(square)));
        }
        Self { men, turn: position.turn().index() as u16, clock: position.halfmove_clock() }
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Shape {
    views: [[u16; 64]; 2],
    output_buckets: [u8; 32],
}

impl Shape {
    pub fn of(shape: &nnue::Shape) -> Self {
        let origin = |side, king| {
            let view = shape.view(side, Square::from_index(king));
            view.input(Piece::new(side, Role::Pawn), Square::new(0, 0)) as u16
        };
        Self {
            views: Color::ALL.map(|side| from_fn(|king| origin(side, king))),
            output_buckets: from_fn(|index| shape.output_bucket(index as u32 + 1) as u8),
        }
    }
}

/// The part of the kernels' `Network` before its rows.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct NetworkHeader {
    shape: Shape,
    output_biases: [i32; MAX_BUCKETS],
    score_per_output: f32,
    padding: [u32; 23],
}

/// The narrowest kernel that can play all these shapes.
pub fn width_for<'a>(shapes: impl IntoIterator<Item = &'a nnue::Shape>) -> usize {
    shapes.into_iter().fold(1, |width, shape| shape.width.max(width)).next_multiple_of(WIDTH_STEP)
}

/// The kernels' `Network`, with its rows padded to `width`.
pub fn network_words(network: &Parameters, width: usize) -> Vec<i32> {
    let header = NetworkHeader {
        shape: Shape::of(&network.shape),
        output_biases: from_fn(|bucket| network.output_biases.get(bucket).copied().unwrap_or(0)),
        score_per_output: Score::LOG_ODDS_UNIT as f32
            / (f32::from(ONE) * f32::from(network.output_scale)),
        padding: [0; 23],
    };
    let mut words = bytemuck::cast_slice(&[header]).to_vec();
    let mut add_rows = |numbers: &[i16], rows: usize, pair: fn(i32, i32) -> i32| {
        let mut given = numbers.chunks(network.shape.width);
        for _ in 0..rows {
            let row = given.next().unwrap_or_default();
            let at = |neuron: usize| row.get(neuron).copied().unwrap_or(0).into();
            words.extend((0..width).step_by(2).map(|neuron| pair(at(neuron), at(neuron + 1))));
        }
    };
    add_rows(&network.input_biases, 1, |low, high| (high << 16) + low + LOW_HALF_OFFSET);
    add_rows(&network.output_weights, 2 * MAX_BUCKETS, |low, high| high << 16 | low & 0xFFFF);
    add_rows(&network.input_weights, network.shape.inputs(), |low, high| {
        low.wrapping_add(high << 16)
    });
    words
}
