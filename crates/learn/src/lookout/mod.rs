//! Teaching a lookout what a network overlooks. It may change in any release.

pub mod example;
pub mod gradient;
mod remainder;

use std::sync::Arc;

use gerenuk_chess::Position;
use gerenuk_eval::{
    dispatch,
    internals::NetworkFile,
    lookout::Lookout,
    nnue::{Network, NetworkError, Parameters},
    simd::Simd,
};
use rayon::prelude::*;

use self::{
    example::Example,
    gradient::{MAX_WEIGHT, Weights},
};
use crate::{
    Dataset, Epoch,
    adam::{Adam, scheduled},
    calibrate,
    sample::Sample,
    slopes,
};

const BATCH: usize = 4096;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.2;
/// What there is to learn is faint beside the luck of the games, so the weights are held in. This
/// is the pull in one pass over all the examples, so more of them are held less.
const PENALTY: f32 = 12.0;

/// A network that is being given a lookout.
pub struct Lesson<'a> {
    file: NetworkFile,
    data: &'a Dataset,
    training: Vec<Example>,
    validation: Vec<Example>,
}

impl<'a> Lesson<'a> {
    /// Scores every position with the network. If it has a lookout, that one is taken to have played
    /// the games, and gives the share `inheritance` of their targets. So it hands on what earlier
    /// games taught, with none of the luck of these.
    pub fn new(
        file: NetworkFile,
        data: &'a Dataset,
        glimpses: &[Sample],
        inheritance: f32,
    ) -> Result<Self, NetworkError> {
        let plain = Arc::new(Network::new(&file.parameters)?);
        let [mut training, mut validation] = [&data.training, &data.validation]
            .map(|samples| Example::all_of(&plain, samples, false));
        if let Some(lookout) = &file.lookout {
            training.par_iter_mut().for_each(|example| example.inherit(lookout, inheritance));
            validation.par_iter_mut().for_each(|example| example.inherit(lookout, 0.0));
        }
        training.extend(Example::all_of(&plain, glimpses, true));
        fastrand::Rng::with_seed(0).shuffle(&mut training);
        Ok(Self { file, data, training, validation })
    }

    /// The validation loss with no lookout, or `None` if there are too few positions.
    pub fn first_loss(&self) -> Option<f64> {
        let is_enough = !self.training.is_empty() && !self.validation.is_empty();
        is_enough.then(|| Weights::of(&gradient::silent_weights()).loss(&self.validation))
    }

    /// The network with its lookout. The same arguments give the same weights on any threads.
    pub fn run(self, epochs: u32, seed: u64, watch: &mut dyn FnMut(Epoch)) -> NetworkFile {
        let (mut random, simd) = (fastrand::Rng::with_seed(seed), Simd::best());
        let mut adam = Adam::new(match &self.file.lookout {
            Some(lookout) => gradient::weights_of(lookout),
            None => gradient::first_weights(&mut random),
        });
        let mut batches: Vec<_> = self.training.chunks(BATCH).collect();
        let (mut step, steps) = (0, u64::from(epochs) * batches.len() as u64);
        for number in 1..=epochs {
            let mut total = 0.0;
            random.shuffle(&mut batches);
            for batch in &batches {
                let weights = Weights::of(&adam.values);
                let (loss, mut slopes) =
                    slopes::of_batch(batch, |part| dispatch!(simd, |cpu| weights.slopes(part)));
                weights.penalise(
                    &mut slopes,
                    PENALTY * batch.len() as f32 / self.training.len() as f32,
                );
                let rate = scheduled(RATE, step, steps);
                dispatch!(simd, |cpu| adam.step(&slopes, rate, DECAY, MAX_WEIGHT));
                (step, total) = (step + 1, total + loss);
            }
            watch(Epoch {
                number,
                training_loss: total / self.training.len() as f64,
                validation_loss: Weights::of(&adam.values).loss(&self.validation),
            });
        }
        finished(self.file.parameters, Weights::of(&adam.values).rounded(), &self.data.training)
    }
}

/// A network and its lookout, with the value of a pawn that the two find in those samples.
pub fn finished(parameters: Parameters, lookout: Lookout, samples: &[Sample]) -> NetworkFile {
    let mut file = NetworkFile { parameters, lookout: Some(lookout) };
    let network = Network::from_file(&file).expect("it was checked");
    let evaluate = |position: &Position| network.evaluate(position);
    file.parameters.pawn_value = calibrate::pawn_value(&evaluate, samples);
    file
}
