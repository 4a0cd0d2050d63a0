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

/// As the kernels see [`Samples`].
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Ring {
    samples: Address,
    capacity: u64,
}

/// Samples, numbered as they are made. When it is full, the new replace the oldest.
pub struct Samples {
    buffer: Buffer<[u8; 32]>,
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
        let (capacity, count) = (self.buffer.len(), (numbers.end - numbers.start) as usize);
        let first = (numbers.start % capacity as u64) as usize;
        let mut samples = self.buffer.read(first, count.min(capacity - first))?;
        samples.extend(self.buffer.read(0, count - samples.len())?);
        Ok(samples.into_iter().map(Sample::from_bytes).collect())
    }
}
