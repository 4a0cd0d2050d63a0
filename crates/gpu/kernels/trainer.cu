// One step of training, around two matrix products of the host's:
//
//   publish, draw, expand, [inputs × weights], score, [inputs × slopes], sum_bias_slopes,
//   share_slopes, descend
//
// A position is two rows of a one-hot matrix, one for each side. The rows are grouped by king
// bucket, and each group has its own products, so more buckets cost no more arithmetic.
#include "row.cuh"
#include "sample.cuh"
#include "shape.cuh"

// The halves of a one-hot row: by side and role, and then two squares to a word.
struct OneHot {
    u32 planes[12][32];
};

struct Drawn {
    Sample sample;
    u32 rows[2];  // For the side to move, and for the other.
};

// The lists of numbers are in the order of the Rust trainer's: input weights, their biases, output
// weights, and their biases.
struct StepJob {
    const Shape* shape;
    Ring ring;
    u64 window_start, window_length;  // The samples to learn from.
    u64 first_place, stride;          // This batch's part of a walk through them.
    Drawn* batch;
    u32* group_sizes;
    OneHot* inputs;
    Row* sums;  // In halves. `score` replaces each sum with its slope.
    Half* rounded_weights;
    float *values, *means, *variances, *slopes, *loss;
    u32 batch_size, king_buckets, output_buckets;
    float rate;

    DEVICE u32 first_bias() const { return king_buckets * BUCKET_INPUTS * WIDTH; }
    DEVICE u32 first_output(u32 bucket) const { return first_bias() + (1 + 2 * bucket) * WIDTH; }
    DEVICE u32 output_bias(u32 bucket) const { return first_output(output_buckets) + bucket; }

    DEVICE View view(const Sample& sample, int side) const {
        return shape->view(side, sample.king(side));
    }
};

DEVICE u32 thread_index() { return 32 * warp::index() + warp::lane(); }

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
        const u32 row =
            drawn.rows[half] + warp::sum_of(lane < view.bucket() ? job.group_sizes[lane] : 0);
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

// This lane's share of one output layer, and of its slopes over many samples.
class OutputLayer {
    static constexpr int NEURONS = 2 * SLICE_WORDS;

    const StepJob& job;
    const u32 bucket;
    float weights[2][NEURONS], weight_slopes[2][NEURONS] = {};
    float bias, bias_slope = 0, loss = 0;

    DEVICE u32 place(int half, int neuron) const {
        return job.first_output(bucket) + half * WIDTH + Row::neuron(neuron / 2) + neuron % 2;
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
    DEVICE OutputLayer(const StepJob& job, u32 bucket) : job(job), bucket(bucket) {
        bias = job.values[job.output_bias(bucket)];
        UNROLL
        for (int index = 0; index < 2 * NEURONS; ++index) {
            const int half = index / NEURONS, neuron = index % NEURONS;
            weights[half][neuron] = job.values[place(half, neuron)];
        }
    }

    DEVICE void learn_from(const Drawn& drawn) {
        Row &ours = job.sums[drawn.rows[0]], &theirs = job.sums[drawn.rows[1]];
        const Slice sums[2] = {ours.load(), theirs.load()};
        const float prediction = 1 / (1 + expf(-clamp(forward(sums), -20.0f, 20.0f)));
        const float error = prediction - drawn.sample.target;
        const float pull = clamp(error, -OUTLIER_ERROR, OUTLIER_ERROR);
        const float slope = 2 * pull * prediction * (1 - prediction);
        loss += pull * (2 * error - pull);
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
            layer.learn_from(job.batch[first + lowest_bit(lanes)]);
        }
    }
    layer.add_to_totals();
}

// Every row has exactly one king of its own, so the first layer's biases can ride on those inputs.
DEVICE bool is_own_king(u32 input) { return input % BUCKET_INPUTS / 64 == KING; }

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
    const u32 index = thread_index(), stride = BUCKET_INPUTS * WIDTH;
    if (index >= stride) return;
    float sum = 0;
    for (u32 bucket = 0; bucket < job.king_buckets; ++bucket) {
        sum += job.slopes[bucket * stride + index];
    }
    for (u32 bucket = 0; bucket < job.king_buckets; ++bucket) {
        job.slopes[bucket * stride + index] += SHARED_SLOPE * sum;
    }
}

// AdamW. A lane takes one number.
KERNEL(descend, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= job.output_bias(job.output_buckets)) return;
    const float slope = job.slopes[index], value = job.values[index];
    const float mean = MOMENTUM * job.means[index] + (1 - MOMENTUM) * slope;
    const float variance =
        VARIANCE_MOMENTUM * job.variances[index] + (1 - VARIANCE_MOMENTUM) * slope * slope;
    const float change = mean / (sqrtf(variance) + EPSILON) + WEIGHT_DECAY * value;
    job.means[index] = mean;
    job.variances[index] = variance;
    job.values[index] = clamp(value - job.rate * change, -MAX_WEIGHT, MAX_WEIGHT);
}

// Rounds the first layer as the engine has it. Halves hold such whole numbers exactly, so the
// forward pass has the engine's very sums.
KERNEL(publish, StepJob, WARPS_PER_BLOCK) {
    const u32 index = thread_index();
    if (index >= job.first_bias()) return;
    const float bias =
        is_own_king(index / WIDTH) ? job.values[job.first_bias() + index % WIDTH] : 0;
    job.rounded_weights[index] = to_half(rintf(job.values[index] * ONE) + rintf(bias * ONE));
}
