//! Training a network.

mod checkpoint;
mod forward;
mod gradient;
mod growth;
mod incidence;
pub mod layers;
pub mod processor;
mod rounded;
pub mod sharing;
mod tutor;

use std::convert::Infallible;

use gerenuk_eval::nnue::{Network, NetworkError, Parameters, Shape};

use crate::{Dataset, adam::Adam, calibrate, play::random_for, sample::Sample};
use incidence::Sight;
use layers::{Layers, TILE};

pub const WEIGHT_DECAY: f32 = 0.03;
/// At this size an output weight just fits the engine's 16-bit products.
pub const MAX_WEIGHT: f32 = 1.98;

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

impl Recipe {
    /// Whether that network can grow into this shape: it is no wider, and is mirrored alike.
    pub fn can_start_from(&self, start: &Parameters) -> bool {
        start.shape.width <= self.shape.width && start.shape.mirrored == self.shape.mirrored
    }
}

pub struct Losses {
    pub training: f64,
    pub validation: f64,
}

/// The mean losses of one pass over the data: squared errors in points, with outliers discounted.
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
    /// Starts from random weights, or from a network that [`Recipe::can_start_from`].
    pub fn new(
        recipe: Recipe,
        data: &'a Dataset,
        start: Option<&Parameters>,
    ) -> Result<Self, NetworkError> {
        let adam = Adam::new(first_values(&recipe, start)?);
        Ok(Self { recipe, data, adam, epochs_done: 0 })
    }

    /// The positions that are still to be shown.
    pub fn positions_left(&self) -> u64 {
        u64::from(self.recipe.epochs - self.epochs_done) * self.data.positions() as u64
    }

    /// Shows every position once, unless the run is complete. `on_batch` hears how many were shown.
    pub fn run_epoch(&mut self, on_batch: &dyn Fn(u64)) -> Option<Epoch> {
        let data = self.data;
        let Ok(epoch) = self.run_epoch_with(|adam, recipe, epochs_done| {
            Ok::<_, Infallible>(processor::run_epoch(
                adam,
                recipe,
                Sight::Men,
                epochs_done,
                data,
                on_batch,
            ))
        });
        epoch
    }

    /// The same, with the arithmetic done elsewhere, given the number of epochs done.
    #[doc(hidden)]
    pub fn run_epoch_with<E>(
        &mut self,
        run: impl FnOnce(&mut Adam, &Recipe, u32) -> Result<Losses, E>,
    ) -> Result<Option<Epoch>, E> {
        if self.epochs_done == self.recipe.epochs {
            return Ok(None);
        }
        let losses = run(&mut self.adam, &self.recipe, self.epochs_done)?;
        self.epochs_done += 1;
        Ok(Some(Epoch {
            number: self.epochs_done,
            training_loss: losses.training,
            validation_loss: losses.validation,
        }))
    }

    /// The network as it stands.
    pub fn network(&self) -> Parameters {
        finished_network(&self.recipe.shape, &self.adam.values, &self.data.training)
    }
}

/// The list of numbers that training begins with: random, or with the same scores as `start`.
pub fn first_values(recipe: &Recipe, start: Option<&Parameters>) -> Result<Vec<f32>, NetworkError> {
    let shape = &recipe.shape;
    shape.check()?;
    if !shape.width.is_multiple_of(TILE) {
        return Err(NetworkError::OutOfRange("width"));
    }
    let mut values = layers::random(shape, &mut random_for(&[recipe.seed]));
    match start {
        Some(start) if !recipe.can_start_from(start) => {
            return Err(NetworkError::OutOfRange("shape"));
        }
        Some(start) => growth::transplant(start, shape, &mut values),
        None => {}
    }
    Ok(values)
}

/// The network that a list of numbers stands for, with the value of a pawn in those samples.
pub fn finished_network(shape: &Shape, values: &[f32], samples: &[Sample]) -> Parameters {
    let mut parameters = layers::to_parameters(shape, &Layers::of(shape, values));
    let network = Network::new(&parameters).expect("clipped weights are in range");
    parameters.pawn_value = calibrate::pawn_value(&|position| network.evaluate(position), samples);
    parameters
}
