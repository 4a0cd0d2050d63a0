//! A network that is being trained on a device. `kernels/trainer.cu` has the outline of a step.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gerenuk_eval::nnue;
use gerenuk_learn::internals::{Adam, Sample};

use crate::{
    device::{Address, Buffer, Device, Product, Program},
    error::Result,
    layout::Shape,
    ring::{Ring, Samples},
    source::{Source, same_sizes},
};

/// The slopes of the first layer's sums are this many times too large while they are halves.
pub const MAGNIFICATION: f32 = 256.0;
const BUCKET_INPUTS: usize = 768;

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
    rounded_weights: Address,
    values: Address,
    means: Address,
    variances: Address,
    slopes: Address,
    loss: Address,
    batch_size: u32,
    king_buckets: u32,
    output_buckets: u32,
    rate: f32,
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
    width: usize,
    output_buckets: u32,
    shape: Buffer<Shape>,
    batch: Buffer<Drawn>,
    group_sizes: Buffer<u32>,
    inputs: Buffer<u16>,
    sums: Buffer<u16>,
    rounded_weights: Buffer<u16>,
    pub values: Buffer<f32>,
    means: Buffer<f32>,
    variances: Buffer<f32>,
    pub slopes: Buffer<f32>,
    loss: Buffer<f32>,
}

impl Learner {
    pub fn source(width: usize) -> Result<Source> {
        Source::new("trainer.cu", width, &same_sizes!(Shape, Sample, Ring, Drawn, StepJob))
    }

    /// All its numbers are zero until [`Learner::load`].
    pub fn new(device: &Device, shape: &nnue::Shape) -> Result<Self> {
        const PURPOSE: &str = "training";
        let (batch_size, width) = (device.scale().batch_size as usize, shape.width);
        let numbers = (shape.inputs() + 1) * width + (2 * width + 1) * shape.output_buckets;
        Ok(Self {
            program: device.compile(&Self::source(width)?)?,
            width,
            output_buckets: shape.output_buckets as u32,
            shape: device.copy_of(&[Shape::of(shape)], PURPOSE)?,
            batch: device.zeros(batch_size, PURPOSE)?,
            group_sizes: device.zeros(shape.king_bucket_count(), PURPOSE)?,
            inputs: device.zeros(2 * batch_size * BUCKET_INPUTS, PURPOSE)?,
            sums: device.zeros(2 * batch_size * width, PURPOSE)?,
            rounded_weights: device.zeros(shape.inputs() * width, PURPOSE)?,
            values: device.zeros(numbers, PURPOSE)?,
            means: device.zeros(numbers, PURPOSE)?,
            variances: device.zeros(numbers, PURPOSE)?,
            slopes: device.zeros(numbers, PURPOSE)?,
            loss: device.zeros(1, PURPOSE)?,
        })
    }

    pub fn load(&self, adam: &Adam) -> Result<()> {
        self.values.write(0, &adam.values)?;
        self.means.write(0, &adam.means)?;
        self.variances.write(0, &adam.variances)
    }

    pub fn save(&self) -> Result<Adam> {
        Ok(Adam {
            values: self.values.read_all()?,
            means: self.means.read_all()?,
            variances: self.variances.read_all()?,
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
        self.slopes.clear()?;
        self.group_sizes.clear()?;
        launch("publish", lanes(self.rounded_weights.len()))?;
        launch("draw", job.batch_size.div_ceil(32))?;
        launch("expand", job.batch_size)?;
        let groups = self.groups(job.batch_size)?;
        groups.iter().try_for_each(|group| self.program.device.multiply(&self.forward(group)))?;
        launch("score", self.program.device.scale().warps.max(job.output_buckets))?;
        if rate.is_some() {
            for group in &groups {
                self.program.device.multiply(&self.backward(group, job.batch_size))?;
            }
            launch("sum_bias_slopes", lanes(self.group_sizes.len() * self.width))?;
            if self.group_sizes.len() > 1 {
                launch("share_slopes", lanes(BUCKET_INPUTS * self.width))?;
            }
            launch("descend", lanes(self.values.len()))?;
        }
        Ok(())
    }

    fn job(&self, walk: &Walk, places: Range<u64>, rate: f32) -> StepJob {
        let batch_size = places.end - places.start;
        assert!((1..=self.batch_size()).contains(&batch_size) && walk.len() > 0);
        StepJob {
            shape: self.shape.address(),
            ring: walk.samples.ring(),
            window_start: walk.window.start,
            window_length: walk.len(),
            first_place: places.start,
            stride: walk.stride,
            batch: self.batch.address(),
            group_sizes: self.group_sizes.address(),
            inputs: self.inputs.address(),
            sums: self.sums.address(),
            rounded_weights: self.rounded_weights.address(),
            values: self.values.address(),
            means: self.means.address(),
            variances: self.variances.address(),
            slopes: self.slopes.address(),
            loss: self.loss.address(),
            batch_size: batch_size as u32,
            king_buckets: self.group_sizes.len() as u32,
            output_buckets: self.output_buckets,
            rate,
        }
    }

    /// Those that have rows. With one bucket there is no need to wait for the device's count.
    fn groups(&self, batch_size: u32) -> Result<Vec<Group>> {
        let sizes = match self.group_sizes.len() {
            1 => vec![2 * batch_size],
            _ => self.group_sizes.read_all()?,
        };
        let (mut groups, mut first) = (Vec::new(), 0);
        for (bucket, rows) in sizes.into_iter().enumerate().filter(|&(_, rows)| rows > 0) {
            let (count, weights) = (rows as usize, BUCKET_INPUTS * self.width);
            groups.push(Group {
                rows,
                inputs: self.inputs.part(first * BUCKET_INPUTS, count * BUCKET_INPUTS),
                sums: self.sums.part(first * self.width, count * self.width),
                weights: self.rounded_weights.part(bucket * weights, weights),
                slopes: self.slopes.part(bucket * weights, weights),
            });
            first += count;
        }
        Ok(groups)
    }

    /// BLAS reads our rows as columns, so this is `inputs × weights` with all three transposed.
    fn forward(&self, group: &Group) -> Product {
        Product {
            left: group.weights,
            right: group.inputs,
            right_is_transposed: false,
            result: group.sums,
            result_is_half: true,
            rows: self.width as u32,
            columns: group.rows,
            terms: BUCKET_INPUTS as u32,
            factor: 1.0,
        }
    }

    fn backward(&self, group: &Group, batch_size: u32) -> Product {
        Product {
            left: group.sums,
            right: group.inputs,
            right_is_transposed: true,
            result: group.slopes,
            result_is_half: false,
            rows: self.width as u32,
            columns: BUCKET_INPUTS as u32,
            terms: group.rows,
            factor: 1.0 / (MAGNIFICATION * batch_size as f32),
        }
    }
}

/// The rows of a batch that use one king bucket, and that bucket's part of the network.
struct Group {
    rows: u32,
    inputs: Address,
    sums: Address,
    weights: Address,
    slopes: Address,
}
