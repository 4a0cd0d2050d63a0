// One step of training, around two matrix products of the host's:
//
//   draw, expand, publish, [inputs × weights], score, pad, [inputs × slopes], gather_slopes,
//   sum_bias_slopes, share_slopes, descend
//
// A position is two rows of a one-hot matrix, one for each side. The rows are grouped by king
// bucket, and each group fills whole tiles, which have their own copies of its weights. So more
// buckets cost little more arithmetic, and the host can multiply without waiting for their sizes.
#include "batch.cuh"
#include "output_layer.cuh"

// Every row has exactly one king of its own, so the first layer's biases can ride on those inputs.
DEVICE bool is_own_king(u32 input) { return input % BUCKET_INPUTS / 64 == KING; }

// Rounds the first layer as the engine has it. Halves hold such whole numbers exactly, so the
// forward pass has the engine's very sums. A lane takes two weights in every tile.
KERNEL(publish, StepJob, WARPS_PER_BLOCK) {
    const u32 pair = thread_index();
    if (pair >= BUCKET_WEIGHTS / 2) return;
    const auto rounded = [&](u32 index) -> u32 {
        const float bias =
            is_own_king(index / WIDTH) ? job.values[job.first_bias() + index % WIDTH] : 0;
        return to_half(rintf(job.values[index] * ONE) + rintf(bias * ONE)).bits;
    };
    for (u32 bucket = 0, tile = 0; bucket < job.king_buckets; ++bucket) {
        const u32 index = bucket * BUCKET_WEIGHTS + 2 * pair;
        const u32 halves = rounded(index) | rounded(index + 1) << 16;
        for (const u32 end = tile + job.tiles_of(bucket); tile < end; ++tile) {
            job.tile_weights[tile][pair] = halves;
        }
    }
}

// A lane takes one weight in every tile.
KERNEL(gather_slopes, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= BUCKET_WEIGHTS) return;
    for (u32 bucket = 0, tile = 0; bucket < job.king_buckets; ++bucket) {
        float sum = 0;
        for (const u32 end = tile + job.tiles_of(bucket); tile < end; ++tile) {
            sum += job.tile_slopes[tile][index];
        }
        job.slopes[bucket * BUCKET_WEIGHTS + index] = sum;
    }
}

// A lane takes a neuron, and a warp 32 of them in one bucket.
KERNEL(sum_bias_slopes, StepJob, WARPS_PER_BLOCK) {
    const u32 neuron = thread_index() % WIDTH, bucket = thread_index() / WIDTH;
    if (bucket >= job.king_buckets) return;
    float slope = 0;
    UNROLL
    for (int square = 0; square < 64; ++square) {
        slope += job.slopes[(bucket * BUCKET_INPUTS + 64 * KING + square) * WIDTH + neuron];
    }
    atomic_add(job.slopes[job.first_bias() + neuron], slope);
}

// Each king bucket also follows the slopes of all. A lane takes one weight in every bucket.
KERNEL(share_slopes, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= BUCKET_WEIGHTS) return;
    float sum = 0;
    for (u32 bucket = 0; bucket < job.king_buckets; ++bucket) {
        sum += job.slopes[bucket * BUCKET_WEIGHTS + index];
    }
    for (u32 bucket = 0; bucket < job.king_buckets; ++bucket) {
        job.slopes[bucket * BUCKET_WEIGHTS + index] += SHARED_SLOPE * sum;
    }
}

// AdamW. A lane takes one number.
KERNEL(descend, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= job.lookout_row(0) + (job.lookout ? LOOKOUT_NUMBERS : 0)) return;
    const float limit = index < job.lookout_row(0) ? MAX_WEIGHT : MAX_LOOKOUT_WEIGHT;
    const float slope = job.slopes[index], value = job.values[index];
    const float mean = MOMENTUM * job.means[index] + (1 - MOMENTUM) * slope;
    const float variance =
        VARIANCE_MOMENTUM * job.variances[index] + (1 - VARIANCE_MOMENTUM) * slope * slope;
    const float change = mean / (sqrtf(variance) + EPSILON) + WEIGHT_DECAY * value;
    job.means[index] = mean;
    job.variances[index] = variance;
    job.values[index] = clamp(value - job.rate * change, -limit, limit);
}
