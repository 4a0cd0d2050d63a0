//! Targets for a network that keeps its lookout: its own score, and what the two still get wrong.
//!
//! What the lookout knows is then neither learned twice nor taken for luck.

use std::sync::Arc;

use gerenuk_eval::{
    Score,
    lookout::Lookout,
    nnue::{Network, NetworkError, Nnue, Parameters},
};
use rayon::prelude::*;

use super::example::{Example, is_sum_of_both};
use crate::{Dataset, loss::OUTLIER_ERROR, sample::Sample};

/// Errors are measured from their mean among like scores, in this many bands. A bias of all such
/// positions comes from how they were chosen, or from the lookout's other loss.
const BANDS: usize = 32;

/// What is left to learn of one position.
struct Remainder {
    own_points: f32,
    error: f32,
    band: usize,
}

impl Remainder {
    fn of(example: &Example, lookout: &Lookout) -> Self {
        let points = example.expectations(lookout).played;
        Self {
            own_points: Score::estimate(example.score).expected_points(),
            // A greater error is mostly a tactic, which is the lookout's business.
            error: (example.sample.target - points).clamp(-OUTLIER_ERROR, OUTLIER_ERROR),
            band: ((points * BANDS as f32) as usize).min(BANDS - 1),
        }
    }
}

impl Dataset {
    /// Adds the glimpses, and takes out of all targets what the network's lookout explains.
    #[doc(hidden)]
    pub fn allow_for(
        &mut self,
        network: &Parameters,
        lookout: &Lookout,
        mut glimpses: Vec<Sample>,
    ) -> Result<(), NetworkError> {
        let network = Arc::new(Network::new(network)?);
        glimpses.retain(|glimpse| is_sum_of_both(&glimpse.position()));
        for samples in [&mut self.training, &mut self.validation, &mut glimpses] {
            retarget(samples, &network, lookout);
        }
        self.training.append(&mut glimpses);
        fastrand::Rng::with_seed(0).shuffle(&mut self.training);
        self.allows_for_lookout = true;
        Ok(())
    }
}

fn retarget(samples: &mut [Sample], network: &Arc<Network>, lookout: &Lookout) {
    let remainder = |first: &mut Nnue, &sample: &Sample| {
        Example::of(first, sample, false).map(|example| Remainder::of(&example, lookout))
    };
    let remainders: Vec<_> =
        samples.par_iter().map_init(|| Nnue::new(network.clone()), remainder).collect();
    let (mut totals, mut counts) = ([0.0; BANDS], [0.0; BANDS]);
    for Remainder { error, band, .. } in remainders.iter().flatten() {
        totals[*band] += f64::from(*error);
        counts[*band] += 1.0;
    }
    for (sample, remainder) in samples.iter_mut().zip(remainders) {
        if let Some(Remainder { own_points, error, band }) = remainder {
            sample.target = own_points + error - (totals[band] / counts[band]) as f32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lookout::example::tests::overlooked_fork;

    #[test]
    fn only_errors_that_neither_the_lookout_nor_a_bias_explains_are_left() {
        let (plain, lookout, example) = overlooked_fork();
        let fork = example.sample.position();
        let own = plain.evaluate(&fork).expected_points();
        let known = example.expectations(&lookout).played;
        assert!((known - own).abs() > 0.01);

        for (errors, left) in [
            ([0.0, 0.0], 0.0),
            ([0.05, 0.05], 0.0),
            ([0.05, 0.01], 0.02),
            ([0.5, 0.0], OUTLIER_ERROR / 2.0),
        ] {
            let mut samples = errors.map(|error| Sample::new(&fork, known + error));
            retarget(&mut samples, &plain, &lookout);
            assert!((samples[0].target - own - left).abs() < 1e-6, "{errors:?}");
            assert!((samples[1].target - own + left).abs() < 1e-6, "{errors:?}");
        }
    }
}
