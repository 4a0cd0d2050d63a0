//! The value network inside a search, where it remembers what it can.

use std::sync::Arc;

use bytemuck::Zeroable;
use gerenuk_chess::{Move, Position};

use super::{ValueNetwork, features::Features, value::Sums};
use crate::{
    Evaluator, Score, dispatch,
    simd::{Cpu, Simd},
};

const RESULTS: usize = 1 << 14;

/// A [`ValueNetwork`] with its caches.
pub struct Giraffe {
    network: Arc<ValueNetwork>,
    simd: Simd,
    /// For each side to move, the last position that was evaluated. The next is a near relative,
    /// so only the few features that differ go through the first layer.
    latest: [(Features, Sums); 2],
    /// The upper half of a key, and its score.
    results: Box<[[i32; 2]; RESULTS]>,
}

impl Giraffe {
    /// With nothing remembered.
    pub fn new(network: Arc<ValueNetwork>) -> Self {
        let (latest, results) = (Zeroable::zeroed(), bytemuck::zeroed_box());
        Self { network, simd: Simd::best(), latest, results }
    }

    /// Uses another instruction set than the fastest, whatever the search around it uses. No result
    /// depends on it.
    pub fn set_simd(&mut self, simd: Simd) {
        self.simd = simd;
    }

    fn compute(&mut self, position: &Position) -> Score {
        let (old, sums) = &mut self.latest[position.turn().index()];
        let weights = &self.network.weights;
        dispatch!(self.simd, |cpu| {
            let new = Features::of(position);
            weights.update(sums, old, &new);
            *old = new;
            weights.finish(sums).score()
        })
    }
}

impl Evaluator for Giraffe {
    fn reset(&mut self) {}

    fn push(&mut self, _before: &Position, _mv: Move) {}

    fn pop(&mut self) {}

    #[inline(always)]
    fn evaluate(&mut self, _cpu: impl Cpu, position: &Position) -> Score {
        // An odd tag is never that of an empty place.
        let tag = (position.key() >> 32) as i32 | 1;
        let place = position.key() as usize % RESULTS;
        if self.results[place][0] != tag {
            self.results[place] = [tag, self.compute(position).value()];
        }
        Score::estimate(self.results[place][1])
    }
}
