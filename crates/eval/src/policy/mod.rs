//! The policy: a small network that guesses which quiet move a search would choose.
//!
//! A move's rows of weights are added to those of the board. The sums pass through the evaluation's
//! squared clipped ReLU into one output, which is the move's logit.

mod file;
mod inputs;
mod outlook;

use std::sync::LazyLock;

use bytemuck::Zeroable;
use gerenuk_chess::{Move, Position};

pub use inputs::{BIAS_ROW, OUTPUT_ROW, ROWS, ROWS_PER_MOVE, board_rows, move_rows};
pub use outlook::Reach;

use crate::{
    nnue::ONE,
    simd::{Block, Cpu, blocks_of},
};

/// The neurons of the one layer.
pub const WIDTH: usize = 32;
/// What 1.0 is among the output weights. Among the others it is [`ONE`].
pub const OUTPUT_SCALE: i16 = 32;
/// A logit is in these parts of a doubling of the chance.
pub const DOUBLING: i32 = 256;
/// Hardly any position has more quiet moves.
pub const MOST_MOVES: usize = 60;
/// Far below that of any move.
pub const NO_LOGIT: i32 = -(1 << 20);

type Row = [Block; WIDTH / Block::LANES];

pub struct Policy {
    rows: Box<[Row; ROWS]>,
}

impl Policy {
    pub fn built_in() -> &'static Self {
        static POLICY: LazyLock<Policy> = LazyLock::new(|| {
            Policy::from_bytes(include_bytes!("../../models/gerenuk.policy"))
                .expect("the built-in policy loads")
        });
        &POLICY
    }

    /// The weights come row after row. Any that are missing are zero.
    pub fn from_weights(weights: impl IntoIterator<Item = i16>) -> Self {
        Self { rows: blocks_of(weights) }
    }

    /// The logits of the first [`MOST_MOVES`] quiet moves. The places left over have [`NO_LOGIT`].
    #[inline(always)]
    pub fn logits(&self, cpu: impl Cpu, position: &Position, moves: &[Move]) -> [i32; MOST_MOVES] {
        let mut board = self.rows[BIAS_ROW];
        board_rows(
            position,
            #[inline(always)]
            |row| board = self.plus(cpu, board, [row]),
        );
        // Few of the rows are in the cache. Once all are known, they can be fetched together.
        let mut rows = [[0; ROWS_PER_MOVE]; MOST_MOVES];
        let rows = &mut rows[..moves.len().min(MOST_MOVES)];
        move_rows(cpu, position, moves, rows);
        let mut logits = [NO_LOGIT; MOST_MOVES];
        for (logit, &rows) in logits.iter_mut().zip(&*rows) {
            *logit = self.logit(cpu, self.plus(cpu, board, rows));
        }
        logits
    }

    #[inline(always)]
    fn plus<const N: usize>(&self, cpu: impl Cpu, mut sums: Row, rows: [u16; N]) -> Row {
        for row in rows {
            for (sum, &block) in sums.iter_mut().zip(&self.rows[usize::from(row)]) {
                *sum = cpu.add(*sum, block);
            }
        }
        sums
    }

    #[inline(always)]
    fn logit(&self, cpu: impl Cpu, layer: Row) -> i32 {
        let mut sums = Zeroable::zeroed();
        for (values, &weights) in layer.into_iter().zip(&self.rows[OUTPUT_ROW]) {
            sums = cpu.add_activations(sums, values, weights);
        }
        // A shift is quicker than a division, and near enough.
        cpu.total(sums) >> (i32::from(ONE + 1).pow(2) * i32::from(OUTPUT_SCALE) / DOUBLING).ilog2()
    }
}
