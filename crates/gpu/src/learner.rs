//! A network that is being trained on a device. `kernels/trainer.cu` has the outline of a step.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gerenuk_eval::{internals::NetworkFile, lookout, nnue};
use gerenuk_learn::{
    internals::{Adam, Sample, finished_network, settled_scale},
    lookout::{finished, gradient::Weights},
};

use crate::{
    device::{Address, Buffer, Device, Product, Program},
    error::Result,
    layout::{LOOKOUT_WORDS, Shape},
    ring::{Ring, Samples},
    source::{Build, Source, same_sizes},
};

/// The slopes of the first layer's sums are this many times too large while they are halves.
pub const MAGNIFICATION: f32 = 256.0;
/// The network answers mostly for the error of itself and its lookout together. This share is for
/// its own, so that the lookout takes over nothing that it can know, and a search can do without.
pub const OWN_SHARE: f32 = 0.2;
/// Of the lookout's slopes.
pub const LOOKOUT_COPIES: usize = 16;
/// Its rows, and the allowance for glimpses.
const LOOKOUT_NUMBERS: usize = (lookout::ROWS + 1) * lookout::WIDTH;
const BUCKET_INPUTS: usize = 768;
/// A batch has this many tiles for each king bucket, whose last one is partly wasted.
const TILES_PER_BUCKET: usize = 4;
/// Fewer would leave multiprocessors idle in the backward product.
const FEWEST_TILES: usize = 16;
/// Output buckets are unequal, so `score` has this many times the warps that run at once.
const SCORING_WAVES: u32 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Sighting([[u32; 30]; 4]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Drawn([u32; 12]);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StepJob {
    shape: Address,
    ring: Ring,
    window_start: u64,
    window_length: u64,
    first_place: u64,
    stride: u64,
    batch: Address,
    group_sizes: Address,
    inputs: Address,
    sums: Address,
    tile_weights: Address,
    tile_slopes: Address,
    lookout: Address,
    sightings: Address,
    lookout_slopes: Address,
    values: Address,
    means: Address,
    variances: Address,
    slopes: Address,
    loss: Address,
    batch_size: u32,
    tile_rows: u32,
    king_buckets: u32,
    output_buckets: u32,
    rate: f32,
    output_scale: f32,
}

/// A walk through some samples, in strides that visit each once and then begin again.
pub struct Walk<'a> {
    pub samples: &'a Samples,
    pub window: Range<u64>,
    pub stride: u64,
}

impl Walk<'_> {
    pub fn len(&self) -> u64 {
        self.window.end - self.window.start
    }
}

pub struct Learner {
    program: Program,
    shape: nnue::Shape,
    tile_rows: usize,
    scoring_warps: u32,
    has_lookout: bool,
    output_scale: Option<f32>,
    views: Buffer<Shape>,
    batch: Buffer<Drawn>,
    group_sizes: Buffer<u32>,
    inputs: Buffer<u16>,
    sums: Buffer<u16>,
    tile_weights: Buffer<u16>,
    tile_slopes: Buffer<f32>,
    lookout: Buffer<u32>,
    sightings: Buffer<Sighting>,
    lookout_slopes: Buffer<f32>,
    /// The network's numbers, and then the lookout's.
    pub values: Buffer<f32>,
    means: Buffer<f32>,
    variances: Buffer<f32>,
    pub slopes: Buffer<f32>,
    loss: Buffer<f32>,
}

impl Learner {
    pub fn source(width: usize) -> Result<Source> {
        let checks = same_sizes!(Shape, Sample, Ring, Drawn, Sighting, StepJob);
        Source::new("trainer.cu", Build { width, plays_lookouts: false }, &checks)
    }

