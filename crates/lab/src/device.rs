//! The flag `--device`.

use anyhow::Result;
use gerenuk_gpu::Device;

use crate::progress;

#[derive(clap::Args)]
pub struct DeviceChoice {
    /// Where the work is done
    #[arg(long, default_value = "cpu")]
    device: Kind,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// The processor's cores
    Cpu,
    /// An NVIDIA GPU
    Cuda,
    /// The GPU's kernels on one core, very slowly, to test them
    Emulated,
}

impl DeviceChoice {
    /// `None` is the processor.
    pub fn open(&self) -> Result<Option<Device>> {
        let device = match self.device {
            Kind::Cpu => return Ok(None),
            Kind::Cuda => Device::cuda()?,
            Kind::Emulated => Device::emulated(),
        };
        progress::say(format_args!("on {}", device.name()));
        Ok(Some(device))
    }
}
