//! The positions that a lookout is asked about.

use std::sync::Arc;

use gerenuk_chess::Position;
use gerenuk_eval::{
    Evaluator, Score, dispatch,
    internals::is_amended,
    lookout::{FEWEST_MEN, Lookout},
    nnue::{Network, Nnue},
    simd::Simd,
};
use rayon::prelude::*;

use crate::sample::Sample;

/// Whether the engine's score is the sum of the two networks, and no more or less.
pub fn is_sum_of_both(position: &Position) -> bool {
    position.occupied().count() >= FEWEST_MEN && !is_amended(position)
}

/// A position, and the first network's score of it.
pub struct Example {
    pub sample: Sample,
    pub score: i32,
    pub is_glimpse: bool,
}

impl Example {
    pub fn of(first: &mut Nnue, sample: Sample, is_glimpse: bool) -> Option<Self> {
        let position = sample.position();
        is_sum_of_both(&position).then(|| {
            first.reset();
            let score = dispatch!(Simd::best(), |cpu| first.evaluate(cpu, &position)).value();
            Self { sample, score, is_glimpse }
        })
    }

    pub fn all_of(first: &Arc<Network>, samples: &[Sample], is_glimpse: bool) -> Vec<Self> {
        let example = |first: &mut Nnue, &sample: &Sample| Self::of(first, sample, is_glimpse);
        samples.par_iter().map_init(|| Nnue::new(first.clone()), example).flatten_iter().collect()
    }

    /// The points that the network expects with that lookout, as it was fitted.
    pub fn corrected_by(&self, lookout: &Lookout) -> f32 {
        let position = self.sample.position();
        let correction =
            dispatch!(Simd::best(), |cpu| lookout.correction(cpu, &position, self.score));
        Score::estimate(self.score + correction).expected_points()
    }
}