    /// All its numbers are zero until [`Learner::load`].
    pub fn new(device: &Device, shape: &nnue::Shape) -> Result<Self> {
        const PURPOSE: &str = "training";
        let (batch_size, width) = (device.scale().batch_size as usize, shape.width);
        let buckets = shape.king_bucket_count();
        let tile_rows = (2 * batch_size).div_ceil(FEWEST_TILES.max(TILES_PER_BUCKET * buckets));
        let tiles = (2 * batch_size).div_ceil(tile_rows) + buckets - 1;
        let numbers =
            (shape.inputs() + 1) * width + (2 * width + 1) * shape.output_buckets + LOOKOUT_NUMBERS;
        let program = device.compile(&Self::source(width)?)?;
        let scoring_warps = SCORING_WAVES * program.resident_warps("score")?;
        Ok(Self {
            program,
            scoring_warps: scoring_warps.max(shape.output_buckets as u32),
            shape: shape.clone(),
            tile_rows,
            has_lookout: false,
            output_scale: None,
            views: device.copy_of(&[Shape::of(shape)], PURPOSE)?,
            batch: device.zeros(batch_size, PURPOSE)?,
            group_sizes: device.zeros(buckets, PURPOSE)?,
            inputs: device.zeros(tiles * tile_rows * BUCKET_INPUTS, PURPOSE)?,
            sums: device.zeros(tiles * tile_rows * width, PURPOSE)?,
            tile_weights: device.zeros(tiles * BUCKET_INPUTS * width, PURPOSE)?,
            tile_slopes: device.zeros(tiles * BUCKET_INPUTS * width, PURPOSE)?,
            lookout: device.zeros(LOOKOUT_WORDS, PURPOSE)?,
            sightings: device.zeros(batch_size, PURPOSE)?,
            lookout_slopes: device.zeros(LOOKOUT_COPIES * LOOKOUT_NUMBERS, PURPOSE)?,
            values: device.zeros(numbers, PURPOSE)?,
            means: device.zeros(numbers, PURPOSE)?,
            variances: device.zeros(numbers, PURPOSE)?,
            slopes: device.zeros(numbers, PURPOSE)?,
            loss: device.zeros(1, PURPOSE)?,
        })
    }

    /// How many numbers the network has, without its lookout.
    pub fn length(&self) -> usize {
        self.values.len() - LOOKOUT_NUMBERS
    }

    pub fn load(&self, adam: &Adam) -> Result<()> {
        self.values.write(0, &adam.values)?;
        self.means.write(0, &adam.means)?;
        self.variances.write(0, &adam.variances)
    }

    pub fn save(&self) -> Result<Adam> {
        Ok(Adam {
            values: self.values.read(0, self.length())?,
            means: self.means.read(0, self.length())?,
            variances: self.variances.read(0, self.length())?,
        })
    }

    pub fn has_lookout(&self) -> bool {
        self.has_lookout
    }

    /// From now on, a lookout that starts from these weights learns beside the network.
    pub fn add_lookout(&mut self, weights: &[f32]) -> Result<()> {
        self.has_lookout = true;
        self.values.write(self.length(), weights)
    }

    /// From now on, the output weights are used as the engine will round them, at the finest scale
    /// that they fit today. It waits for the device.
    pub fn round_outputs(&mut self) -> Result<()> {
        let places = self.output_places();
        self.output_scale = Some(settled_scale(&self.values.read(places.start, places.len())?));
        Ok(())
    }

    fn output_places(&self) -> Range<usize> {
        let end = self.length() - self.shape.output_buckets;
        end - 2 * self.shape.output_buckets * self.shape.width..end
    }

    /// The network as it stands, with the value of a pawn in those samples.
    pub fn network(&self, samples: &[Sample]) -> Result<NetworkFile> {
        let mut values = self.values.read_all()?;
        let lookout = values.split_off(self.length());
        if let Some(scale) = self.output_scale {
            let most = f32::from(nnue::Parameters::MAX_OUTPUT_WEIGHT);
            for weight in &mut values[self.output_places()] {
                *weight = (*weight * scale).round_ties_even().clamp(-most, most) / scale;
            }
        }
        Ok(if self.has_lookout {
            let parameters = finished_network(&self.shape, &values, &[]);
            finished(parameters, Weights::of(&lookout).rounded(), samples)
        } else {
            finished_network(&self.shape, &values, samples).into()
        })
    }

    pub fn batch_size(&self) -> u64 {
        self.batch.len() as u64
    }

    /// The loss summed over the samples since the last call. It waits for the device.
    pub fn take_loss(&self) -> Result<f64> {
        let loss = self.loss.read_all()?[0];
        self.loss.clear()?;
        Ok(loss.into())
    }

