//! Arithmetic on rows of neurons. Inside [`Cpu::run`](crate::simd::Cpu::run) it compiles to vector
//! instructions, and it adds in one order on all of them, so they agree to the last bit.

const LANES: usize = 8;

/// `sums += factor × row`.
#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, row: &[f32; N]) {
    for (sum, weight) in sums.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

/// The sum of the products. The length is a multiple of eight.
#[inline(always)]
pub fn dot<const N: usize>(left: &[f32; N], right: &[f32; N]) -> f32 {
    let mut sums = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    // Without the barrier, the compiler unpicks the vectors of all the steps that lead here.
    std::hint::black_box(sums).iter().sum()
}

/// ReLU.
#[inline(always)]
pub fn rectified<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}
