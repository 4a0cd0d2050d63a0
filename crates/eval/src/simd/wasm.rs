//! WebAssembly's vectors. A module either has them or does not load, so nothing is detected.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, Cpu, Kernels, LaneKernels};
use crate::nnue::ONE;

/// 128-bit vectors in WebAssembly.
#[derive(Clone, Copy, Debug)]
pub struct Simd128;

impl Cpu for Simd128 {
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl LaneKernels for Simd128 {}

impl Kernels for Simd128 {
    type Sums = v128;

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        let [left, right]: [[v128; 4]; 2] = cast([left, right]);
        cast([0, 1, 2, 3].map(|part| i16x8_add(left[part], right[part])))
    }

    #[inline(always)]
    fn sub(self, left: Block, right: Block) -> Block {
        let [left, right]: [[v128; 4]; 2] = cast([left, right]);
        cast([0, 1, 2, 3].map(|part| i16x8_sub(left[part], right[part])))
    }

    #[inline(always)]
    fn add_activations(self, sums: v128, values: Block, weights: Block) -> v128 {
        let [values, weights]: [[v128; 4]; 2] = cast([values, weights]);
        (0..4).fold(sums, |sums, part| {
            let clamped = i16x8_min(i16x8_max(values[part], i16x8_splat(0)), i16x8_splat(ONE));
            i32x4_add(sums, i32x4_dot_i16x8(i16x8_mul(clamped, weights[part]), clamped))
        })
    }
}
