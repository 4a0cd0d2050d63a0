//! The lookout: a small second network that corrects the first by what the men attack.
//!
//! The first knows only where the men stand, so it is slow to learn lines that others may block: a
//! pin, a loose piece, a safe check. The lookout is told of those, and of the first one's score. Its
//! one layer is summed anew for each position.

mod attack;
mod chances;
pub mod inputs;
mod sweep;

use bytemuck::Zeroable;
use gerenuk_chess::Position;

pub use inputs::{BIAS_ROW, OUTPUT_ROW, ROWS, for_each_row, is_early_row};

use crate::{
    Score, compiled_for,
    nnue::ONE,
    simd::{Block, Cpu, blocks_of},
};

/// The neurons of the one layer.
pub const WIDTH: usize = Block::LANES;
/// What 1.0 is among the output weights. Among the others it is [`ONE`].
pub const OUTPUT_SCALE: i16 = 128;
/// With fewer men, there is little that the first network overlooks.
pub const FEWEST_MEN: u32 = 6;

/// A search plays better if it makes more of a correction than the fit does.
pub const EMPHASIS_SIXTEENTHS: i32 = 21;

#[inline(always)]
pub fn emphasised(correction: i32) -> i32 {
    correction * EMPHASIS_SIXTEENTHS / 16
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lookout {
    rows: Box<[Block; ROWS]>,
}

impl Lookout {
    /// The weights come row after row. Any that are missing are zero.
    pub fn from_weights(weights: impl IntoIterator<Item = i16>) -> Self {
        Self { rows: blocks_of(weights) }
    }

    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(&self.rows[..])
    }

    /// What to add to the first network's score. All callers share one copy of the code.
    #[inline(never)]
    pub fn correction(&self, cpu: impl Cpu, position: &Position, score: i32) -> i32 {
        const UNIT: i32 = ONE as i32 * ONE as i32 * OUTPUT_SCALE as i32 / Score::LOG_ODDS_UNIT;
        compiled_for!(cpu, {
            let mut layer = Block::zeroed();
            for_each_row(
                cpu,
                position,
                score,
                #[inline(always)]
                |row| layer = cpu.add(layer, self.rows[row]),
            );
            cpu.total(cpu.add_activations(Zeroable::zeroed(), layer, self.rows[OUTPUT_ROW])) / UNIT
        })
    }
}
