// The engine's network, in the engine's integers.
#pragma once

#include "endgame.cuh"
#include "lookout.cuh"
#include "row.cuh"
#include "shape.cuh"

// A word of an input row is low + 65536 × high, with both signed, so that one addition sums both.
// The biases add this to each low half, which then never borrows from the high one.
constexpr int LOW_HALF_OFFSET = 0x8000;

struct Network {
    Shape shape;
    int output_biases[MAX_BUCKETS];
    float score_per_output;
    bool has_lookout;
    alignas(128) Lookout lookout;
    alignas(128) Row biases;
    Row outputs[MAX_BUCKETS][2];              // For the side to move, and for the other.
    Row inputs[MAX_BUCKETS * BUCKET_INPUTS];  // Only as many as the shape has are allocated.

    DEVICE bool looks_out(const Board& board) const {
        return PLAYS_LOOKOUTS && has_lookout && board.count(board.man.exists()) >= FEWEST_MEN;
    }

    // The engine's score for the side to move, given the first network's.
    DEVICE int finish(const Board& board, int score, bool with_lookout) const {
        if (with_lookout) score += lookout.correction(board, score);
        return clamp(amend(board, score), -MAX_ESTIMATE, MAX_ESTIMATE);
    }
};

// The first layer's sums, for White and for Black.
struct Accumulators {
    Slice sides[2];

    DEVICE static Accumulators of(const Network& network, const Board& board) {
        return {{fresh(network, WHITE, board), fresh(network, BLACK, board)}};
    }

    // From the sums of an earlier board, in which this lane held `before`.
    DEVICE static Accumulators updated(const Network& network, const Row (&sums)[2], Man before,
                                       const Board& board) {
        // Only the kings' lanes give views that mean anything.
        const Man now = board.man;
        const View was = network.shape.view(warp::lane() % 2, before.square());
        const View is = network.shape.view(warp::lane() % 2, now.square());
        const View views[2] = {warp::copy_from(WHITE, is), warp::copy_from(BLACK, is)};
        const auto inputs_of = [&](Man man) {
            return views[WHITE].input(WHITE, man) | views[BLACK].input(BLACK, man) << 16;
        };
        const int old_inputs = inputs_of(before), new_inputs = inputs_of(now);
        u32 gone = warp::ballot(before.place() != now.place());
        u32 come = gone & warp::ballot(now.exists());

        // The usual move is made apart, so that all of its rows are on their way at once.
        Accumulators result = {{sums[WHITE].load(), sums[BLACK].load()}};
        if (gone) {
            const int lifted = take_first(gone, old_inputs), placed = take_first(come, new_inputs);
            result.add(network, lifted, -1), result.add(network, placed, 1);
        }
        while (gone) result.add(network, take_first(gone, old_inputs), -1);
        while (come) result.add(network, take_first(come, new_inputs), 1);

        const u32 turned = warp::ballot(was.origin != is.origin);
        if (turned & 1 << WHITE) result.sides[WHITE] = fresh(network, WHITE, board);
        if (turned & 1 << BLACK) result.sides[BLACK] = fresh(network, BLACK, board);
        return result;
    }

    DEVICE void store(Row (&sums)[2]) const {
        sums[WHITE].store(sides[WHITE]);
        sums[BLACK].store(sides[BLACK]);
    }

    // For the side to move. It is as in the engine, give or take 1 for the last rounding.
    DEVICE int score(const Network& network, const Board& board) const {
        const int bucket = network.shape.output_bucket(board.count(board.man.exists()));
        u32 sum = 0;
        UNROLL
        for (int side = WHITE; side <= BLACK; ++side) {
            const Slice weights = network.outputs[bucket][side != board.turn].load();
            UNROLL
            for (int word = 0; word < SLICE_WORDS; ++word) {
                const u32 sums = sides[side].words[word], pair = weights.words[word];
                sum += activation(int(sums & 0xFFFF) - LOW_HALF_OFFSET) * i16(pair);
                sum += activation(int(sums) >> 16) * (int(pair) >> 16);
            }
        }
        const int output = int(warp::sum_of(sum)) / ONE + network.output_biases[bucket];
        return int(output * network.score_per_output);
    }

private:
    DEVICE static int activation(int sum) {
        const int clipped = clamp(sum, 0, ONE);
        return clipped * clipped;
    }

    // The value in the first of some lanes, which is then struck off.
    DEVICE static int take_first(u32& lanes, int value) {
        const int lane = lowest_bit(lanes);
        lanes &= lanes - 1;
        return warp::copy_from(lane, value);
    }

    // White's input is in the low half, and Black's in the high one.
    DEVICE void add(const Network& network, int inputs, int sign) {
        sides[WHITE].add(network.inputs[inputs & 0xFFFF].load(), sign);
        sides[BLACK].add(network.inputs[inputs >> 16].load(), sign);
    }

    // Rows come a few at a time, to wait for them together. Those past the last count for nothing.
    DEVICE static Slice fresh(const Network& network, int side, const Board& board) {
        constexpr int ROWS_AT_ONCE = 3;
        Slice sums = network.biases.load();
        const View view = network.shape.view(side, board.king(side));
        const int input = board.man.exists() ? view.input(side, board.man) : 0;
        for (u32 lanes = warp::ballot(board.man.exists()); lanes;) {
            UNROLL
            for (int row = 0; row < ROWS_AT_ONCE; ++row) {
                const bool counts = lanes != 0;
                if (!counts) lanes = 1;
                sums.add(network.inputs[take_first(lanes, input)].load(), counts);
            }
        }
        return sums;
    }
};
