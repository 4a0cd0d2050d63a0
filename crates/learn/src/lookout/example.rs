//! The positions that a lookout is asked about.

use std::sync::Arc;

use gerenuk_chess::Position;
use gerenuk_eval::{
    Evaluator, Score, dispatch,
    internals::is_amended,
    lookout::{FEWEST_MEN, Lookout, emphasised},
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

/// Points that a network expects with its lookout.
pub struct Expectations {
    /// With the correction as it was learned.
    pub fitted: f32,
    /// With the emphasis that the engine gives it.
    pub played: f32,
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

    /// Allows for the lookout that played the game, and takes a `share` of the target from it. The
    /// game's scores echo its emphasis, which the engine would otherwise apply twice.
    pub fn inherit(&mut self, lookout: &Lookout, share: f32) {
        let Expectations { fitted, played } = self.expectations(lookout);
        self.sample.target = fitted + (1.0 - share) * (self.sample.target - played);
    }

    pub fn expectations(&self, lookout: &Lookout) -> Expectations {
        let position = self.sample.position();
        let correction =
            dispatch!(Simd::best(), |cpu| lookout.correction(cpu, &position, self.score));
        let points = |correction| Score::estimate(self.score + correction).expected_points();
        Expectations { fitted: points(correction), played: points(emphasised(correction)) }
    }
}

#[cfg(test)]
pub mod tests {
    use gerenuk_eval::{Model, internals::NetworkFile};

    use super::*;

    /// The two parts of the built-in network, and a fork that the first one overlooks.
    pub fn overlooked_fork() -> (Arc<Network>, Lookout, Example) {
        let NetworkFile { parameters, lookout } = NetworkFile::built_in();
        let plain = Arc::new(Network::new(&parameters).unwrap());
        let fork = "r3k3/pp3ppp/8/1N6/8/8/PP3PPP/4K3 w".parse().unwrap();
        let example = Example::all_of(&plain, &[Sample::new(&fork, 0.0)], false).remove(0);
        (plain, lookout.unwrap(), example)
    }

    #[test]
    fn a_lookout_learns_only_what_it_did_not_expect_of_its_own_games() {
        let (_, lookout, mut example) = overlooked_fork();
        let Expectations { fitted, played } = example.expectations(&lookout);
        assert_eq!(played, Model::nnue().evaluate(&example.sample.position()).expected_points());
        assert!((played - fitted).abs() > 0.001);

        for (surprise, share, learned) in [(0.0, 0.0, 0.0), (0.1, 0.0, 0.1), (0.1, 0.75, 0.025)] {
            example.sample.target = played + surprise;
            example.inherit(&lookout, share);
            assert!((example.sample.target - fitted - learned).abs() < 1e-6, "{surprise} {share}");
        }
    }
}
