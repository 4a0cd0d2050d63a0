// Training the lookout, whose few rows are added one by one and not by a matrix product.
#pragma once

#include "step.cuh"

// A lane takes two weights, and rounds them as the engine has them.
KERNEL(publish_lookout, StepJob, WARPS_PER_BLOCK) {
    const u32 pair = thread_index(), row = pair / (LOOKOUT_WIDTH / 2);
    if (row >= LOOKOUT_ROWS) return;
    const float* const values = job.values + job.lookout_row(0) + 2 * pair;
    const float scale = row == OUTPUT_ROW ? LOOKOUT_OUTPUT_SCALE : ONE;
    job.lookout->rows[row][pair / 4 % 4].words[pair % 4] =
        int(rintf(values[0] * scale)) + 65536 * int(rintf(values[1] * scale));
}

// A warp takes a sample, and sums all of its rows but that of the score.
KERNEL(describe, StepJob, WARPS_PER_BLOCK) {
    if (warp::index() >= job.batch_size) return;
    const Sample sample = job.batch[warp::index()].sample;
    Sighting& sighting = job.sightings[warp::index()];
    if (count_bits(sample.occupied) < FEWEST_MEN) return warp::write(sighting.length, 0);
    RowList& list = warp::scratch<RowList>();
    const int length = Description(sample.board(), list).length;
    sighting.neurons[warp::lane()] = job.lookout->sum(list, length);
    for (int index = warp::lane(); index < length; index += 32) sighting.rows[index] = list[index];
    warp::write(sighting.length, length);
}

// This lane's neuron, and the slopes of its output weight and of the allowance over many samples.
class LookoutLayer {
    static constexpr float EMPHASIS = EMPHASIS_SIXTEENTHS / 16.0f;

    const StepJob& job;
    float weight, activation = 0, weight_slope = 0;
    float allowances[2], allowance_slopes[2] = {};
    int last_row = 0;

public:
    DEVICE explicit LookoutLayer(const StepJob& job) : job(job) {
        weight = job.lookout ? job.lookout->weight(OUTPUT_ROW) * (1.0f / LOOKOUT_OUTPUT_SCALE) : 0;
        allowances[0] = job.values[job.lookout_row(ALLOWANCE_ROW)];
        allowances[1] = job.values[job.lookout_row(ALLOWANCE_ROW) + 1];
    }

    // What is expected of any glimpse, beyond its score. Both are in log-odds.
    DEVICE float allowance(float output) const { return allowances[0] + allowances[1] * output; }

    DEVICE void learn_allowance(float output, float slope) {
        allowance_slopes[0] += slope, allowance_slopes[1] += slope * output;
    }

    // The correction as the engine makes it, in log-odds.
    DEVICE float forward(const Sighting& sighting, float output) {
        last_row = score_row(int(output * LOG_ODDS_UNIT));
        const float sum = sighting.neurons[warp::lane()] + job.lookout->weight(last_row);
        activation = clamp(sum * (1.0f / ONE), 0.0f, 1.0f);
        return EMPHASIS * warp::sum_of(activation * activation * weight);
    }

    DEVICE void backward(Sighting& sighting, float slope) {
        slope *= EMPHASIS;
        weight_slope += slope * activation * activation;
        sighting.neurons[warp::lane()] = activation < 1 ? 2 * slope * activation * weight : 0;
        warp::write(sighting.rows[sighting.length], u16(last_row));
    }

    DEVICE void add_to_totals() const {
        float* const slopes = job.lookout_slopes[warp::index() % LOOKOUT_COPIES];
        atomic_add(slopes[OUTPUT_ROW * LOOKOUT_WIDTH + Lookout::neuron()], weight_slope);
        if (warp::lane() != 0) return;
        atomic_add(slopes[ALLOWANCE_ROW * LOOKOUT_WIDTH], allowance_slopes[0]);
        atomic_add(slopes[ALLOWANCE_ROW * LOOKOUT_WIDTH + 1], allowance_slopes[1]);
    }
};

// A warp takes a sample, and adds its neurons' slopes to each of its rows, and to the score's.
KERNEL(spread_slopes, StepJob, WARPS_PER_BLOCK) {
    if (warp::index() >= job.batch_size) return;
    const Sighting& sighting = job.sightings[warp::index()];
    if (sighting.length == 0) return;
    float* const slopes = job.lookout_slopes[warp::index() % LOOKOUT_COPIES] + Lookout::neuron();
    const float slope = sighting.neurons[warp::lane()];
    const int length = sighting.length + 1;
    for (int first = 0; first < length; first += 32) {
        const int own_row = first + warp::lane() < length ? sighting.rows[first + warp::lane()] : 0;
        for (int lane = 0; lane < min(32, length - first); ++lane) {
            const int row = warp::copy_from(lane, own_row);
            if (slope != 0) atomic_add(slopes[row * LOOKOUT_WIDTH], slope);
        }
    }
}

// A lane takes one number, and empties its copies.
KERNEL(gather_lookout_slopes, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= LOOKOUT_NUMBERS) return;
    float sum = 0;
    UNROLL
    for (int copy = 0; copy < LOOKOUT_COPIES; ++copy) sum += job.lookout_slopes[copy][index];
    UNROLL
    for (int copy = 0; copy < LOOKOUT_COPIES; ++copy) job.lookout_slopes[copy][index] = 0;
    job.slopes[job.lookout_row(0) + index] = sum / job.batch_size;
}
