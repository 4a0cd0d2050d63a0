// Making a batch's one-hot matrix.
#pragma once

#include "step.cuh"

// A lane takes a sample, and gives each of its rows a place within its group.
KERNEL(draw, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    const bool is_used = index < job.batch_size;
    const u64 place =
        (job.first_place + index) % job.window_length * job.stride % job.window_length;
    Drawn drawn = {job.ring[job.window_start + place], {}};
    UNROLL
    for (int half = 0; half < 2; ++half) {
        const u32 own_bucket = job.view(drawn.sample, drawn.sample.turn ^ half).bucket();
        for (u32 bucket = 0; bucket < job.king_buckets; ++bucket) {
            const u32 lanes = warp::ballot(is_used && own_bucket == bucket);
            const u32 first = warp::claim(job.group_sizes[bucket], u32(count_bits(lanes)));
            if (own_bucket == bucket) drawn.rows[half] = first + warp::place_among(lanes);
        }
    }
    if (is_used) job.batch[index] = drawn;
}

// A warp takes a sample, and a lane two of its squares.
KERNEL(expand, StepJob, WARPS_PER_BLOCK) {
    constexpr u32 HALF_ONE = 0x3C00;
    if (warp::index() >= job.batch_size) return;
    const Drawn drawn = job.batch[warp::index()];
    UNROLL
    for (int half = 0; half < 2; ++half) {
        const int side = drawn.sample.turn ^ half, lane = warp::lane();
        const View view = job.view(drawn.sample, side);
        const u32 row = job.first_row_of(view.bucket()) + drawn.rows[half];
        const int left = drawn.sample.piece_on(view.turned(2 * lane));
        const int right = drawn.sample.piece_on(view.turned(2 * lane + 1));
        UNROLL
        for (int plane = 0; plane < 12; ++plane) {
            const int piece = 2 * (plane % 6) + (side ^ plane / 6);
            job.inputs[row].planes[plane][lane] =
                (left == piece ? HALF_ONE : 0) | (right == piece ? HALF_ONE << 16 : 0);
        }
        warp::write(job.batch[warp::index()].rows[half], row);
    }
}

// The rest of a group's last tile must add nothing to the slopes. A warp takes a row of it.
KERNEL(pad, StepJob, WARPS_PER_BLOCK) {
    const u32 bucket = warp::index() / job.tile_rows;
    if (bucket >= job.king_buckets) return;
    const u32 place = job.group_sizes[bucket] + warp::index() % job.tile_rows;
    if (place >= job.tiles_of(bucket) * job.tile_rows) return;
    job.sums[job.first_row_of(bucket) + place].store({});
}
