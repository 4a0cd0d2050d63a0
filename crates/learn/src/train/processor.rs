//! An epoch on the processor's threads.

use gerenuk_eval::{dispatch, nnue::Shape, simd::Simd};
use rayon::prelude::*;

use super::{
    Losses, MAX_WEIGHT, Recipe, WEIGHT_DECAY, gradient::Gradient, incidence::Sight, layers,
    rounded::Rounded, sharing::share_slopes,
};
use crate::{
    Dataset,
    adam::{self, Adam},
    play::random_for,
    sample::Sample,
};

/// A processor has time for few positions, and learns more from them in many small steps.
const LEAST_BATCH: usize = 4096;
/// A step touches every number, so a large network needs larger batches to be worth one.
const NUMBERS_PER_SAMPLE: usize = 128;
/// For this last share of a run the output weights are rounded after each step. That mostly holds
/// them still, while the first layer makes up for the rounding.
const SETTLED_SHARE: f64 = 0.3;

pub fn run_epoch(
    adam: &mut Adam,
    recipe: &Recipe,
    sight: Sight,
    epochs_done: u32,
    data: &Dataset,
    on_batch: &dyn Fn(u64),
) -> Losses {
    let (shape, samples) = (&recipe.shape, &data.training);
    let order =
        Order::new(samples.len() as u64, &mut random_for(&[recipe.seed, epochs_done.into()]));
    let batch_size = LEAST_BATCH.max(adam.values.len() / NUMBERS_PER_SAMPLE);
    let batches = samples.len().div_ceil(batch_size) as u64;
    let (first_step, steps) =
        (u64::from(epochs_done) * batches, u64::from(recipe.epochs) * batches);
    let mut rounded = Rounded::new(shape, sight);
    let mut gradients = vec![Gradient::new(&rounded); rayon::current_num_threads()];
    let (simd, mut loss) = (Simd::best(), 0.0);

    for (step, start) in (first_step..).zip((0..samples.len()).step_by(batch_size)) {
        let size = batch_size.min(samples.len() - start);
        dispatch!(simd, |_cpu| rounded.copy_from(&adam.values));
        let parts = gradients.len();
        gradients.par_iter_mut().enumerate().for_each(|(part, gradient)| {
            let places = start + size * part / parts..start + size * (part + 1) / parts;
            let mut batch: Vec<_> = places.map(|place| samples[order.at(place)]).collect();
            dispatch!(simd, |cpu| gradient.compute(
                cpu,
                &rounded,
                &mut batch,
                1.0 / batch_size as f32
            ));
        });
        let (total, others) = gradients.split_first_mut().expect("there is a thread");
        let rate = adam::scheduled(recipe.rate, step, steps);
        dispatch!(simd, |_cpu| {
            for other in others {
                total.add(other);
            }
            share_slopes(shape, total.slopes());
            adam.step(total.slopes(), rate, WEIGHT_DECAY, MAX_WEIGHT);
        });
        // A tutor never plays, so it need not fit the engine.
        if sight == Sight::Men && (step + 1) as f64 > (1.0 - SETTLED_SHARE) * steps as f64 {
            layers::settle_outputs(shape, &mut adam.values);
        }
        loss += total.loss;
        on_batch(size as u64);
    }

    Losses {
        training: loss / samples.len() as f64,
        validation: gradient_with(&mut rounded, &adam.values, &data.validation).0,
    }
}

/// The mean loss of some samples, and its slope in each number.
pub fn gradient_of(shape: &Shape, values: &[f32], samples: &[Sample]) -> (f64, Vec<f32>) {
    gradient_with(&mut Rounded::new(shape, Sight::Men), values, samples)
}

fn gradient_with(rounded: &mut Rounded, values: &[f32], samples: &[Sample]) -> (f64, Vec<f32>) {
    let mut gradient = Gradient::new(rounded);
    rounded.copy_from(values);
    let scale = 1.0 / samples.len() as f32;
    dispatch!(Simd::best(), |cpu| gradient.compute(cpu, rounded, &mut samples.to_vec(), scale));
    (gradient.loss / samples.len() as f64, gradient.slopes()[..values.len()].to_vec())
}

/// A new order for data that costs no memory: steps of a length that visits every place.
pub struct Order {
    count: u64,
    pub stride: u64,
}

impl Order {
    /// The count is below 2³², so that no product overflows.
    pub fn new(count: u64, random: &mut fastrand::Rng) -> Self {
        fn common_divisor(a: u64, b: u64) -> u64 {
            if b == 0 { a } else { common_divisor(b, a % b) }
        }
        // Long enough that the positions of one game, if they lie together, seldom share a batch.
        let mut strides = random.u64(count / 8..=count / 2)..;
        let stride = strides.find(|&stride| common_divisor(stride, count) == 1).unwrap_or(1);
        Self { count, stride }
    }

    fn at(&self, place: usize) -> usize {
        (place as u64 * self.stride % self.count) as usize
    }
}
