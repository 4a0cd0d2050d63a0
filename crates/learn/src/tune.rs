//! Fitting the weights of the classical evaluation, or of a tiny edition's, by gradient descent.

use gerenuk_chess::{Color, Piece, Position, Square};
use gerenuk_eval::{
    Score,
    classical::{Features, Weights},
};
use gerenuk_tiny::Edition;
use rayon::prelude::*;

use crate::{
    Dataset, Epoch,
    adam::{self, Adam},
    calibrate, loss,
    sample::Sample,
};

/// A few thousand weights need no more positions than this.
const MAX_POSITIONS: usize = 4_000_000;
const BATCH: usize = 8192;
const CLASSICAL: Descent = Descent {
    rate: 3.0,
    shrinkage: 2e-10,
    unit: Score::LOG_ODDS_UNIT as f32,
    limit: i16::MAX as f32,
};
/// Small weights also compress better.
const TINY: Descent = Descent {
    rate: 0.5,
    shrinkage: 4e-9,
    unit: Edition::LOG_ODDS_UNIT,
    limit: Edition::MAX_WEIGHT as f32,
};
/// A tiny edition's first weights are for material, and count for so much that the others must make
/// up for their rounding.
const COARSE_WEIGHTS: usize = 5;

/// How a sum of weights is fitted.
struct Descent {
    rate: f32,
    /// Pulls the weights of rare cases towards zero.
    shrinkage: f32,
    /// The score at which the odds are e to 1.
    unit: f32,
    limit: f32,
}

/// What is counted in a position, with the share of the middlegame and the target.
struct Example {
    counts: Vec<(u16, i16)>,
    middlegame: f32,
    target: f32,
}

/// Improves on `start` for some epochs. `on_epoch` hears of each.
pub fn tune(
    start: &Weights,
    data: &Dataset,
    epochs: u32,
    on_epoch: &mut dyn FnMut(Epoch),
) -> Weights {
    let example = |sample: &Sample| {
        let Features { counts, middlegame, .. } = Features::of(&sample.position())?;
        Some(Example { counts, middlegame, target: sample.target })
    };
    let mut adam =
        Adam::new(start.values().as_flattened().iter().map(|&value| value.into()).collect());
    CLASSICAL.run(&mut adam, &examples(data, &example), epochs, &|_, _| (), on_epoch);
    let mut weights = start.clone();
    for (weight, value) in weights.values_mut().as_flattened_mut().iter_mut().zip(adam.values) {
        *weight = value.round() as i16;
    }
    let pawn_value = calibrate::pawn_value(&|position| weights.evaluate(position), &data.training);
    weights.set_pawn_value(pawn_value);
    weights
}

/// Fits a tiny edition's weights from nothing, and returns the text of its `weights.rs`.
pub fn tune_tiny(
    edition: Edition,
    data: &Dataset,
    epochs: u32,
    on_epoch: &mut dyn FnMut(Epoch),
) -> String {
    let example = |sample: &Sample| {
        let seen = |(piece, square): (Piece, Square)| {
            (
                piece.role().index(),
                square.relative_to(sample.turn).index(),
                piece.color() == sample.turn,
            )
        };
        let trace = edition.trace(sample.men().map(seen));
        let counts = (0..).zip(trace.counts).filter(|term| term.1 != 0);
        let mut counts: Vec<_> = counts.map(|(index, count)| (index, count as i16)).collect();
        counts.shrink_to_fit();
        Some(Example { counts, middlegame: trace.middlegame, target: sample.target })
    };
    let mut adam = Adam::new(vec![0.0; 2 * edition.trace(start_men()).counts.len()]);
    let round_coarse = |values: &mut [f32], done: f32| {
        if done > 0.5 {
            values[..2 * COARSE_WEIGHTS].iter_mut().for_each(|value| *value = value.round());
        }
    };
    TINY.run(&mut adam, &examples(data, &example), epochs, &round_coarse, on_epoch);
    let weights: Vec<_> = adam.values.iter().map(|value| value.round() as i8).collect();
    Edition::weights_file(weights.as_chunks().0)
}

/// The men of the starting position, which ask for every role's weights.
fn start_men() -> impl Iterator<Item = (usize, usize, bool)> {
    let men: Vec<_> = Position::default().men().collect();
    men.into_iter().map(|(piece, square)| {
        (piece.role().index(), square.index(), piece.color() == Color::White)
    })
}

/// Those to train on, and those held out.
fn examples(
    data: &Dataset,
    example: &(dyn Fn(&Sample) -> Option<Example> + Sync),
) -> [Vec<Example>; 2] {
    [&data.training, &data.validation].map(|samples| {
        samples[..samples.len().min(MAX_POSITIONS)].par_iter().filter_map(example).collect()
    })
}

impl Descent {
    /// `constrain` may change the values after each step, given the share of the run that is done.
    fn run(
        &self,
        adam: &mut Adam,
        [training, validation]: &[Vec<Example>; 2],
        epochs: u32,
        constrain: &dyn Fn(&mut [f32], f32),
        on_epoch: &mut dyn FnMut(Epoch),
    ) {
        let (mut step, steps) = (0, u64::from(epochs) * training.len().div_ceil(BATCH) as u64);
        for number in 1..=epochs {
            let mut loss = 0.0;
            for batch in training.chunks(BATCH) {
                let mut gradient: Vec<_> =
                    adam.values.iter().map(|value| self.shrinkage * value).collect();
                loss += self.add_gradient(&adam.values, batch, &mut gradient);
                adam.step(&gradient, adam::scheduled(self.rate, step, steps), 0.0, self.limit);
                step += 1;
                constrain(&mut adam.values, step as f32 / steps as f32);
            }
            let validation_loss =
                self.add_gradient(&adam.values, validation, &mut adam.values.clone());
            on_epoch(Epoch {
                number,
                training_loss: loss / training.len().max(1) as f64,
                validation_loss: validation_loss / validation.len().max(1) as f64,
            });
        }
    }

    /// Adds the batch's mean gradient, and returns its summed loss.
    fn add_gradient(&self, values: &[f32], batch: &[Example], gradient: &mut [f32]) -> f64 {
        let (values, gradient) = (values.as_chunks::<2>().0, gradient.as_chunks_mut::<2>().0);
        let mut total = 0.0;
        for Example { counts, middlegame, target } in batch {
            let shares = [*middlegame, 1.0 - middlegame];
            let terms = counts.iter().map(|&(index, count)| (usize::from(index), f32::from(count)));
            let blend =
                |[middlegame, endgame]: [f32; 2]| middlegame * shares[0] + endgame * shares[1];
            let score: f32 = terms.clone().map(|(index, count)| count * blend(values[index])).sum();
            let (loss, slope) = loss::squared(score / self.unit, *target);
            let slopes = shares.map(|share| share * slope / self.unit / batch.len() as f32);
            for (index, count) in terms {
                gradient[index][0] += count * slopes[0];
                gradient[index][1] += count * slopes[1];
            }
            total += f64::from(loss);
        }
        total
    }
}
