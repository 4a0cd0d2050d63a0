//! Positions and networks as the kernels read them. Each struct has a twin of its name there.

use std::{array::from_fn, iter::repeat};

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Color, Piece, Position, Role, Square};
use gerenuk_eval::{
    Score,
    internals::NetworkFile,
    lookout,
    nnue::{self, ONE},
};

use crate::source::Build;

const NO_MAN: u16 = 6 << 7;
const MAY_CASTLE: u16 = 1 << 10;
const JUST_JUMPED: u16 = 1 << 11;
const LOW_HALF_OFFSET: i32 = 0x8000;
const MAX_BUCKETS: usize = nnue::Shape::MAX_BUCKETS;
/// A row has a whole number of words for each of the 32 lanes.
const WIDTH_STEP: usize = 64;
/// Each part of a network begins a cache line.
const LINE_WORDS: usize = 32;
pub const LOOKOUT_WORDS: usize = lookout::ROWS * lookout::WIDTH / 2;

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
    has_lookout: u32,
    padding: [u32; 22],
}

impl Build {
    /// The least that can play all these networks.
    pub fn for_networks(networks: &[&NetworkFile]) -> Self {
        let widths = networks.iter().map(|network| network.parameters.shape.width);
        Self {
            width: widths.fold(1, usize::max).next_multiple_of(WIDTH_STEP),
            plays_lookouts: networks.iter().any(|network| network.lookout.is_some()),
        }
    }
}

/// The kernels' `Network`, with its rows padded to `width`.
pub fn network_words(file: &NetworkFile, width: usize) -> Vec<i32> {
    let NetworkFile { parameters: network, lookout } = file;
    let header = NetworkHeader {
        shape: Shape::of(&network.shape),
        output_biases: from_fn(|bucket| network.output_biases.get(bucket).copied().unwrap_or(0)),
        score_per_output: Score::LOG_ODDS_UNIT as f32
            / (f32::from(ONE) * f32::from(network.output_scale)),
        has_lookout: lookout.is_some().into(),
        padding: [0; 22],
    };
    let mut words = bytemuck::cast_slice(&[header]).to_vec();
    let summable = |low: i32, high: i32| low.wrapping_add(high << 16);
    let weights = lookout.iter().flat_map(|lookout| lookout.weights().as_chunks().0);
    let weights = weights.map(|&[low, high]| summable(low.into(), high.into()));
    words.extend(weights.chain(repeat(0)).take(LOOKOUT_WORDS.next_multiple_of(LINE_WORDS)));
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
    add_rows(&network.input_weights, network.shape.inputs(), summable);
    words
}
