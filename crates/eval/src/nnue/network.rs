//! A network laid out for the vector kernels.

use bytemuck::Zeroable;
use gerenuk_chess::Position;

use super::{NetworkError, ONE, Parameters, Shape, file::NetworkFile};
use crate::{
    Score, endgame,
    huge_pages::HugeSlice,
    lookout::{self, Lookout},
    simd::{Block, Cpu, Portable},
};

/// A network that is ready to evaluate.
pub struct Network {
    shape: Shape,
    output_scale: u16,
    pawn_value: u16,
    /// The length of every row below, padded with zeros to whole blocks.
    blocks: usize,
    input_weights: HugeSlice<Block>,
    input_biases: Vec<Block>,
    output_weights: Vec<Block>,
    output_biases: Vec<i32>,
    lookout: Option<Lookout>,
}

impl Network {
    /// Checks the parameters and lays them out.
    pub fn new(parameters: &Parameters) -> Result<Self, NetworkError> {
        parameters.check()?;
        let width = parameters.shape.width;
        let pad = |numbers: &[i16]| {
            let mut block = Block::zeroed();
            block.0[..numbers.len()].copy_from_slice(numbers);
            block
        };
        let rows = |numbers: &[i16]| -> Vec<Block> {
            numbers.chunks(width).flat_map(|row| row.chunks(Block::LANES).map(pad)).collect()
        };
        let input_rows = rows(&parameters.input_weights);
        let mut input_weights = HugeSlice::zeroed(input_rows.len());
        input_weights.copy_from_slice(&input_rows);
        Ok(Self {
            shape: parameters.shape.clone(),
            output_scale: parameters.output_scale,
            pawn_value: parameters.pawn_value,
            blocks: width.div_ceil(Block::LANES),
            input_weights,
            input_biases: rows(&parameters.input_biases),
            output_weights: rows(&parameters.output_weights),
            output_biases: parameters.output_biases.clone(),
            lookout: None,
        })
    }

    /// Reads a network file, with any lookout.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::from_file(&NetworkFile::from_bytes(bytes)?)
    }

    #[doc(hidden)]
    pub fn from_file(file: &NetworkFile) -> Result<Self, NetworkError> {
        Ok(Self { lookout: file.lookout.clone(), ..Self::new(&file.parameters)? })
    }

    /// Its dimensions.
    #[inline(always)]
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Scores one position from scratch, for its side to move.
    pub fn evaluate(&self, position: &Position) -> Score {
        let [ours, theirs] = self.accumulators(position);
        self.score(Portable, position, &ours, &theirs)
    }

    /// Those of the side to move and of the other.
    fn accumulators(&self, position: &Position) -> [Vec<Block>; 2] {
        [position.turn(), !position.turn()].map(|side| {
            let view = self.shape.view(side, position.king(side));
            let mut sums = self.input_biases.clone();
            for (piece, square) in position.men() {
                add_row(Portable, &mut sums, self.row(view.input(piece, square)));
            }
            sums
        })
    }

    pub(crate) fn pawn_value(&self) -> u16 {
        self.pawn_value
    }

    #[inline(always)]
    pub(super) fn blocks(&self) -> usize {
        self.blocks
    }

    pub(super) fn biases(&self) -> &[Block] {
        &self.input_biases
    }

    /// The weights of one input.
    #[inline(always)]
    pub(super) fn row(&self, input: usize) -> &[Block] {
        &self.input_weights[input * self.blocks..][..self.blocks]
    }

    /// The score, given the accumulators of the side to move and of the other.
    #[inline(always)]
    pub(super) fn score(
        &self,
        cpu: impl Cpu,
        position: &Position,
        ours: &[Block],
        theirs: &[Block],
    ) -> Score {
        let mut score = self.output(cpu, position, ours, theirs);
        if let Some(lookout) = &self.lookout
            && position.occupied().count() >= lookout::FEWEST_MEN
        {
            score =
                score.saturating_add(lookout::emphasised(lookout.correction(cpu, position, score)));
        }
        Score::estimate(endgame::amend(position, score))
    }

    #[inline(always)]
    fn output(&self, cpu: impl Cpu, position: &Position, ours: &[Block], theirs: &[Block]) -> i32 {
        let (bucket, blocks) = (self.shape.output_bucket(position.occupied().count()), ours.len());
        let weights = &self.output_weights[2 * bucket * blocks..][..2 * blocks];
        let (our_weights, their_weights) = weights.split_at(blocks);
        let mut sums = Zeroable::zeroed();
        for block in 0..blocks {
            sums = cpu.add_activations(sums, ours[block], our_weights[block]);
            sums = cpu.add_activations(sums, theirs[block], their_weights[block]);
        }
        let output = (cpu.total(sums) / i32::from(ONE)).wrapping_add(self.output_biases[bucket]);
        let unit = i32::from(ONE) * i32::from(self.output_scale);
        (i64::from(output) * i64::from(Score::LOG_ODDS_UNIT) / i64::from(unit)) as i32
    }
}

#[inline(always)]
pub(super) fn add_row(cpu: impl Cpu, sums: &mut [Block], row: &[Block]) {
    for (sum, &weights) in sums.iter_mut().zip(row) {
        *sum = cpu.add(*sum, weights);
    }
}

#[inline(always)]
pub(super) fn subtract_row(cpu: impl Cpu, sums: &mut [Block], row: &[Block]) {
    for (sum, &weights) in sums.iter_mut().zip(row) {
        *sum = cpu.sub(*sum, weights);
    }
}
