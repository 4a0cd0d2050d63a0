// What the kernels of a training step share.
#pragma once

#include "lookout.cuh"
#include "row.cuh"
#include "sample.cuh"
#include "shape.cuh"

constexpr int BUCKET_WEIGHTS = BUCKET_INPUTS * WIDTH;
// After the lookout's rows comes one for training alone, which allows for the bias of glimpses.
constexpr int ALLOWANCE_ROW = LOOKOUT_ROWS;
constexpr int LOOKOUT_NUMBERS = (LOOKOUT_ROWS + 1) * LOOKOUT_WIDTH;

// The halves of a one-hot row: by side and role, and then two squares to a word.
struct OneHot {
    u32 planes[12][32];
};

struct Drawn {
    Sample sample;
    u32 rows[2];  // For the side to move, and for the other.
};

// What the lookout makes of a sample. A lane keeps its own neuron.
struct alignas(32) Sighting {
    RowList rows;
    float neurons[LOOKOUT_WIDTH];  // `score` replaces each sum with its slope.
    int length;                    // Zero if there are too few men.
};

// The lists of numbers are in the order of the Rust trainers': input weights, their biases, output
// weights, their biases, and the lookout's rows.
struct StepJob {
    const Shape* shape;
    Ring ring;
    u64 window_start, window_length;  // The samples to learn from.
    u64 first_place, stride;          // This batch's part of a walk through them.
    Drawn* batch;
    u32* group_sizes;
    OneHot* inputs;
    Row* sums;  // In halves. `score` replaces each sum with its slope.
    u32 (*tile_weights)[BUCKET_WEIGHTS / 2];  // Pairs of halves.
    float (*tile_slopes)[BUCKET_WEIGHTS];
    Lookout* lookout;  // Null if none is trained.
    Sighting* sightings;
    float (*lookout_slopes)[LOOKOUT_NUMBERS];  // Copies, so that fewer warps queue for a row.
    float *values, *means, *variances, *slopes, *loss;
    u32 batch_size, tile_rows, king_buckets, output_buckets;
    float rate;
    float output_scale;  // What the output weights are rounded by, or zero.

    DEVICE u32 first_bias() const { return king_buckets * BUCKET_WEIGHTS; }
    DEVICE u32 first_output(u32 bucket) const { return first_bias() + (1 + 2 * bucket) * WIDTH; }
    DEVICE u32 output_bias(u32 bucket) const { return first_output(output_buckets) + bucket; }
    DEVICE u32 lookout_row(u32 row) const {
        return output_bias(output_buckets) + row * LOOKOUT_WIDTH;
    }

    DEVICE u32 tiles_of(u32 bucket) const {
        return (group_sizes[bucket] + tile_rows - 1) / tile_rows;
    }

    DEVICE u32 first_row_of(u32 bucket) const {
        return tile_rows * warp::sum_of(u32(warp::lane()) < bucket ? tiles_of(warp::lane()) : 0);
    }

    DEVICE View view(const Sample& sample, int side) const {
        return shape->view(side, sample.king(side));
    }
};

DEVICE u32 thread_index() { return 32 * warp::index() + warp::lane(); }
