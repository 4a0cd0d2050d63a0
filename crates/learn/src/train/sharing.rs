//! What holds with the king in one bucket mostly holds in the others, and some see few positions.

use gerenuk_eval::nnue::Shape;

use super::layers::TILE;

/// What the sum over all buckets counts for, beside a bucket's own slope.
pub const SHARED_SLOPE: f32 = 2.0;

/// Makes each king bucket follow the slopes of all. The buckets then differ only where the data
/// insists, while the best network is still the one with no slope.
#[inline(always)]
pub fn share_slopes(shape: &Shape, slopes: &mut [f32]) {
    let buckets = shape.king_bucket_count();
    if buckets == 1 {
        return;
    }
    let tiles = slopes[..shape.inputs() * shape.width].as_chunks_mut::<TILE>().0;
    let stride = tiles.len() / buckets;
    for first in 0..stride {
        let mut sums = [0.0; TILE];
        for tile in tiles[first..].iter().step_by(stride) {
            sums.iter_mut().zip(tile).for_each(|(sum, slope)| *sum += slope);
        }
        for tile in tiles[first..].iter_mut().step_by(stride) {
            tile.iter_mut().zip(&sums).for_each(|(slope, sum)| *slope += SHARED_SLOPE * sum);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slope_reaches_the_same_weight_of_every_bucket_and_no_other() {
        let shape = Shape::mirrored(64, 2).unwrap();
        let (stride, weight) = (768 * 64, 1000);
        let mut slopes = vec![0.0; 2 * stride + 64];
        (slopes[weight], slopes[2 * stride]) = (1.0, 5.0);
        let mut expected = slopes.clone();
        (expected[weight], expected[stride + weight]) = (1.0 + SHARED_SLOPE, SHARED_SLOPE);
        share_slopes(&shape, &mut slopes);
        assert!(slopes == expected);
    }
}
