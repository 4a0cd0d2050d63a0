//! Carrying a network over into a larger shape, so that it need not be learned again.

use gerenuk_eval::nnue::{Parameters, Shape};

use super::layers::{self, Layers};

/// Writes `start` over random `values`. A new bucket copies the one that it was split from. A new
/// neuron keeps its random inputs and has no say in the output, so the scores stay as they were.
pub fn transplant(start: &Parameters, shape: &Shape, values: &mut [f32]) {
    let (old_shape, old_values) = (&start.shape, layers::from_parameters(start));
    let old = Layers::of(old_shape, &old_values);
    let copy_rows = |to: &mut [f32], from: &[f32]| {
        for (to, from) in to.chunks_mut(shape.width).zip(from.chunks(old_shape.width)) {
            to[..from.len()].copy_from_slice(from);
        }
    };
    let places = layers::outputs_within(shape, values.len());
    let (rest, output_biases) = values.split_at_mut(places.end);
    let (inputs, outputs) = rest.split_at_mut(places.start);
    let (weights, biases) = inputs.split_at_mut(shape.inputs() * shape.width);

    let bucket_inputs = shape.inputs() / shape.king_bucket_count();
    for (bucket, weights) in (0..).zip(weights.chunks_mut(bucket_inputs * shape.width)) {
        let square = shape.king_buckets.iter().position(|&other| other == bucket).unwrap_or(0);
        let first_input = bucket_inputs * usize::from(old_shape.king_buckets[square]);
        copy_rows(weights, &old.inputs[first_input * old_shape.width..]);
    }
    copy_rows(biases, &old.inputs[old_shape.inputs() * old_shape.width..]);

    outputs.fill(0.0);
    for (bucket, weights) in outputs.chunks_mut(2 * shape.width).enumerate() {
        let old_bucket = bucket * old_shape.output_buckets / shape.output_buckets;
        copy_rows(weights, &old.outputs[2 * old_bucket * old_shape.width..]);
        output_biases[bucket] = old.output_biases[old_bucket];
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::nnue::Network;

    use super::*;
    use crate::starts;

    #[test]
    fn a_grown_network_gives_the_same_scores() {
        let random = &mut fastrand::Rng::with_seed(1);
        let of = |shape: &Shape, values: &[f32]| {
            layers::to_parameters(shape, &Layers::of(shape, values))
        };
        let small = Shape { output_buckets: 2, ..Shape::mirrored(64, 2).unwrap() };
        let mut values = layers::random(&small, random);
        values.iter_mut().for_each(|value| *value += 0.05 * (random.f32() - 0.5));
        let start = of(&small, &values);
        for buckets in [2, 4, 8, 16] {
            let large = Shape { output_buckets: 8, ..Shape::mirrored(192, buckets).unwrap() };
            let mut values = layers::random(&large, random);
            transplant(&start, &large, &mut values);
            let [before, after] = [&start, &of(&large, &values)].map(|p| Network::new(p).unwrap());
            for _ in 0..100 {
                let position = starts::unusual(random).unwrap_or_else(|| starts::opening(random));
                assert!((before.evaluate(&position) - after.evaluate(&position)).abs() <= 2);
            }
        }
    }
}
