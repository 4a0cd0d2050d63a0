//! AVX2 and AVX-512.

#![expect(unsafe_code, reason = "instructions that not every x86 processor has")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, Cpu, Kernels, LaneKernels, quad::Lanes};
use crate::nnue::ONE;

/// Declares a [`Cpu`] from one list of features, so that what is used is what was detected.
macro_rules! instruction_set {
    ($(#[$doc:meta])* $Name:ident: $($feature:tt),+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $Name(());

        impl $Name {
            pub(super) fn detect() -> Option<Self> {
                ($(is_x86_feature_detected!($feature))&&+).then_some(Self(()))
            }
        }

        impl Cpu for $Name {
            #[inline(always)]
            fn run<R>(self, work: impl FnOnce() -> R) -> R {
                $(#[target_feature(enable = $feature)])+
                fn with_features<R>(work: impl FnOnce() -> R) -> R {
                    work()
                }
                // SAFETY: `self` exists only if `detect` found every one of these features.
                unsafe { with_features(work) }
            }

            #[inline(always)]
            fn prefetch<T>(self, target: &T) {
                // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault.
                unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(target).cast()) }
            }
        }

        impl LaneKernels for $Name {
            #[inline(always)]
            fn and_lanes(self, left: Lanes, right: Lanes) -> Lanes {
                // SAFETY: `self` proves AVX2.
                cast(unsafe { _mm256_and_si256(cast(left), cast(right)) })
            }

            #[inline(always)]
            fn or_lanes(self, left: Lanes, right: Lanes) -> Lanes {
                // SAFETY: `self` proves AVX2.
                cast(unsafe { _mm256_or_si256(cast(left), cast(right)) })
            }

            #[inline(always)]
            fn xor_lanes(self, left: Lanes, right: Lanes) -> Lanes {
                // SAFETY: `self` proves AVX2.
                cast(unsafe { _mm256_xor_si256(cast(left), cast(right)) })
            }

            #[inline(always)]
            fn add_lanes(self, left: Lanes, right: Lanes) -> Lanes {
                // SAFETY: `self` proves AVX2.
                cast(unsafe { _mm256_add_epi64(cast(left), cast(right)) })
            }

            #[inline(always)]
            fn mark_zero_lanes(self, lanes: Lanes) -> Lanes {
                // SAFETY: `self` proves AVX2.
                cast(unsafe { _mm256_cmpeq_epi64(cast(lanes), _mm256_setzero_si256()) })
            }

            #[inline(always)]
            fn count_zero_lanes(self, lanes: Lanes) -> usize {
                // SAFETY: `self` proves AVX2.
                unsafe { _mm256_movemask_pd(cast(self.mark_zero_lanes(lanes))) }.count_ones() as usize
            }
        }
    };
}

instruction_set! {
    /// 256-bit vectors: Intel since Haswell, and AMD since Excavator.
    Avx2: "avx2", "bmi1", "bmi2", "lzcnt", "popcnt"
}

instruction_set! {
    /// 512-bit vectors: Intel's servers since Skylake, and AMD since Zen 4.
    Avx512: "avx2", "avx512f", "avx512bw", "avx512dq", "avx512vl", "bmi1", "bmi2", "lzcnt", "popcnt"
}

impl Kernels for Avx512 {
    type Sums = __m512i;

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        // SAFETY: `self` proves AVX-512.
        cast(unsafe { _mm512_add_epi16(cast(left), cast(right)) })
    }

    #[inline(always)]
    fn sub(self, left: Block, right: Block) -> Block {
        // SAFETY: `self` proves AVX-512.
        cast(unsafe { _mm512_sub_epi16(cast(left), cast(right)) })
    }

    #[inline(always)]
    fn add_activations(self, sums: __m512i, values: Block, weights: Block) -> __m512i {
        // SAFETY: `self` proves AVX-512.
        unsafe {
            let positive = _mm512_max_epi16(cast(values), _mm512_setzero_si512());
            let clamped = _mm512_min_epi16(positive, _mm512_set1_epi16(ONE));
            let weighted = _mm512_mullo_epi16(clamped, cast(weights));
            _mm512_add_epi32(sums, _mm512_madd_epi16(weighted, clamped))
        }
    }

    /// Left to itself, the compiler extracts the sixteen lanes one by one.
    #[inline(always)]
    fn total(self, sums: __m512i) -> i32 {
        // SAFETY: `self` proves AVX-512.
        unsafe { _mm512_reduce_add_epi32(sums) }
    }
}

impl Kernels for Avx2 {
    type Sums = __m256i;

    #[inline(always)]
    fn add(self, left: Block, right: Block) -> Block {
        let [a, b, c, d]: [__m256i; 4] = cast([left, right]);
        // SAFETY: `self` proves AVX2.
        cast(unsafe { [_mm256_add_epi16(a, c), _mm256_add_epi16(b, d)] })
    }

    #[inline(always)]
    fn sub(self, left: Block, right: Block) -> Block {
        let [a, b, c, d]: [__m256i; 4] = cast([left, right]);
        // SAFETY: `self` proves AVX2.
        cast(unsafe { [_mm256_sub_epi16(a, c), _mm256_sub_epi16(b, d)] })
    }

    #[inline(always)]
    fn add_activations(self, mut sums: __m256i, values: Block, weights: Block) -> __m256i {
        let [values, weights]: [[__m256i; 2]; 2] = cast([values, weights]);
        for half in 0..2 {
            // SAFETY: `self` proves AVX2.
            unsafe {
                let positive = _mm256_max_epi16(values[half], _mm256_setzero_si256());
                let clamped = _mm256_min_epi16(positive, _mm256_set1_epi16(ONE));
                let weighted = _mm256_mullo_epi16(clamped, weights[half]);
                sums = _mm256_add_epi32(sums, _mm256_madd_epi16(weighted, clamped));
            }
        }
        sums
    }

    #[inline(always)]
    fn total(self, sums: __m256i) -> i32 {
        let [low, high]: [__m128i; 2] = cast(sums);
        // SAFETY: every x86-64 processor has SSE2.
        unsafe {
            let four = _mm_add_epi32(low, high);
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<1>(two)))
        }
    }
}
