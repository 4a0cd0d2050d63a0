//! The forward and backward pass. They are plain loops over tiles, which the compiler turns into
//! the vectors of whichever instruction set they are inlined into.

use bytemuck::{Pod, Zeroable};
use gerenuk_eval::nnue::{ONE, Shape};

use super::layers::{self, Layers, TILE};
use crate::{loss, sample::Sample};

/// Aligned, since a vector that straddles two cache lines costs double.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Reals([f32; TILE]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Integers([i16; TILE]);

/// The network with its first layer rounded as the engine has it. That halves the memory that the
/// forward pass reads, and lets training make up for the rounding.
pub struct Rounded {
    shape: Shape,
    inputs: Vec<Integers>,
    outputs: Vec<Reals>,
    output_biases: Vec<f32>,
}

impl Rounded {
    pub fn new(shape: &Shape) -> Self {
        let sizes = layers::sizes(shape);
        Self {
            shape: shape.clone(),
            inputs: bytemuck::zeroed_vec(sizes.inputs / TILE),
            outputs: bytemuck::zeroed_vec(sizes.outputs / TILE),
            output_biases: vec![0.0; sizes.output_biases],
        }
    }

    #[inline(always)]
    pub fn copy_from(&mut self, values: &[f32]) {
        // Adding this leaves the nearest integer in a number's low bits, with no slow conversion.
        const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
        let layers = Layers::of(&self.shape, values);
        let inputs: &mut [i16] = bytemuck::cast_slice_mut(&mut self.inputs);
        for (rounded, value) in inputs.iter_mut().zip(layers.inputs) {
            *rounded = (value * f32::from(ONE) + ROUNDER).to_bits() as i16;
        }
        bytemuck::cast_slice_mut(&mut self.outputs).copy_from_slice(layers.outputs);
        self.output_biases.copy_from_slice(layers.output_biases);
    }
}

/// The first tile of each row that a sample switches on, for the side to move and for the other.
struct Rows {
    starts: [[usize; 33]; 2],
    count: usize,
    bucket: usize,
}

impl Rows {
    #[inline(always)]
    fn fill(&mut self, shape: &Shape, sample: &Sample, biases: usize) {
        let tiles = shape.width / TILE;
        let ours = shape.view(sample.turn, sample.kings[sample.turn.index()]);
        let theirs = shape.view(!sample.turn, sample.kings[(!sample.turn).index()]);
        let mut men = 0;
        for (piece, square) in sample.men() {
            self.starts[0][men] = ours.input(piece, square) * tiles;
            self.starts[1][men] = theirs.input(piece, square) * tiles;
            men += 1;
        }
        (self.starts[0][men], self.starts[1][men]) = (biases, biases);
        (self.count, self.bucket) = (men + 1, shape.output_bucket(men as u32));
    }
}

/// The slope of the loss in each of a network's numbers.
#[derive(Clone)]
pub struct Gradient {
    /// In the order of [`Layers`], padded to a whole tile.
    slopes: Vec<Reals>,
    /// The clipped accumulators of the current sample.
    activations: Vec<Reals>,
    /// Summed over the samples.
    pub loss: f64,
}

impl Gradient {
    pub fn new(shape: &Shape) -> Self {
        let sizes = layers::sizes(shape);
        let tiles = (sizes.inputs + sizes.outputs + sizes.output_biases).div_ceil(TILE);
        let activations = bytemuck::zeroed_vec(2 * shape.width / TILE);
        Self { slopes: bytemuck::zeroed_vec(tiles), activations, loss: 0.0 }
    }

    #[inline(always)]
    pub fn slopes(&self) -> &[f32] {
        bytemuck::cast_slice(&self.slopes)
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for (sum, tile) in self.slopes.iter_mut().zip(&other.slopes) {
            add_to(sum, tile);
        }
        self.loss += other.loss;
    }

    /// Replaces it with the samples' summed gradient, times `scale`.
    #[inline(always)]
    pub fn compute(&mut self, network: &Rounded, samples: &[Sample], scale: f32) {
        bytemuck::fill_zeroes(&mut self.slopes);
        self.loss = 0.0;
        let biases = network.inputs.len() - network.shape.width / TILE;
        let mut rows = Rows { starts: [[0; 33]; 2], count: 0, bucket: 0 };
        for sample in samples {
            rows.fill(&network.shape, sample, biases);
            let (loss, slope) = loss::robust(self.forward(network, &rows), sample.target);
            self.backward(network, &rows, slope * scale);
            self.loss += f64::from(loss);
        }
    }

