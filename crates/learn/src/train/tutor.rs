//! Targets with less noise, from a network that is too slow to play.
//!
//! The tutor also has the facts of the classical evaluation as inputs, so it learns more from few
//! games. Its scores have none of the games' luck, so a network can follow them in large steps and
//! for many epochs, which would otherwise teach it that luck by heart.

use gerenuk_eval::{
    dispatch,
    nnue::{NetworkError, Parameters, Shape},
    simd::Simd,
};
use rayon::prelude::*;

use super::{
    Recipe, first_values,
    forward::{Forward, GROUP},
    incidence::Sight,
    layers, processor,
    rounded::Rounded,
};
use crate::{Dataset, adam::Adam, loss};

/// The tutor learns from the noisy targets, so its steps are small.
const RATE: f32 = 0.0003;
/// What a position's own target still counts for, beside the tutor's score.
const OWN_SHARE: f32 = 0.1;

impl Dataset {
    /// Grows a tutor from `start`, trains it for some epochs, and moves the targets most of the
    /// way to its scores. Those that are held out stay, so that validation losses remain comparable.
    /// `on_batch` hears how many positions were shown.
    pub fn tutor(
        &mut self,
        start: &Parameters,
        epochs: u32,
        on_batch: &dyn Fn(u64),
    ) -> Result<(), NetworkError> {
        let width = start.shape.width.next_multiple_of(layers::TILE);
        let shape = Shape { width, ..start.shape.clone() };
        let recipe = Recipe { shape, epochs, rate: RATE, seed: 0 };
        let (shape, sight) = (&recipe.shape, Sight::MenAndFacts);

        // The facts begin with no say.
        let mut values = first_values(&recipe, Some(start))?;
        let [men, all] = [Sight::Men, sight].map(|sight| sight.rows(shape) * width);
        values.splice(men..men, vec![0.0; all - men]);
        let mut adam = Adam::new(values);
        for epochs_done in 0..epochs {
            processor::run_epoch(&mut adam, &recipe, sight, epochs_done, self, on_batch);
        }

        let mut tutor = Rounded::new(shape, sight);
        tutor.copy_from(&adam.values);
        self.training.par_chunks_mut(GROUP).for_each_init(
            || Forward::new(&tutor),
            |forward, group| {
                dispatch!(Simd::best(), |_cpu| forward.run(&tutor, group));
                for (pass, sample) in forward.passes.iter().zip(group) {
                    let points = loss::points(pass.output(&tutor));
                    sample.target = points + OWN_SHARE * (sample.target - points);
                }
            },
        );
        self.tutor_epochs += epochs;
        Ok(())
    }
}
