//! Plain Rust, which is also the definition that the other kernels are tested against.

use std::array;

use super::{Block, Cpu, Kernels, LaneKernels};
use crate::nnue::ONE;

/// Whatever the compiler's target offers.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl LaneKernels for Portable {}

impl Kernels for Portable {
    type Sums = i32;

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        Block(array::from_fn(|lane| left.0[lane].wrapping_add(right.0[lane])))
    }

    #[inline(always)]
    fn sub(self, left: Block, right: Block) -> Block {
        Block(array::from_fn(|lane| left.0[lane].wrapping_sub(right.0[lane])))
    }

    #[inline(always)]
    fn add_activations(self, sum: i32, values: Block, weights: Block) -> i32 {
        values.0.into_iter().zip(weights.0).fold(sum, |sum, (value, weight)| {
            let clamped = value.clamp(0, ONE);
            sum.wrapping_add(i32::from(clamped.wrapping_mul(weight)) * i32::from(clamped))
        })
    }
}
