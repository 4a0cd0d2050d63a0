//! What can go wrong, and what to do about it.

use gerenuk_eval::nnue::NetworkError;
use gerenuk_files::FileError;

/// Why work on a device failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The driver's library is missing.
    #[error("no NVIDIA driver is installed; install one, or use --device cpu")]
    NoDriver,
    /// The driver has no GPU to offer.
    #[error(
        "the NVIDIA driver finds no GPU; check nvidia-smi and CUDA_VISIBLE_DEVICES, or use --device cpu"
    )]
    NoGpu,
    /// The driver is too old for these kernels or for the CUDA libraries that were found.
    #[error(
        "the NVIDIA driver supports CUDA {supported}, and CUDA {needed} is needed; update the driver"
    )]
    #[expect(missing_docs)]
    OldDriver { supported: i32, needed: i32 },
    /// The GPU lacks the warp reductions that came with compute capability 8.0.
    #[error(
        "{name} has compute capability {major}.{minor}, and 8.0 is needed (RTX 30, A100 or later); use --device cpu"
    )]
    #[expect(missing_docs)]
    OldGpu { name: String, major: i32, minor: i32 },
    /// One of CUDA's libraries is missing.
    #[error(
        "{0} cannot be loaded; install the CUDA toolkit, 12 or later, and add its libraries to LD_LIBRARY_PATH"
    )]
    NoLibrary(&'static str),
    /// An allocation failed.
    #[error(
        "{purpose} would take {} MB of the device's memory, and {} MB are free; stop other programs that use it, or ask for less",
        needed.div_ceil(1 << 20), free >> 20
    )]
    #[expect(missing_docs)]
    Memory { purpose: &'static str, needed: u64, free: u64 },
    /// The compiler is missing, or refused the kernels.
    #[error("cannot compile the kernels: {0}")]
    Compiler(String),
    /// A call to the device failed, or a kernel misbehaved.
    #[error("the device failed: {0}")]
    Device(String),
    /// A network is not usable.
    #[error(transparent)]
    Network(#[from] NetworkError),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

pub type Result<T> = std::result::Result<T, Error>;
