//! The backward pass. Like the forward one, it takes a group of samples through one tile after
//! another, and only gathers 16-bit rows: here, the slopes of an input's views.

use bytemuck::Zeroable;
use gerenuk_eval::{nnue::ONE, simd::Cpu};

use super::{
    forward::{Forward, GROUP},
    incidence,
    layers::TILE,
    rounded::{Integers, Reals, Rounded, nearest},
};
use crate::{loss, sample::Sample};

/// The slopes of views are rounded so that this many add up in 16 bits.
const TERMS: usize = 16;
const STEEPEST: f32 = (i16::MAX as usize / TERMS) as f32;
/// The slopes of weights lie far apart, and are fetched this many rows before their turn.
const ROWS_AHEAD: usize = 6;
const CACHE_LINE: usize = 64 / size_of::<f32>();

/// The slope of the loss in each of a network's numbers.
#[derive(Clone)]
pub struct Gradient {
    /// In the order of [`Layers`](super::layers::Layers), padded to a whole tile.
    slopes: Vec<Reals>,
    /// Summed over the samples.
    pub loss: f64,
    /// Going back, the slope of each activation takes its place.
    forward: Forward,
    /// The slope in each sample's output.
    by_outputs: Vec<f32>,
}

impl Gradient {
    pub fn new(network: &Rounded) -> Self {
        // The last is for the output biases.
        let tiles = network.rows() * network.tiles() + network.outputs.len() + 1;
        Self {
            slopes: bytemuck::zeroed_vec(tiles),
            loss: 0.0,
            forward: Forward::new(network),
            by_outputs: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn slopes(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.slopes)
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
    pub fn compute(
        &mut self,
        cpu: impl Cpu,
        network: &Rounded,
        samples: &mut [Sample],
        scale: f32,
    ) {
        bytemuck::fill_zeroes(&mut self.slopes);
        self.loss = 0.0;
        samples.sort_by_cached_key(|sample| incidence::likeness(&network.shape, sample));
        for group in samples.chunks(GROUP) {
            self.forward.run(network, group);
            let steepest = self.compare(network, group, scale);
            for tile in (0..network.tiles()).rev() {
                let units = slope_units(network, tile, steepest);
                self.back_through_outputs(network, tile, &units);
                self.back_through_inputs(cpu, network, tile, &units);
            }
        }
    }

    /// Holds each output against its target. Returns the steepest slope.
    #[inline(always)]
    fn compare(&mut self, network: &Rounded, samples: &[Sample], scale: f32) -> f32 {
        let by_bias = &mut self.slopes.last_mut().expect("the output biases have a tile").0;
        let mut steepest = 0.0f32;
        self.by_outputs.clear();
        for (pass, sample) in self.forward.passes.iter().zip(samples) {
            let (loss, slope) = loss::robust(pass.output(network), sample.target);
            self.loss += f64::from(loss);
            let slope = slope * scale;
            self.by_outputs.push(slope);
            by_bias[pass.bucket] += slope;
            steepest = steepest.max(slope.abs());
        }
        steepest
    }

    #[inline(always)]
    fn back_through_outputs(&mut self, network: &Rounded, tile: usize, units: &Reals) {
        let tiles = network.tiles();
        let by_weights = &mut self.slopes[network.rows() * tiles..];
        let (mut views, mut by_outputs) =
            (&mut self.forward.activations[tile][..], &self.by_outputs[..]);
        for passes in self.forward.passes.chunk_by(|one, next| one.bucket == next.bucket) {
            let bucket_views = views.split_off_mut(..2 * passes.len()).expect("each pass has two");
            let slopes = by_outputs.split_off(..passes.len()).expect("each pass has one");
            for side in 0..2 {
                let at = (2 * passes[0].bucket + side) * tiles + tile;
                let gains: [f32; TILE] =
                    std::array::from_fn(|lane| 2.0 * network.outputs[at].0[lane] / units.0[lane]);
                let mut by_weight = Reals::zeroed();
                for (slope, views) in slopes.iter().zip(bucket_views.as_chunks_mut::<2>().0) {
                    let (activations, slope) = (views[side].0, slope / f32::from(ONE));
                    let mut by_sum = [0; TILE];
                    for lane in 0..TILE {
                        let pull = slope * f32::from(activations[lane]);
                        by_weight.0[lane] += pull * f32::from(activations[lane]);
                        by_sum[lane] = nearest(pull * gains[lane]);
                    }
                    for lane in 0..TILE {
                        views[side].0[lane] = by_sum[lane] & -i16::from(activations[lane] < ONE);
                    }
                }
                add_to(&mut by_weights[at], &Reals(by_weight.0.map(|sum| sum / f32::from(ONE))));
            }
        }
    }

    #[inline(always)]
    fn back_through_inputs(
        &mut self,
        cpu: impl Cpu,
        network: &Rounded,
        tile: usize,
        units: &Reals,
    ) {
        let by_sums = &self.forward.activations[tile][..];
        let (views_of_row, tiles) = (&self.forward.incidence.views_of_row, network.tiles());
        let rows = &self.forward.incidence.used_rows;
        for (place, &row) in rows.iter().enumerate() {
            if let Some(later) = rows.get(place + ROWS_AHEAD) {
                for line in self.slopes[later * tiles + tile].0.chunks(CACHE_LINE) {
                    cpu.prefetch(&line[0]);
                }
            }
            let mut totals = [0i32; TILE];
            for views in views_of_row.get(row).chunks(TERMS) {
                for (total, sum) in totals.iter_mut().zip(Integers::sum(by_sums, views).0) {
                    *total += i32::from(sum);
                }
            }
            let terms = std::array::from_fn(|lane| totals[lane] as f32 * units.0[lane]);
            add_to(&mut self.slopes[row * tiles + tile], &Reals(terms));
        }
    }
}

/// What 1 stands for in each neuron's rounded slopes, so that none can pass [`STEEPEST`].
#[inline(always)]
fn slope_units(network: &Rounded, tile: usize, steepest_output: f32) -> Reals {
    // A new neuron has no output weight yet, and its unit must still have a reciprocal.
    const LEAST: f32 = 1e-24;
    let mut units = Reals([LEAST; TILE]);
    for weights in network.outputs[tile..].iter().step_by(network.tiles()) {
        for (unit, weight) in units.0.iter_mut().zip(&weights.0) {
            *unit = unit.max(2.0 * steepest_output * weight.abs() / STEEPEST);
        }
    }
    units
}

#[inline(always)]
fn add_to(sums: &mut Reals, terms: &Reals) {
    for (sum, term) in sums.0.iter_mut().zip(&terms.0) {
        *sum += term;
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::{
        Score,
        nnue::{Network, Shape},
    };

    use super::{
        super::{
            layers::{self, Layers},
            processor::gradient_of,
        },
        *,
    };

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
    fn copies_of_a_sample_overflow_no_sum_and_fill_several_groups() {
        let (shape, values, sample) = setting();
        let (_, one) = gradient_of(&shape, &values, &[sample]);
        let (_, many) = gradient_of(&shape, &values, &[sample; GROUP + TERMS + 1]);
        let steepest = one.iter().fold(0f32, |most, slope| most.max(slope.abs()));
        assert!(one.iter().zip(many).all(|(one, many)| (one - many).abs() < 1e-3 * steepest));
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
