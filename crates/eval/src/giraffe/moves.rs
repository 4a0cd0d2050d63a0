//! The network that says how likely each move is to be best.

use std::sync::{Arc, LazyLock};

use bytemuck::{Pod, Zeroable};
use gerenuk_chess::{Move, Position};

use super::{
    GiraffeFileError,
    features::{Features, SQUARES, UNIT},
    file::Format,
    layer::{add_scaled, dot, rectified},
    move_inputs::{MOVE_INPUTS, MoveInputs, rank_input},
};
use crate::{dispatch, simd::Simd};

const FORMAT: Format = Format { magic: b"GRNKGIRM", name: "move network" };
const HIDDEN: usize = 64;
/// Log-odds are kept within this, so that no move is ever impossible.
const MAX_LOG_ODDS: f32 = 30.0;

/// The learned numbers of a [`MoveNetwork`], or their gradient.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
#[expect(missing_docs, reason = "it is public only as an internal")]
pub struct MoveWeights {
    pub features: [[f32; HIDDEN]; SQUARES.end],
    pub inputs: [[f32; HIDDEN]; MOVE_INPUTS],
    pub output: [f32; HIDDEN],
}

/// The hidden layer's sums for one move, but for its rank.
pub type Prospect = [f32; HIDDEN];

impl MoveWeights {
    /// The position's part is the same for all its moves, so it is summed once.
    #[inline(always)]
    pub fn prospects(&self, features: &Features, moves: &[MoveInputs]) -> Vec<Prospect> {
        let mut shared = [0.0; HIDDEN];
        for (&value, row) in features.values().iter().zip(&self.features) {
            add_scaled(&mut shared, UNIT * f32::from(value), row);
        }
        let mut prospects = Vec::with_capacity(moves.len());
        for MoveInputs(inputs) in moves {
            let mut sums = shared;
            for &input in inputs {
                add_scaled(&mut sums, 1.0, &self.inputs[usize::from(input)]);
            }
            prospects.push(sums);
        }
        prospects
    }

    /// The hidden layer for a move at some rank, and the logistic output.
    #[inline(always)]
    pub fn judge(&self, prospect: &Prospect, rank: usize) -> (Prospect, f32) {
        let mut sums = *prospect;
        add_scaled(&mut sums, 1.0, &self.inputs[rank_input(rank)]);
        let hidden = rectified(sums);
        let log_odds = dot(&hidden, &self.output).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS);
        (hidden, 1.0 / (1.0 + (-log_odds).exp()))
    }

    /// The outputs for all moves.
    #[inline(always)]
    pub fn chances(&self, prospects: &[Prospect], rank_of: impl Fn(usize) -> usize) -> Vec<f32> {
        let mut chances = Vec::with_capacity(prospects.len());
        for (index, prospect) in prospects.iter().enumerate() {
            chances.push(self.judge(prospect, rank_of(index)).1);
        }
        chances
    }
}

/// For each chance, how many are greater.
#[inline(always)]
pub fn ranks(chances: &[f32]) -> Vec<usize> {
    let mut ranks = Vec::with_capacity(chances.len());
    for chance in chances {
        ranks.push(chances.iter().map(|other| u32::from(other > chance)).sum::<u32>() as usize);
    }
    ranks
}

/// Giraffe's estimate of which move is best.
pub struct MoveNetwork {
    weights: Box<MoveWeights>,
    simd: Simd,
}

impl MoveNetwork {
    /// The one that is built in.
    pub fn built_in() -> Arc<Self> {
        static NETWORK: LazyLock<Arc<MoveNetwork>> = LazyLock::new(|| {
            let bytes = include_bytes!("../../models/giraffe.moves");
            Arc::new(MoveNetwork::from_bytes(bytes).expect("the built-in network loads"))
        });
        NETWORK.clone()
    }

    #[doc(hidden)]
    pub fn new(weights: &MoveWeights) -> Self {
        let mut copy = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *copy).copy_from_slice(bytemuck::bytes_of(weights));
        Self { weights: copy, simd: Simd::best() }
    }

    /// Reads and checks a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, GiraffeFileError> {
        FORMAT.read(bytes).map(|(_, weights)| Self { weights, simd: Simd::best() })
    }

    /// The contents of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.write(0, &*self.weights)
    }

    /// The legal moves, likeliest first, with probabilities that sum to one.
    ///
    /// A fair move is unlikely to be best beside a good one. So each is scored as if it were first,
    /// and then again with the rank that this gave it.
    pub fn probabilities(&self, position: &Position) -> Vec<(Move, f32)> {
        let (moves, weights) = (position.legal_moves(), &*self.weights);
        let chances = dispatch!(self.simd, |cpu| {
            let (features, mut inputs) = (Features::of(position), Vec::with_capacity(moves.len()));
            for &mv in &moves {
                inputs.push(MoveInputs::of(position, &features, mv));
            }
            let prospects = weights.prospects(&features, &inputs);
            let ranks = ranks(&weights.chances(&prospects, |_| 0));
            weights.chances(&prospects, |index| ranks[index])
        });
        let sum: f32 = chances.iter().sum();
        let mut shares: Vec<_> =
            moves.iter().zip(chances).map(|(&mv, chance)| (mv, chance / sum)).collect();
        shares.sort_by(|left, right| right.1.total_cmp(&left.1));
        shares
    }
}
