//! Weights as they are learned: gradient steps, and the checkpoint that `docs/formats.md` describes.

use bytemuck::Pod;
use fastrand::Rng;
use rayon::prelude::*;

use crate::adam::{Adam, scheduled};

const MAGIC: &[u8; 8] = b"GRNKGIRC";
const VERSION: u16 = 1;
const BATCH: usize = 512;
/// A batch is always split into this many parts, so that its sum does not depend on the threads.
const PARTS: usize = 4;
const MAX_WEIGHT: f32 = 8.0;
const WEIGHT_DECAY: f32 = 0.01;
const ADADELTA_MEMORY: f32 = 0.99;
const ADADELTA_EPSILON: f32 = 1e-8;

/// Something to learn from.
pub trait Example<W>: Sync {
    /// Adds the slope of its loss to `gradient`, and returns the loss.
    fn add_gradient(&self, weights: &W, gradient: &mut W) -> f32;
}

pub fn numbers<W: Pod>(weights: &W) -> &[f32] {
    bytemuck::cast_slice(std::slice::from_ref(weights))
}

pub fn numbers_mut<W: Pod>(weights: &mut W) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(weights))
}

/// Uniform within ±`bound`.
pub fn randomise(weights: &mut [f32], bound: f32, random: &mut Rng) {
    weights.fill_with(|| bound * (2.0 * random.f32() - 1.0));
}

pub struct Optimiser<W> {
    pub weights: Box<W>,
    pub rounds_done: u32,
    /// AdaDelta keeps its squared steps in the place of Adam's means.
    moments: Adam,
    /// The settings of the run.
    identity: Vec<u64>,
}

impl<W: Pod + Send + Sync> Optimiser<W> {
    pub fn new(weights: Box<W>, identity: Vec<u64>) -> Self {
        Self { moments: Adam::new(numbers(&*weights).to_vec()), weights, rounds_done: 0, identity }
    }

    /// The mean gradient and the summed loss.
    fn gradient(&self, batch: &[impl Example<W>]) -> (Vec<f32>, f32) {
        let of_part = |part: &[_]| {
            let mut gradient = bytemuck::zeroed_box::<W>();
            let losses =
                part.iter().map(|one| Example::add_gradient(one, &*self.weights, &mut gradient));
            (losses.sum::<f32>(), gradient)
        };
        let parts: Vec<_> =
            batch.par_chunks(batch.len().div_ceil(PARTS).max(1)).map(of_part).collect();
        let (mut mean, share) = (vec![0.0; self.moments.values.len()], 1.0 / batch.len() as f32);
        for (_, gradient) in &parts {
            mean.iter_mut()
                .zip(numbers(&**gradient))
                .for_each(|(sum, slope)| *sum += share * slope);
        }
        (mean, parts.iter().map(|part| part.0).sum())
    }

    /// Passes over the examples with Adam, as round `rounds_done` of `rounds`. Returns the mean loss
    /// of the first pass.
    pub fn learn_with_adam(
        &mut self,
        examples: &mut [impl Example<W>],
        Schedule { rate, passes, rounds }: Schedule,
        random: &mut Rng,
    ) -> f32 {
        let steps = u64::from(passes) * examples.len().div_ceil(BATCH) as u64;
        let (mut step, mut first_loss) = (u64::from(self.rounds_done) * steps, 0.0);
        for pass in 0..passes {
            random.shuffle(examples);
            for batch in examples.chunks(BATCH) {
                let (gradient, loss) = self.gradient(batch);
                let rate = scheduled(rate, step, u64::from(rounds) * steps);
                self.moments.step(&gradient, rate, WEIGHT_DECAY, MAX_WEIGHT);
                self.publish();
                first_loss += if pass == 0 { loss } else { 0.0 };
                step += 1;
            }
        }
        first_loss / examples.len().max(1) as f32
    }

    /// One step on all the examples. AdaDelta needs no rate: each weight moves by about as much as
    /// it has lately moved. Returns the mean loss.
    pub fn learn_with_adadelta(&mut self, examples: &[impl Example<W>]) -> f32 {
        let (gradient, loss) = self.gradient(examples);
        let Adam { values, means: steps, variances: slopes } = &mut self.moments;
        let remember = |mean: &mut f32, value: f32| {
            *mean = (ADADELTA_MEMORY * *mean + (1.0 - ADADELTA_MEMORY) * value * value).max(1e-30);
        };
        for (index, &slope) in gradient.iter().enumerate() {
            remember(&mut slopes[index], slope);
            let ratio = (steps[index] + ADADELTA_EPSILON) / (slopes[index] + ADADELTA_EPSILON);
            let step = slope * ratio.sqrt();
            remember(&mut steps[index], step);
            values[index] = (values[index] - step).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
        self.publish();
        loss / examples.len().max(1) as f32
    }

    fn publish(&mut self) {
        numbers_mut(&mut *self.weights).copy_from_slice(&self.moments.values);
    }

    fn header(&self) -> Vec<u8> {
        let identity = self.identity.iter().flat_map(|word| word.to_le_bytes());
        MAGIC.iter().copied().chain(VERSION.to_le_bytes()).chain(identity).collect()
    }

    pub fn checkpoint(&self) -> Vec<u8> {
        self.moments.checkpoint(self.header(), self.rounds_done)
    }

    pub fn resume(&mut self, bytes: &[u8]) -> Result<(), &'static str> {
        self.rounds_done = self.moments.resume(bytes, &self.header(), u32::MAX)?;
        self.publish();
        Ok(())
    }
}

/// How Adam goes through a run.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The greatest rate.
    pub rate: f32,
    /// Over each round's examples.
    pub passes: u32,
    pub rounds: u32,
}

/// Checks a gradient against the change in the loss when single weights are nudged.
#[cfg(test)]
pub fn check_gradient<W: Pod>(weights: &mut W, example: &impl Example<W>) {
    let [mut gradient, mut unused] = [(); 2].map(|()| bytemuck::zeroed_box::<W>());
    example.add_gradient(weights, &mut gradient);
    let slopes = numbers(&*gradient).iter().enumerate().filter(|(_, slope)| slope.abs() > 1e-3);
    let (mut checked, mut wrong) = (0, 0);
    for (index, &slope) in slopes.step_by(7) {
        let [above, below, _] = [1e-3, -2e-3, 1e-3].map(|nudge| {
            numbers_mut(weights)[index] += nudge;
            example.add_gradient(weights, &mut unused)
        });
        checked += 1;
        wrong += usize::from(((above - below) / 2e-3 - slope).abs() > 0.05 * slope.abs() + 5e-4);
    }
    // A nudge may cross the bend of a ReLU.
    assert!(checked > 100 && wrong <= checked / 20, "{wrong} of {checked} slopes are wrong");
}
