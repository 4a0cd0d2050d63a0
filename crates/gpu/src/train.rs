//! Training on a device, from shards.

use gerenuk_eval::nnue::Shape;
use gerenuk_learn::{
    Dataset, Epoch, Trainer,
    internals::{Losses, Order, random_for, scheduled},
};

use crate::{
    device::Device,
    error::Result,
    learner::{Learner, Walk},
    ring::Samples,
};

/// The host runs at most this far ahead of the device.
pub(crate) const STEPS_BETWEEN_WAITS: u64 = 16;

/// A data set on a device, which runs epochs for a [`Trainer`] of that data and shape.
pub struct Training {
    learner: Learner,
    training: Samples,
    validation: Samples,
}

impl Training {
    /// Copies the data to the device.
    pub fn new(device: &Device, shape: &Shape, data: &Dataset) -> Result<Self> {
        shape.check()?;
        Ok(Self {
            learner: Learner::new(device, shape)?,
            training: Samples::copy_of(device, &data.training)?,
            validation: Samples::copy_of(device, &data.validation)?,
        })
    }

    /// As [`Trainer::run_epoch`].
    pub fn run_epoch(
        &self,
        trainer: &mut Trainer,
        on_batch: &dyn Fn(u64),
    ) -> Result<Option<Epoch>> {
        trainer.run_epoch_with(|adam, recipe, epochs_done| {
            assert_eq!(adam.values.len(), self.learner.length(), "the trainer has another shape");
            self.learner.load(adam)?;
            let (count, done) = (self.training.made, u64::from(epochs_done));
            let order = Order::new(count, &mut random_for(&[recipe.seed, done]));
            let batches = count.div_ceil(self.learner.batch_size());
            let steps = u64::from(recipe.epochs) * batches;
            let rate = |step| Some(scheduled(recipe.rate, done * batches + step, steps));
            let training = self.pass(&self.training, order.stride, &rate, on_batch)?;
            let validation = self.pass(&self.validation, 1, &|_| None, &drop)?;
            *adam = self.learner.save()?;
            Ok(Losses { training, validation })
        })
    }

    /// Shows each sample once, in batches of equal size, and returns the mean loss.
    fn pass(
        &self,
        samples: &Samples,
        stride: u64,
        rate: &dyn Fn(u64) -> Option<f32>,
        on_batch: &dyn Fn(u64),
    ) -> Result<f64> {
        let (count, mut loss) = (samples.made, 0.0);
        let (walk, steps) =
            (Walk { samples, window: 0..count, stride }, count.div_ceil(self.learner.batch_size()));
        for step in 0..steps {
            let places = count * step / steps..count * (step + 1) / steps;
            on_batch(places.end - places.start);
            self.learner.step(&walk, places, rate(step))?;
            if step % STEPS_BETWEEN_WAITS == 0 {
                loss += self.learner.take_loss()?;
            }
        }
        Ok((loss + self.learner.take_loss()?) / count as f64)
    }
}
