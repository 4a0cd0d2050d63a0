//! The flag `--device`.

use anyhow::Result;
use gerenuk_gpu::Device;
use serde::{Deserialize, Serialize};

use crate::progress;

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// Where the work is done [default: cpu; for self-play on a cluster, a worker's GPU if it has one]
    #[arg(long)]
    pub device: Option<Kind>,
}

#[derive(Clone, Copy, clap::ValueEnum, Serialize, Deserialize)]
pub enum Kind {
    /// The processor's cores
    Cpu,
    /// An NVIDIA GPU
    Cuda,
    /// The GPU's kernels on one core, very slowly, to test them
    Emulated,
}

impl Kind {
    /// `None` is the processor.
    pub fn open(self) -> Result<Option<Device>> {
        Ok(match self {
            Self::Cpu => None,
            Self::Cuda => Some(Device::cuda()?),
            Self::Emulated => Some(Device::emulated()),
        })
    }
}

impl DeviceChoice {
    /// `None` is the processor.
    pub fn open(&self) -> Result<Option<Device>> {
        let device = self.device.unwrap_or(Kind::Cpu).open()?;
        Ok(device.inspect(|device| progress::say(format_args!("on {}", device.name()))))
    }
}
