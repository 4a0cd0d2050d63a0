//! The network that evaluates. Its first layer keeps the three groups of features apart.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Bitboard, Position, Square};

use super::{
    GiraffeFileError,
    features::{Features, PIECES, POSITION, SQUARES, UNIT},
    file::Format,
    layer::{add_scaled, dot, rectified},
};
use crate::{Score, dispatch, simd::Simd};

const FORMAT: Format = Format { magic: b"GRNKGIRV", name: "value network" };
/// First-layer weights are multiples of this. Their sums are then exact, so that a sum which is
/// kept up to date never drifts from a fresh one.
const GRAIN: f32 = 1.0 / 4096.0;
const FIRST: usize = 128;
const JOINT: usize = 32;

/// The learned numbers of a [`ValueNetwork`], or their gradient. A layer has a row for each input.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
#[expect(missing_docs, reason = "it is public only as an internal")]
pub struct ValueWeights {
    pub position: [[f32; 16]; POSITION.end - POSITION.start],
    pub pieces: [[f32; 64]; PIECES.end - PIECES.start],
    pub squares: [[f32; 48]; SQUARES.end - SQUARES.start],
    pub first_biases: [f32; FIRST],
    pub joint: [[f32; JOINT]; FIRST],
    pub joint_biases: [f32; JOINT],
    pub output: [f32; JOINT],
    /// Only the first counts; the rest fill a vector.
    pub output_bias: [f32; 8],
}

/// The first layer's sums for some features, without its biases.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Sums {
    position: [f32; 16],
    pieces: [f32; 64],
    squares: [f32; 48],
}

/// The activations of one evaluation.
#[expect(missing_docs, reason = "it is public only as an internal")]
pub struct Pass {
    pub first: [f32; FIRST],
    pub joint: [f32; JOINT],
    /// Before the tanh.
    pub output: f32,
}

impl Pass {
    /// The tanh of the output is the expected result, from −1 to 1. A search needs only the order
    /// of scores, so it takes the output as it is, which is half the log-odds.
    pub fn score(&self) -> Score {
        Score::estimate((self.output * 2.0 * Score::LOG_ODDS_UNIT as f32) as i32)
    }
}

impl ValueWeights {
    /// Evaluates from scratch.
    #[inline(always)]
    pub fn pass(&self, features: &Features) -> Pass {
        let mut sums = Sums::zeroed();
        self.update(&mut sums, &Features::zeroed(), features);
        self.finish(&sums)
    }

    /// Turns the sums for `old` into those for `new`.
    #[inline(always)]
    pub(super) fn update(&self, sums: &mut Sums, old: &Features, new: &Features) {
        sums.position = updated(sums.position, &self.position, POSITION, old, new);
        sums.pieces = updated(sums.pieces, &self.pieces, PIECES, old, new);
        sums.squares = updated(sums.squares, &self.squares, SQUARES, old, new);
    }

    #[inline(always)]
    pub(super) fn finish(&self, sums: &Sums) -> Pass {
        let mut first = self.first_biases;
        add_scaled(&mut first, UNIT, bytemuck::cast_ref(sums));
        let first = rectified(first);
        let mut joint = self.joint_biases;
        for (inputs, rows) in first.as_chunks::<64>().0.iter().zip(self.joint.as_chunks::<64>().0) {
            // Most neurons are silent.
            let mut active = 0;
            for (neuron, &input) in inputs.iter().enumerate() {
                active |= u64::from(input > 0.0) << neuron;
            }
            for neuron in Bitboard(active).into_iter().map(Square::index) {
                add_scaled(&mut joint, inputs[neuron], &rows[neuron]);
            }
        }
        let joint = rectified(joint);
        Pass { first, joint, output: dot(&joint, &self.output) + self.output_bias[0] }
    }
}

#[inline(always)]
fn updated<const N: usize>(
    mut sums: [f32; N],
    rows: &[[f32; N]],
    group: Range<usize>,
    old: &Features,
    new: &Features,
) -> [f32; N] {
    new.for_each_change(
        old,
        group,
        #[inline(always)]
        |index, rise| add_scaled(&mut sums, rise, &rows[index]),
    );
    sums
}

/// Giraffe's evaluation.
pub struct ValueNetwork {
    pub(super) weights: Box<ValueWeights>,
    pawn_value: u16,
    simd: Simd,
}

impl ValueNetwork {
    /// The one that is built in.
    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<ValueNetwork>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../models/giraffe.value");
            Arc::new(ValueNetwork::from_bytes(bytes).expect("the built-in network loads"))
        });
        NETWORK.clone()
    }

    #[doc(hidden)]
    pub fn new(weights: &ValueWeights, pawn_value: u16) -> Self {
        let mut weights = Box::new(*weights);
        let ValueWeights { position, pieces, squares, .. } = &mut *weights;
        let groups =
            [position.as_flattened_mut(), pieces.as_flattened_mut(), squares.as_flattened_mut()];
        for weight in groups.into_iter().flatten() {
            *weight = (*weight / GRAIN).round() * GRAIN;
        }
        Self { weights, pawn_value: pawn_value.max(1), simd: Simd::best() }
    }

    /// Reads and checks a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GiraffeFileError> {
        FORMAT.read(bytes).map(|(pawn_value, weights)| Self::new(&weights, pawn_value))
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.write(self.pawn_value, &*self.weights)
    }

    /// Scores one position from scratch, for its side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        dispatch!(self.simd, |cpu| self.weights.pass(&Features::of(position)).score())
    }

    /// The score of a clean extra pawn in a middlegame.
    pub fn pawn_value(&self) -> u16 {
        self.pawn_value
    }
}
