//! The forward pass: plain loops over tiles, which the compiler turns into the vectors of whichever
//! instruction set they are inlined into.
//!
//! Memory is what costs. So a group of samples passes through one tile after another, and only
//! gathers 16-bit rows.

use gerenuk_eval::nnue::ONE;

use super::{
    incidence::Incidence,
    layers::TILE,
    rounded::{Integers, Rounded},
};
use crate::sample::Sample;

/// One tile of this many samples fits in the second-level cache.
pub const GROUP: usize = 1024;
/// Partial sums of an output, as many as a vector holds.
const PARTS: usize = 8;

/// What a network has made of the last group.
#[derive(Clone)]
pub struct Forward {
    pub incidence: Incidence,
    pub passes: Vec<Pass>,
    /// For each tile, the clipped accumulator of each view.
    pub activations: Vec<Vec<Integers>>,
}

/// One sample on its way through the output layer.
#[derive(Clone, Copy)]
pub struct Pass {
    pub bucket: usize,
    parts: [f32; PARTS],
}

impl Pass {
    #[inline(always)]
    pub fn output(&self, network: &Rounded) -> f32 {
        network.output_biases[self.bucket] + self.parts.iter().sum::<f32>() / f32::from(ONE).powi(2)
    }
}

impl Forward {
    pub fn new(network: &Rounded) -> Self {
        Self {
            incidence: Incidence::default(),
            passes: Vec::new(),
            activations: vec![bytemuck::zeroed_vec(2 * GROUP); network.tiles()],
        }
    }

    /// Takes at most a [`GROUP`] through the network.
    #[inline(always)]
    pub fn run(&mut self, network: &Rounded, group: &[Sample]) {
        self.incidence.fill(&network.shape, network.sight, group);
        self.passes.clear();
        self.passes.extend(group.iter().map(|sample| Pass {
            bucket: network.shape.output_bucket(sample.men_count()),
            parts: [0.0; PARTS],
        }));
        for tile in 0..network.tiles() {
            self.run_through(network, tile);
        }
    }

    #[inline(always)]
    fn run_through(&mut self, network: &Rounded, tile: usize) {
        let (rows, tiles) = (network.tile(tile), network.tiles());
        for (view, activations) in self.activations[tile].iter_mut().enumerate() {
            let Some(pass) = self.passes.get_mut(view / 2) else { break };
            let sums = Integers::sum(rows, self.incidence.rows_of_view.get(view));
            for (activation, sum) in activations.0.iter_mut().zip(sums.0) {
                *activation = sum.clamp(0, ONE);
            }
            let weights = &network.outputs[(2 * pass.bucket + view % 2) * tiles + tile].0;
            let mut products = [0.0; TILE];
            for lane in 0..TILE {
                let activation = f32::from(activations.0[lane]);
                products[lane] = activation * activation * weights[lane];
            }
            for (part, product) in pass.parts.iter_mut().zip(folded(products)) {
                *part += product;
            }
        }
    }
}

/// Partial sums in an order that suits vectors, and is the same on every machine.
#[inline(always)]
fn folded(mut terms: [f32; TILE]) -> [f32; PARTS] {
    for half in [4 * PARTS, 2 * PARTS, PARTS] {
        for lane in 0..half {
            terms[lane] += terms[lane + half];
        }
    }
    std::array::from_fn(|lane| terms[lane])
}
