//! The network as the forward pass reads it.

use bytemuck::{Pod, Zeroable};
use gerenuk_eval::nnue::{ONE, Shape};

use super::{
    incidence::Sight,
    layers::{Layers, TILE},
};

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Reals(pub [f32; TILE]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Integers(pub [i16; TILE]);

impl Integers {
    /// The sum of some of the rows.
    #[inline(always)]
    pub fn sum(rows: &[Self], chosen: &[u16]) -> Self {
        let mut sums = [0i16; TILE];
        for &row in chosen {
            for (sum, term) in sums.iter_mut().zip(&rows[usize::from(row)].0) {
                *sum = sum.wrapping_add(*term);
            }
        }
        Self(sums)
    }
}

/// The nearest integer, with no slow conversion: the addition leaves it in the low bits.
#[inline(always)]
pub fn nearest(value: f32) -> i16 {
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    (value + ROUNDER).to_bits() as i16
}

/// The network with its first layer rounded as the engine has it. That halves the memory that the
/// forward pass reads, and lets training make up for the rounding.
pub struct Rounded {
    pub shape: Shape,
    pub sight: Sight,
    /// Tile by tile, so that the one in use stays in the cache.
    inputs: Vec<Integers>,
    pub outputs: Vec<Reals>,
    pub output_biases: Vec<f32>,
}

impl Rounded {
    pub fn new(shape: &Shape, sight: Sight) -> Self {
        let tiles = shape.width / TILE;
        Self {
            shape: shape.clone(),
            sight,
            inputs: bytemuck::zeroed_vec(sight.rows(shape) * tiles),
            outputs: bytemuck::zeroed_vec(2 * shape.output_buckets * tiles),
            output_biases: vec![0.0; shape.output_buckets],
        }
    }

    #[inline(always)]
    pub fn tiles(&self) -> usize {
        self.shape.width / TILE
    }

    #[inline(always)]
    pub fn rows(&self) -> usize {
        self.inputs.len() / self.tiles()
    }

    /// One tile of every row.
    #[inline(always)]
    pub fn tile(&self, tile: usize) -> &[Integers] {
        &self.inputs[tile * self.rows()..][..self.rows()]
    }

    #[inline(always)]
    pub fn copy_from(&mut self, values: &[f32]) {
        let Layers { inputs, outputs, output_biases } = Layers::of(&self.shape, values);
        let rows = self.rows();
        for (row, weights) in inputs.chunks(self.shape.width).enumerate() {
            for (tile, weights) in weights.as_chunks::<TILE>().0.iter().enumerate() {
                for (rounded, weight) in self.inputs[tile * rows + row].0.iter_mut().zip(weights) {
                    *rounded = nearest(weight * f32::from(ONE));
                }
            }
        }
        bytemuck::cast_slice_mut(&mut self.outputs).copy_from_slice(outputs);
        self.output_biases.copy_from_slice(output_biases);
    }
}