    /// Scores the samples at those places of the walk, which are at most a batch. With a rate, it
    /// also learns from them.
    pub fn step(&self, walk: &Walk, places: Range<u64>, rate: Option<f32>) -> Result<()> {
        let job = self.job(walk, places, rate.unwrap_or(0.0));
        let launch = |kernel, warps| self.program.launch(kernel, warps, &job);
        let lanes = |count: usize| count.div_ceil(32) as u32;
        let (device, buckets) = (&self.program.device, self.group_sizes.len());
        let bucket_weights = BUCKET_INPUTS * self.shape.width;
        self.slopes.clear()?;
        self.group_sizes.clear()?;
        launch("draw", job.batch_size.div_ceil(32))?;
        if self.has_lookout {
            launch("publish_lookout", lanes(LOOKOUT_WORDS))?;
            launch("describe", job.batch_size)?;
        }
        launch("expand", job.batch_size)?;
        launch("publish", lanes(bucket_weights / 2))?;
        device.multiply(&self.forward())?;
        launch("score", self.scoring_warps)?;
        if rate.is_none() {
            return self.lookout_slopes.clear();
        }
        launch("pad", (buckets * self.tile_rows) as u32)?;
        device.multiply(&self.backward(job.batch_size))?;
        launch("gather_slopes", lanes(bucket_weights))?;
        launch("sum_bias_slopes", lanes(buckets * self.shape.width))?;
        if buckets > 1 {
            launch("share_slopes", lanes(bucket_weights))?;
        }
        if self.has_lookout {
            launch("spread_slopes", job.batch_size)?;
            launch("gather_lookout_slopes", lanes(LOOKOUT_NUMBERS))?;
        }
        launch("descend", lanes(self.values.len()))
    }

    fn job(&self, walk: &Walk, places: Range<u64>, rate: f32) -> StepJob {
        let batch_size = places.end - places.start;
        assert!((1..=self.batch_size()).contains(&batch_size) && walk.len() > 0);
        StepJob {
            shape: self.views.address(),
            ring: walk.samples.ring(),
            window_start: walk.window.start,
            window_length: walk.len(),
            first_place: places.start,
            stride: walk.stride,
            batch: self.batch.address(),
            group_sizes: self.group_sizes.address(),
            inputs: self.inputs.address(),
            sums: self.sums.address(),
            tile_weights: self.tile_weights.address(),
            tile_slopes: self.tile_slopes.address(),
            lookout: if self.has_lookout { self.lookout.address() } else { 0 },
            sightings: self.sightings.address(),
            lookout_slopes: self.lookout_slopes.address(),
            values: self.values.address(),
            means: self.means.address(),
            variances: self.variances.address(),
            slopes: self.slopes.address(),
            loss: self.loss.address(),
            batch_size: batch_size as u32,
            tile_rows: self.tile_rows as u32,
            king_buckets: self.group_sizes.len() as u32,
            output_buckets: self.shape.output_buckets as u32,
            rate,
            output_scale: self.output_scale.unwrap_or(0.0),
        }
    }

    fn tiles(&self) -> u32 {
        (self.inputs.len() / (self.tile_rows * BUCKET_INPUTS)) as u32
    }

    /// BLAS reads our rows as columns, so this is `inputs × weights` with all three transposed.
    fn forward(&self) -> Product {
        Product {
            left: self.tile_weights.address(),
            right: self.inputs.address(),
            right_is_transposed: false,
            result: self.sums.address(),
            result_is_half: true,
            rows: self.shape.width as u32,
            columns: self.tile_rows as u32,
            terms: BUCKET_INPUTS as u32,
            count: self.tiles(),
            factor: 1.0,
        }
    }

    fn backward(&self, batch_size: u32) -> Product {
        Product {
            left: self.sums.address(),
            right: self.inputs.address(),
            right_is_transposed: true,
            result: self.tile_slopes.address(),
            result_is_half: false,
            rows: self.shape.width as u32,
            columns: BUCKET_INPUTS as u32,
            terms: self.tile_rows as u32,
            count: self.tiles(),
            factor: 1.0 / (MAGNIFICATION * batch_size as f32),
        }
    }
}