    #[inline(always)]
    fn forward(&mut self, network: &Rounded, rows: &Rows) -> f32 {
        let tiles = network.shape.width / TILE;
        let outputs = &network.outputs[2 * tiles * rows.bucket..];
        let mut products = [0.0; TILE];
        for tile in 0..tiles {
            let mut sums = [[0i16; TILE]; 2];
            for row in 0..rows.count {
                for (sums, starts) in sums.iter_mut().zip(&rows.starts) {
                    for (sum, weight) in sums.iter_mut().zip(&network.inputs[starts[row] + tile].0)
                    {
                        *sum = sum.wrapping_add(*weight);
                    }
                }
            }
            for (sums, at) in sums.iter().zip([tile, tiles + tile]) {
                let (mut activations, weights) = ([0.0; TILE], &outputs[at].0);
                for lane in 0..TILE {
                    activations[lane] =
                        f32::from(sums[lane].clamp(0, ONE)) * (1.0 / f32::from(ONE));
                    products[lane] += activations[lane] * activations[lane] * weights[lane];
                }
                self.activations[at] = Reals(activations);
            }
        }
        network.output_biases[rows.bucket] + sum_by_halves(products)
    }

    #[inline(always)]
    fn backward(&mut self, network: &Rounded, rows: &Rows, slope: f32) {
        // Halfway between the two greatest activations.
        const CLIPPED: f32 = 1.0 - 0.5 / ONE as f32;
        let tiles = network.shape.width / TILE;
        let (inputs, rest) = self.slopes.split_at_mut(network.inputs.len());
        let (outputs, output_biases) = rest.split_at_mut(network.outputs.len());
        output_biases[0].0[rows.bucket] += slope;
        for (side, starts) in rows.starts.iter().enumerate() {
            for tile in 0..tiles {
                let at = (2 * rows.bucket + side) * tiles + tile;
                let (activations, weights) =
                    (self.activations[side * tiles + tile].0, network.outputs[at].0);
                let (mut by_output, mut by_sum) = (Reals::zeroed(), Reals::zeroed());
                for lane in 0..TILE {
                    let activation = activations[lane];
                    by_output.0[lane] = slope * activation * activation;
                    let unclipped = if activation < CLIPPED { activation } else { 0.0 };
                    by_sum.0[lane] = 2.0 * slope * unclipped * weights[lane];
                }
                add_to(&mut outputs[at], &by_output);
                for &start in &starts[..rows.count] {
                    add_to(&mut inputs[start + tile], &by_sum);
                }
            }
        }
    }
}

#[inline(always)]
fn add_to(sums: &mut Reals, terms: &Reals) {
    for (sum, term) in sums.0.iter_mut().zip(&terms.0) {
        *sum += term;
    }
}

/// A sum in an order that suits vectors, and is the same on every machine.
#[inline(always)]
fn sum_by_halves(mut terms: [f32; TILE]) -> f32 {
    for half in [32, 16, 8, 4, 2, 1] {
        for lane in 0..half {
            terms[lane] += terms[lane + half];
        }
    }
    terms[0]
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::{Score, nnue::Network};

    use super::{super::processor::gradient_of, *};

    fn setting() -> (Shape, Vec<f32>, Sample) {
        let shape = Shape { output_buckets: 4, ..Shape::mirrored(128, 4).unwrap() };
        let values = layers::random(&shape, &mut fastrand::Rng::with_seed(3));
        let position =
            "r3k2r/p1pp1pb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/1K1R3R b".parse().unwrap();
        (shape, values, Sample::new(&position, 0.9))
    }

    #[test]
    fn the_trainer_and_the_engine_agree_on_a_position() {
        let (shape, values, sample) = setting();
        let network = Network::new(&layers::to_parameters(&shape, &Layers::of(&shape, &values)));
        let score = network.unwrap().evaluate(&sample.position()).value() as f32;
        let (expected, _) = loss::robust(score / Score::LOG_ODDS_UNIT as f32, sample.target);
        assert!((gradient_of(&shape, &values, &[sample]).0 - f64::from(expected)).abs() < 1e-3);
    }

    #[test]
    fn slopes_equal_finite_differences() {
        let (shape, values, sample) = setting();
        let (_, slopes) = gradient_of(&shape, &values, &[sample]);
        let steep = (0..values.len()).filter(|&index| slopes[index].abs() > 4e-4);
        let steep: Vec<_> = steep.collect();
        assert!(steep.len() > 1000);
        for &index in steep.iter().rev().step_by(37) {
            let step = 1.0 / f32::from(ONE);
            let [above, below] = [step, -step].map(|change| {
                let mut values = values.clone();
                values[index] += change;
                gradient_of(&shape, &values, &[sample]).0 as f32
            });
            let ratio = (above - below) / (2.0 * step) / slopes[index];
            assert!((ratio - 1.0).abs() < 0.05, "number {index}: {ratio}");
        }
    }
}
