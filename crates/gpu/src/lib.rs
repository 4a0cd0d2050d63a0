//! Self-play and training on an NVIDIA GPU, which `docs/gpu.md` describes.
//!
//! Nothing of CUDA is needed to build it. [`Device::cuda`] finds the libraries and compiles the
//! kernels when it runs, and [`Device::emulated`] runs the same kernels on the processor.

mod device;
mod duel;
mod error;
mod evolve;
mod hall;
mod history;
mod layout;
mod learner;
mod material;
mod report;
mod ring;
mod selfplay;
mod source;
#[cfg(test)]
mod tests;
mod train;

pub use device::Device;
pub use duel::{duel, duel_with_lookouts};
pub use error::Error;
pub use evolve::{Evolution, Generation, Plan, Refinements};
pub use material::material_network;
pub use selfplay::{SelfPlay, Tally};
pub use train::Training;
