//! Teaching a lookout what a network overlooks. It may change in any release.

mod gradient;

use gerenuk_chess::Position;
use gerenuk_eval::{
    dispatch,
    internals::{NetworkFile, is_amended},
    lookout::FEWEST_MEN,
    nnue::{Network, NetworkError, Parameters},
    simd::Simd,
};
use rayon::prelude::*;

use self::gradient::{Example, MAX_WEIGHT, Weights};
use crate::{
    Dataset, Epoch,
    adam::{Adam, scheduled},
    calibrate,
    sample::Sample,
    slopes,
};

const BATCH: usize = 8192;
const RATE: f32 = 0.003;
/// What there is to learn is faint beside the luck of the games, so the weights are held in hard.
const DECAY: f32 = 1.0;

/// A network that is being given a lookout.
pub struct Lesson<'a> {
    parameters: Parameters,
    data: &'a Dataset,
    training: Vec<Example>,
    validation: Vec<Example>,
}

impl<'a> Lesson<'a> {
    /// Scores every position with the network.
    pub fn new(parameters: Parameters, data: &'a Dataset) -> Result<Self, NetworkError> {
        let network = Network::new(&parameters)?;
        let examples = |samples: &[Sample]| {
            let example = |&sample: &Sample| {
                let position = sample.position();
                let is_watched = sample.men_count() >= FEWEST_MEN && !is_amended(&position);
                is_watched.then(|| Example { sample, score: network.evaluate(&position).value() })
            };
            samples.par_iter().filter_map(example).collect()
        };
        let (training, validation) = (examples(&data.training), examples(&data.validation));
        Ok(Self { parameters, data, training, validation })
    }

    /// The validation loss with no lookout, or `None` if there are too few positions.
    pub fn first_loss(&self) -> Option<f64> {
        let is_enough = !self.training.is_empty() && !self.validation.is_empty();
        is_enough.then(|| Weights::of(&gradient::silent_weights()).loss(&self.validation))
    }

    /// The network with its lookout. The same arguments give the same weights on any threads.
    pub fn run(self, epochs: u32, seed: u64, watch: &mut dyn FnMut(Epoch)) -> NetworkFile {
        let (mut random, simd) = (fastrand::Rng::with_seed(seed), Simd::best());
        let mut adam = Adam::new(gradient::first_weights(&mut random));
        let mut batches: Vec<_> = self.training.chunks(BATCH).collect();
        let (mut step, steps) = (0, u64::from(epochs) * batches.len() as u64);
        for number in 1..=epochs {
            let mut total = 0.0;
            random.shuffle(&mut batches);
            for batch in &batches {
                let weights = Weights::of(&adam.values);
                let (loss, slopes) =
                    slopes::of_batch(batch, |part| dispatch!(simd, |cpu| weights.slopes(part)));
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
        let lookout = Some(Weights::of(&adam.values).rounded());
        let mut file = NetworkFile { parameters: self.parameters, lookout };
        let network = Network::from_bytes(&file.to_bytes()).expect("it was checked");
        let evaluate = |position: &Position| network.evaluate(position);
        file.parameters.pawn_value = calibrate::pawn_value(&evaluate, &self.data.training);
        file
    }
}
