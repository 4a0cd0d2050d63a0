//! Training a network on the processor.

mod checkpoint;
mod gradient;
mod layers;

use std::sync::Arc;

use gerenuk_eval::{
    Model, dispatch,
    nnue::{Network, NetworkError, Parameters, Shape},
    simd::Simd,
};
use rayon::prelude::*;

use crate::{
    Dataset,
    adam::{self, Adam},
    calibrate,
    play::random_for,
};
use gradient::{Gradient, Rounded};
use layers::{Layers, TILE};

const BATCH: usize = 16_384;
const WEIGHT_DECAY: f32 = 0.03;
/// At this size an output weight just fits the engine's 16-bit products.
const MAX_WEIGHT: f32 = 1.98;

/// What to train. With the data, the start and the number of threads, it decides the result.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    /// The network's dimensions. Its width must be a multiple of 64.
    pub shape: Shape,
    /// Passes over the data.
    pub epochs: u32,
    /// The greatest learning rate.
    pub rate: f32,
    /// Chooses the first weights and the order of the data.
    pub seed: u64,
}

/// The mean squared errors, in points, of one pass over the data.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// From 1.
    pub number: u32,
    /// While it was learned from.
    pub training_loss: f64,
    /// On the games that are held out, afterwards.
    pub validation_loss: f64,
}

/// A training run, between epochs.
pub struct Trainer<'a> {
    recipe: Recipe,
    data: &'a Dataset,
    adam: Adam,
    epochs_done: u32,
}

impl<'a> Trainer<'a> {
    /// Starts from random weights, or from a network of the recipe's shape.
    pub fn new(
        recipe: Recipe,
        data: &'a Dataset,
        start: Option<&Parameters>,
    ) -> Result<Self, NetworkError> {
        let shape = &recipe.shape;
        shape.check()?;
        if !shape.width.is_multiple_of(TILE) {
            return Err(NetworkError::OutOfRange("width"));
        }
        let values = match start {
            Some(start) if start.shape != *shape => return Err(NetworkError::OutOfRange("shape")),
            Some(start) => layers::from_parameters(start),
            None => layers::random(shape, &mut random_for(&[recipe.seed])),
        };
        Ok(Self { recipe, data, adam: Adam::new(values), epochs_done: 0 })
    }

    /// The positions that are still to be shown.
    pub fn positions_left(&self) -> u64 {
        u64::from(self.recipe.epochs - self.epochs_done) * self.data.positions() as u64
    }

    /// Shows every position once, unless the run is complete. `on_batch` hears how many were shown.
    pub fn run_epoch(&mut self, on_batch: &dyn Fn(u64)) -> Option<Epoch> {
        if self.epochs_done == self.recipe.epochs {
            return None;
        }
        let (shape, samples) = (&self.recipe.shape, &self.data.training);
        let order = Order::new(
            samples.len(),
            &mut random_for(&[self.recipe.seed, self.epochs_done.into()]),
        );
        let batches = samples.len().div_ceil(BATCH) as u64;
        let (first_step, steps) =
            (u64::from(self.epochs_done) * batches, u64::from(self.recipe.epochs) * batches);
        let mut rounded = Rounded::new(shape);
        let mut gradients = vec![Gradient::new(shape); rayon::current_num_threads()];
        let (simd, mut loss) = (Simd::best(), 0.0);

        for (step, start) in (first_step..).zip((0..samples.len()).step_by(BATCH)) {
            let size = BATCH.min(samples.len() - start);
            dispatch!(simd, |_cpu| rounded.copy_from(&self.adam.values));
            let parts = gradients.len();
            gradients.par_iter_mut().enumerate().for_each(|(part, gradient)| {
                let places = start + size * part / parts..start + size * (part + 1) / parts;
                let batch: Vec<_> = places.map(|place| samples[order.at(place)]).collect();
                dispatch!(simd, |_cpu| gradient.compute(&rounded, &batch, 1.0 / BATCH as f32));
            });
            let (total, others) = gradients.split_first_mut()?;
            let rate = adam::scheduled(self.recipe.rate, step, steps);
            dispatch!(simd, |_cpu| {
                for other in others {
                    total.add(other);
                }
                self.adam.step(total.slopes(), rate, WEIGHT_DECAY, MAX_WEIGHT);
            });
            loss += total.loss;
            on_batch(size as u64);
        }

        self.epochs_done += 1;
        rounded.copy_from(&self.adam.values);
        dispatch!(simd, |_cpu| gradients[0].compute(&rounded, &self.data.validation, 1.0));
        Some(Epoch {
            number: self.epochs_done,
            training_loss: loss / samples.len() as f64,
            validation_loss: gradients[0].loss / self.data.validation.len() as f64,
        })
    }

    /// The network as it stands.
    pub fn network(&self) -> Parameters {
        let mut parameters = layers::to_parameters(
            &self.recipe.shape,
            &Layers::of(&self.recipe.shape, &self.adam.values),
        );
        let network = Network::new(&parameters).expect("clipped weights are in range");
        parameters.pawn_value =
            calibrate::pawn_value(&Model::Nnue(Arc::new(network)), &self.data.training);
        parameters
    }
}

/// A new order for shuffled data that costs no memory: steps of a length that visits every place.
struct Order {
    count: u64,
    stride: u64,
}

impl Order {
    fn new(count: usize, random: &mut fastrand::Rng) -> Self {
        fn common_divisor(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { common_divisor(b, a % b) }
        }
        let count = count as u64;
        // Short enough that no product overflows.
        let mut strides = random.u64(1..1 << 24)..;
        Self {
            count,
            stride: strides.find(|&stride| common_divisor(stride, count) == 1).unwrap_or(1),
        }
    }

    fn at(&self, place: usize) -> usize {
        (place as u64 * self.stride % self.count) as usize
    }
}
