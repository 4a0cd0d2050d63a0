//! A network as one list of real numbers, and its conversion to and from the engine's integers.

use std::ops::Range;

use fastrand::Rng;
use gerenuk_eval::nnue::{ONE, Parameters, Shape};

/// The trainer works on this many neurons at once, which fit in registers.
pub const TILE: usize = 64;
const FIRST_INPUT_WEIGHTS: f32 = 0.08;
/// A squared activation has no slope at zero, so neurons start a little above it.
const FIRST_BIAS: f32 = 0.1;
const MAX_OUTPUT_SCALE: f32 = 1024.0;

/// The parts of the list, in order.
pub struct Layers<'a> {
    /// A row for each input, one for the biases, and in a tutor one for each fact.
    pub inputs: &'a [f32],
    pub outputs: &'a [f32],
    pub output_biases: &'a [f32],
}

impl<'a> Layers<'a> {
    #[inline(always)]
    pub fn of(shape: &Shape, values: &'a [f32]) -> Self {
        let outputs = outputs_within(shape, values.len());
        Self {
            inputs: &values[..outputs.start],
            output_biases: &values[outputs.end..],
            outputs: &values[outputs],
        }
    }
}

/// That of a network that plays, which has no rows for facts.
pub fn length(shape: &Shape) -> usize {
    (shape.inputs() + 1 + 2 * shape.output_buckets) * shape.width + shape.output_buckets
}

/// Where the output weights lie in a list of that length, whatever the network has as inputs.
#[inline(always)]
pub fn outputs_within(shape: &Shape, length: usize) -> Range<usize> {
    let end = length - shape.output_buckets;
    end - 2 * shape.output_buckets * shape.width..end
}

pub fn random(shape: &Shape, random: &mut Rng) -> Vec<f32> {
    let mut uniform = |count: usize, limit: f32| -> Vec<f32> {
        (0..count).map(|_| limit * (2.0 * random.f32() - 1.0)).collect()
    };
    // The buckets start alike, so that a neuron means the same in each.
    let buckets = shape.king_bucket_count();
    let inputs =
        uniform(shape.inputs() / buckets * shape.width, FIRST_INPUT_WEIGHTS).repeat(buckets);
    let outputs =
        uniform(2 * shape.width, (shape.width as f32).sqrt().recip()).repeat(shape.output_buckets);
    [inputs, vec![FIRST_BIAS; shape.width], outputs, vec![0.0; shape.output_buckets]].concat()
}

pub fn from_parameters(parameters: &Parameters) -> Vec<f32> {
    let (one, scale) = (f32::from(ONE), f32::from(parameters.output_scale));
    let inputs = parameters.input_weights.iter().chain(&parameters.input_biases);
    (inputs.map(|&weight| f32::from(weight) / one))
        .chain(parameters.output_weights.iter().map(|&weight| f32::from(weight) / scale))
        .chain(parameters.output_biases.iter().map(|&bias| bias as f32 / (one * scale)))
        .collect()
}

/// The finest scale at which these output weights fit the engine's products.
fn finest_scale(outputs: &[f32]) -> f32 {
    let largest = outputs.iter().fold(0.0, |largest: f32, weight| largest.max(weight.abs()));
    (f32::from(Parameters::MAX_OUTPUT_WEIGHT) / largest).min(MAX_OUTPUT_SCALE).floor()
}

/// The finest that is a power of two, so that weights once rounded to it stay exact.
pub fn settled_scale(outputs: &[f32]) -> f32 {
    (1 << (finest_scale(outputs) as u32).max(1).ilog2()) as f32
}

/// Rounds the output weights to numbers that the engine can hold exactly.
pub fn settle_outputs(shape: &Shape, values: &mut [f32]) {
    let places = outputs_within(shape, values.len());
    let scale = settled_scale(&values[places.clone()]);
    for weight in &mut values[places] {
        *weight = (*weight * scale).round_ties_even() / scale;
    }
}

/// Keeps settled output weights exactly, and rounds others finely. The pawn value is left at 100.
pub fn to_parameters(shape: &Shape, layers: &Layers) -> Parameters {
    let settled = settled_scale(layers.outputs);
    let is_settled = layers.outputs.iter().all(|weight| (weight * settled).fract() == 0.0);
    let scale = if is_settled { settled } else { finest_scale(layers.outputs) };
    let one = f32::from(ONE);
    let round = |values: &[f32], unit: f32| {
        values.iter().map(|v| (v * unit).round_ties_even() as i16).collect()
    };
    let (weights, biases) = layers.inputs.split_at(shape.inputs() * shape.width);
    Parameters {
        shape: shape.clone(),
        output_scale: scale as u16,
        pawn_value: 100,
        input_weights: round(weights, one),
        input_biases: round(biases, one),
        output_weights: round(layers.outputs, scale),
        output_biases: layers
            .output_biases
            .iter()
            .map(|bias| (bias * one * scale).round() as i32)
            .collect(),
    }
}
