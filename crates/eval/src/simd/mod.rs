//! One binary for every processor.
//!
//! A value of a [`Cpu`] type proves that the processor has its instructions. Hot code is generic
//! over it and is inlined into [`Cpu::run`], which compiles it once for each instruction set, so
//! that bit counting and plain loops gain as well as the vector kernels.

#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod quad;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};

#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use portable::Portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub use wasm::Simd128;
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

pub(crate) use kernels::{Block, Kernels};
pub(crate) use quad::{LaneKernels, Quad};

/// Out of reach of other crates, which can use a [`Cpu`] but not implement one.
mod kernels {
    use super::{LaneKernels, Pod, Zeroable};

    /// One cache line of a network's numbers.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
    #[repr(C, align(64))]
    pub struct Block(pub [i16; Block::LANES]);

    impl Block {
        pub const LANES: usize = 32;
    }

    /// Arithmetic on blocks. All of it wraps, so every instruction set gives the same answer.
    pub trait Kernels: LaneKernels {
        /// Partial sums, in 32-bit lanes.
        type Sums: Pod;

        fn add(self, left: Block, right: Block) -> Block;

        fn sub(self, left: Block, right: Block) -> Block;

        /// Adds `clamp(value, 0, ONE)² × weight` for each lane. The first product, of the clamped
        /// value and the weight, is taken in 16 bits.
        fn add_activations(self, sums: Self::Sums, values: Block, weights: Block) -> Self::Sums;

        #[inline(always)]
        fn total(self, sums: Self::Sums) -> i32 {
            bytemuck::cast_slice(&[sums]).iter().copied().fold(0, i32::wrapping_add)
        }
    }
}

/// Blocks that hold these numbers, and zeros after them.
pub(crate) fn blocks_of<T: Pod, const N: usize>(
    numbers: impl IntoIterator<Item = i16>,
) -> Box<[T; N]> {
    let mut blocks: Box<[T; N]> = bytemuck::zeroed_box();
    let places: &mut [i16] = bytemuck::cast_slice_mut(&mut blocks[..]);
    places.iter_mut().zip(numbers).for_each(|(place, number)| *place = number);
    blocks
}

/// Proof that an instruction set is available.
pub trait Cpu: Kernels + Send + Sync + 'static {
    /// Runs `work`, compiled for this instruction set as far as it is inlined.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Starts to fetch something that will soon be read.
    #[inline(always)]
    fn prefetch<T>(self, _target: &T) {}
}

/// An instruction set chosen at run time. [`dispatch!`](crate::dispatch) turns it into a [`Cpu`].
#[derive(Clone, Copy, Debug)]
pub enum Simd {
    /// See [`Avx512`].
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// See [`Avx2`].
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// See [`Neon`].
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
    /// See [`Simd128`].
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(Simd128),
    /// See [`Portable`].
    Portable(Portable),
}

impl Simd {
    /// All that this processor supports, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let candidates = [
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(Self::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Self::Simd128(Simd128)),
            Some(Self::Portable(Portable)),
        ];
        candidates.into_iter().flatten()
    }

    /// The fastest that this processor supports.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable(Portable))
    }

    /// Its usual name.
    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128(_) => "simd128",
            Self::Portable(_) => "portable",
        }
    }
}

/// `dispatch!(simd, |cpu| work)` runs `work` with `cpu` bound to the [`Cpu`] inside a [`Simd`].
#[macro_export]
macro_rules! dispatch {
    ($simd:expr, |$cpu:ident| $work:expr) => {
        match $simd {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Simd::Avx512($cpu) => $crate::compiled_for!($cpu, $work),
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Simd::Avx2($cpu) => $crate::compiled_for!($cpu, $work),
            #[cfg(target_arch = "aarch64")]
            $crate::simd::Simd::Neon($cpu) => $crate::compiled_for!($cpu, $work),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            $crate::simd::Simd::Simd128($cpu) => $crate::compiled_for!($cpu, $work),
            $crate::simd::Simd::Portable($cpu) => $crate::compiled_for!($cpu, $work),
        }
    };
}

/// `compiled_for!(cpu, work)` is [`Cpu::run`] with `work` forced inline. A recursive function
/// wraps its body in this, since it cannot itself be inlined.
#[macro_export]
macro_rules! compiled_for {
    ($cpu:expr, $work:expr) => {
        $crate::simd::Cpu::run(
            $cpu,
            #[inline(always)]
            || $work,
        )
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(cpu: impl Cpu, left: Block, right: Block) -> (Block, Block, i32) {
        let sums = cpu.add_activations(Zeroable::zeroed(), left, right);
        let total = cpu.total(cpu.add_activations(sums, right, left));
        (cpu.add(left, right), cpu.sub(left, right), total)
    }

    #[test]
    fn every_kernel_equals_its_scalar_twin() {
        let mut random = fastrand::Rng::with_seed(1);
        for limit in [100, 400, i16::MAX].repeat(200) {
            let mut block = || Block(std::array::from_fn(|_| random.i16(-limit..=limit)));
            let (left, right) = (block(), block());
            for simd in Simd::available() {
                let found = dispatch!(simd, |cpu| results(cpu, left, right));
                assert_eq!(found, results(Portable, left, right), "{}", simd.name());
            }
        }
    }
}
