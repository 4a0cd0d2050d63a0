//! NEON.

#![expect(unsafe_code, reason = "vector instructions")]

use std::arch::{aarch64::*, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{Block, Cpu, Kernels, LaneKernels};
use crate::nnue::ONE;

/// 128-bit vectors on 64-bit Arm.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        is_aarch64_feature_detected!("neon").then_some(Self(()))
    }
}

impl Cpu for Neon {
    /// Every 64-bit Arm target of an operating system is compiled with NEON already.
    #[inline]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl LaneKernels for Neon {}

impl Kernels for Neon {
    type Sums = [int32x4_t; 2];

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        let [left, right]: [[int16x8_t; 4]; 2] = cast([left, right]);
        // SAFETY: `self` proves NEON.
        cast([0, 1, 2, 3].map(|part| unsafe { vaddq_s16(left[part], right[part]) }))
    }

    #[inline(always)]
    fn sub(self, left: Block, right: Block) -> Block {
        let [left, right]: [[int16x8_t; 4]; 2] = cast([left, right]);
        // SAFETY: `self` proves NEON.
        cast([0, 1, 2, 3].map(|part| unsafe { vsubq_s16(left[part], right[part]) }))
    }

    #[inline(always)]
    fn add_activations(self, sums: Self::Sums, values: Block, weights: Block) -> Self::Sums {
        let [mut low, mut high] = sums;
        let [values, weights]: [[int16x8_t; 4]; 2] = cast([values, weights]);
        for part in 0..4 {
            // SAFETY: `self` proves NEON.
            unsafe {
                let clamped = vminq_s16(vmaxq_s16(values[part], vdupq_n_s16(0)), vdupq_n_s16(ONE));
                let weighted = vmulq_s16(clamped, weights[part]);
                low = vmlal_s16(low, vget_low_s16(weighted), vget_low_s16(clamped));
                high = vmlal_high_s16(high, weighted, clamped);
            }
        }
        [low, high]
    }
}
