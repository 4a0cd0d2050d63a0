//! Adding up the slopes of the small networks that choose moves.

use rayon::prelude::*;

/// A batch is always summed in this many parts, so that the result does not depend on the threads.
const PARTS: usize = 4;

/// The summed loss of some examples, and its slope for each weight.
pub type Slopes = (f64, Vec<f32>);

/// Those of a batch, which is not empty, from those of its parts.
pub fn of_batch<T: Sync>(batch: &[T], of_part: impl Fn(&[T]) -> Slopes + Send + Sync) -> Slopes {
    let parts: Vec<_> = batch.par_chunks(batch.len().div_ceil(PARTS)).map(of_part).collect();
    let join = |(loss, mut slopes): Slopes, part: Slopes| {
        add(&mut slopes, &part.1, 1.0);
        (loss + part.0, slopes)
    };
    parts.into_iter().reduce(join).expect("a batch is not empty")
}

/// Adds `factor` times each value to its sum.
#[inline(always)]
pub fn add(sums: &mut [f32], values: &[f32], factor: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
