//! Fitting the classical evaluation's weights by gradient descent.

use std::sync::Arc;

use gerenuk_eval::{
    Model, Score,
    classical::{Features, Weights},
};
use rayon::prelude::*;

use crate::{
    Dataset, Epoch,
    adam::{self, Adam},
    calibrate,
    sample::Sample,
};

/// A few thousand weights need no more positions than this.
const MAX_POSITIONS: usize = 4_000_000;
const BATCH: usize = 8192;
const RATE: f32 = 3.0;
/// Pulls the weights of rare cases towards zero.
const SHRINKAGE: f32 = 2e-10;
const UNIT: f32 = Score::LOG_ODDS_UNIT as f32;

type Example = (Features, f32);

/// Improves on `start` for some epochs. `on_epoch` hears of each.
pub fn tune(
    start: &Weights,
    data: &Dataset,
    epochs: u32,
    on_epoch: &mut dyn FnMut(Epoch),
) -> Weights {
    let (training, validation) = (examples(&data.training), examples(&data.validation));
    let mut adam =
        Adam::new(start.values().as_flattened().iter().map(|&value| value.into()).collect());
    let batches = training.len().div_ceil(BATCH) as u64;
    for epoch in 0..u64::from(epochs) {
        let mut loss = 0.0;
        for (index, batch) in (0..).zip(training.chunks(BATCH)) {
            let mut gradient: Vec<f32> =
                adam.values.iter().map(|value| SHRINKAGE * value).collect();
            loss += add_gradient(&adam.values, batch, &mut gradient);
            let rate = adam::scheduled(RATE, epoch * batches + index, u64::from(epochs) * batches);
            adam.step(&gradient, rate, 0.0, i16::MAX.into());
        }
        let validation_loss = add_gradient(&adam.values, &validation, &mut adam.values.clone());
        on_epoch(Epoch {
            number: epoch as u32 + 1,
            training_loss: loss / training.len().max(1) as f64,
            validation_loss: validation_loss / validation.len().max(1) as f64,
        });
    }
    let mut weights = start.clone();
    for (weight, value) in weights.values_mut().as_flattened_mut().iter_mut().zip(adam.values) {
        *weight = value.round() as i16;
    }
    let model = Model::Classical(Arc::new(weights.clone()));
    weights.set_pawn_value(calibrate::pawn_value(&model, &data.training));
    weights
}

fn examples(samples: &[Sample]) -> Vec<Example> {
    let example = |sample: &Sample| Some((Features::of(&sample.position())?, sample.target));
    samples[..samples.len().min(MAX_POSITIONS)].par_iter().filter_map(example).collect()
}

/// Adds the batch's mean gradient, and returns its summed loss.
fn add_gradient(values: &[f32], batch: &[Example], gradient: &mut [f32]) -> f64 {
    let (values, gradient) = (values.as_chunks::<2>().0, gradient.as_chunks_mut::<2>().0);
    let mut total = 0.0;
    for (features, target) in batch {
        let shares = [features.middlegame, 1.0 - features.middlegame];
        let terms =
            features.counts.iter().map(|&(index, count)| (usize::from(index), f32::from(count)));
        let blend = |[middlegame, endgame]: [f32; 2]| middlegame * shares[0] + endgame * shares[1];
        let score: f32 = terms.clone().map(|(index, count)| count * blend(values[index])).sum();
        let (loss, slope) = adam::loss_and_slope(score / UNIT, *target);
        let slopes = shares.map(|share| share * slope / UNIT / batch.len() as f32);
        for (index, count) in terms {
            gradient[index][0] += count * slopes[0];
            gradient[index][1] += count * slopes[1];
        }
        total += f64::from(loss);
    }
    total
}
