//! Positions to learn from, in a device's memory.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use gerenuk_learn::internals::Sample;

use crate::{
    device::{Address, Buffer, Device},
    error::Result,
};

const UPLOAD_SAMPLES: usize = 1 << 20;
const PURPOSE: &str = "the positions";

/// A [`Sample`], whose last byte is 1 for a glimpse.
pub type SampleBytes = [u8; 32];

/// As the kernels see [`Samples`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Ring {
    samples: Address,
    capacity: u64,
}

/// Samples, numbered as they are made. When it is full, the new replace the oldest.
pub struct Samples {
    buffer: Buffer<SampleBytes>,
    pub made: u64,
}

impl Samples {
    /// The product of two places in it fits 64 bits.
    const MAX_CAPACITY: u64 = 1 << 31;

    /// As many as fit in that many bytes.
    pub fn empty(device: &Device, bytes: u64) -> Result<Self> {
        let capacity = (bytes / size_of::<Sample>() as u64).clamp(1, Self::MAX_CAPACITY);
        Ok(Self { buffer: device.zeros(capacity as usize, PURPOSE)?, made: 0 })
    }

    pub fn copy_of(device: &Device, samples: &[Sample]) -> Result<Self> {
        let buffer = device.zeros(samples.len(), PURPOSE)?;
        for (first, part) in (0..).step_by(UPLOAD_SAMPLES).zip(samples.chunks(UPLOAD_SAMPLES)) {
            buffer
                .write(first, &part.iter().map(|sample| sample.to_bytes()).collect::<Vec<_>>())?;
        }
        Ok(Self { buffer, made: samples.len() as u64 })
    }

    pub fn ring(&self) -> Ring {
        Ring { samples: self.buffer.address(), capacity: self.buffer.len() as u64 }
    }

    /// The numbers of the latest `count`, or of all that it still holds.
    pub fn latest(&self, count: u64) -> Range<u64> {
        self.made - count.min(self.made).min(self.buffer.len() as u64)..self.made
    }

    pub fn read(&self, numbers: Range<u64>) -> Result<Vec<Sample>> {
        let mut samples = vec![[0; 32]; (numbers.end - numbers.start) as usize];
        self.read_into(numbers.start, &mut samples)?;
        Ok(samples.into_iter().map(Sample::from_bytes).collect())
    }

    /// From the one of that number on.
    pub fn read_into(&self, number: u64, samples: &mut [SampleBytes]) -> Result<()> {
        let (capacity, first) = (self.buffer.len(), (number % self.buffer.len() as u64) as usize);
        let (before_end, rest) = samples.split_at_mut(samples.len().min(capacity - first));
        self.buffer.read_into(first, before_end)?;
        self.buffer.read_into(0, rest)
    }

    pub fn add(&mut self, mut samples: &[SampleBytes]) -> Result<()> {
        while !samples.is_empty() {
            let first = (self.made % self.buffer.len() as u64) as usize;
            let (part, rest) = samples.split_at(samples.len().min(self.buffer.len() - first));
            self.buffer.write(first, part)?;
            (samples, self.made) = (rest, self.made + part.len() as u64);
        }
        Ok(())
    }
}
