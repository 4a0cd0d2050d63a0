// From the first layer's sums to the loss, and back to their slopes.
#pragma once

#include "lookout_layer.cuh"

// Huber's loss of an output in log-odds, and its slope.
struct Miss {
    float loss, slope;

    DEVICE Miss(float output, float target) {
        const float prediction = 1 / (1 + expf(-clamp(output, -20.0f, 20.0f)));
        const float error = prediction - target, pull = clamp(error, -OUTLIER_ERROR, OUTLIER_ERROR);
        loss = pull * (2 * error - pull);
        slope = 2 * pull * prediction * (1 - prediction);
    }
};

// This lane's share of one output layer, and of its slopes over many samples.
class OutputLayer {
    static constexpr int NEURONS = 2 * SLICE_WORDS;

    const StepJob& job;
    const u32 bucket;
    LookoutLayer lookout;
    float weights[2][NEURONS], weight_slopes[2][NEURONS] = {};
    float bias, bias_slope = 0, loss = 0;

    DEVICE u32 place(int half, int neuron) const {
        return job.first_output(bucket) + half * WIDTH + Row::neuron(neuron / 2) + neuron % 2;
    }

    DEVICE float rounded(float weight) const {
        if (job.output_scale == 0) return weight;
        constexpr float MOST = MAX_OUTPUT_WEIGHT;
        return clamp(rintf(weight * job.output_scale), -MOST, MOST) / job.output_scale;
    }

    // In the engine's units, in which it is a whole number.
    DEVICE static float clipped_sum(const Slice& sums, int neuron) {
        const Half sum = {u16(sums.words[neuron / 2] >> 16 * (neuron % 2))};
        return clamp(from_half(sum), 0.0f, float(ONE));
    }

    DEVICE float forward(const Slice (&sums)[2]) const {
        float output = 0;
        UNROLL
        for (int index = 0; index < 2 * NEURONS; ++index) {
            const int half = index / NEURONS, neuron = index % NEURONS;
            const float activation = clipped_sum(sums[half], neuron) * (1.0f / ONE);
            output += activation * activation * weights[half][neuron];
        }
        return bias + warp::sum_of(output);
    }

    // The slopes of the sums are magnified, since halves hold nothing very small.
    DEVICE Slice backward(const Slice& sums, int half, float slope) {
        Slice slopes = {};
        UNROLL
        for (int neuron = 0; neuron < NEURONS; ++neuron) {
            const float sum = clipped_sum(sums, neuron), activation = sum * (1.0f / ONE);
            weight_slopes[half][neuron] += slope * activation * activation;
            const float by_sum = sum < ONE ? 2 * slope * activation * weights[half][neuron] : 0;
            slopes.words[neuron / 2] |= u32(to_half(by_sum * MAGNIFICATION).bits)
                                        << 16 * (neuron % 2);
        }
        return slopes;
    }

public:
    DEVICE OutputLayer(const StepJob& job, u32 bucket) : job(job), bucket(bucket), lookout(job) {
        bias = job.values[job.output_bias(bucket)];
        UNROLL
        for (int index = 0; index < 2 * NEURONS; ++index) {
            const int half = index / NEURONS, neuron = index % NEURONS;
            weights[half][neuron] = rounded(job.values[place(half, neuron)]);
        }
    }

    DEVICE void learn_from(u32 index) {
        const Drawn& drawn = job.batch[index];
        Row &ours = job.sums[drawn.rows[0]], &theirs = job.sums[drawn.rows[1]];
        const Slice sums[2] = {ours.load(), theirs.load()};
        const bool is_glimpse = drawn.sample.is_glimpse;
        const float target = drawn.sample.target, output = forward(sums);
        const float own = output + (is_glimpse ? lookout.allowance(output) : 0);
        Sighting& sighting = job.sightings[index];
        const bool looks = job.lookout && sighting.length > 0;
        const Miss joint(own + (looks ? lookout.forward(sighting, output) : 0), target);
        if (looks) lookout.backward(sighting, joint.slope);
        if (is_glimpse) lookout.learn_allowance(output, joint.slope);
        const float slope = joint.slope + OWN_SHARE * (Miss(own, target).slope - joint.slope);
        loss += joint.loss;
        bias_slope += slope;
        ours.store(backward(sums[0], 0, slope));
        theirs.store(backward(sums[1], 1, slope));
    }

    DEVICE void add_to_totals() const {
        UNROLL
        for (int index = 0; index < 2 * NEURONS; ++index) {
            const int half = index / NEURONS, neuron = index % NEURONS;
            atomic_add(job.slopes[place(half, neuron)],
                       weight_slopes[half][neuron] / job.batch_size);
        }
        if (job.lookout) lookout.add_to_totals();
        if (warp::lane() != 0) return;
        atomic_add(job.slopes[job.output_bias(bucket)], bias_slope / job.batch_size);
        atomic_add(*job.loss, loss);
    }
};

// A warp takes the samples of one output bucket from a share of the batch, so that it can sum
// their slopes in registers.
KERNEL(score, StepJob, WARPS_PER_BLOCK) {
    const u32 shares = warp::count() / job.output_buckets;
    const u32 share = warp::index() / job.output_buckets,
              bucket = warp::index() % job.output_buckets;
    if (share >= shares || 32 * share >= job.batch_size) return;
    OutputLayer layer(job, bucket);
    for (u32 first = 32 * share; first < job.batch_size; first += 32 * shares) {
        const u32 index = first + warp::lane();
        const bool is_in_bucket =
            index < job.batch_size &&
            u32(job.shape->output_bucket(count_bits(job.batch[index].sample.occupied))) == bucket;
        for (u32 lanes = warp::ballot(is_in_bucket); lanes; lanes &= lanes - 1) {
            layer.learn_from(first + lowest_bit(lanes));
        }
    }
    layer.add_to_totals();
}
