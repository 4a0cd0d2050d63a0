// The engine's network, in the engine's integers.
#pragma once

#include "endgame.cuh"
#include "row.cuh"
#include "shape.cuh"

// A word of an input row is low + 65536 × high, with both signed, so that one addition sums both.
// The biases add this to each low half, which then never borrows from the high one.
constexpr int LOW_HALF_OFFSET = 0x8000;

struct Network {
    Shape shape;
    int output_biases[MAX_BUCKETS];
    float score_per_output;
    alignas(128) Row biases;
    Row outputs[MAX_BUCKETS][2];              // For the side to move, and for the other.
    Row inputs[MAX_BUCKETS * BUCKET_INPUTS];  // Only as many as the shape has are allocated.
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
        Accumulators result;
        UNROLL
        for (int side = WHITE; side <= BLACK; ++side) {
            const View was = network.shape.view(side, warp::copy_from(side, before).square());
            const View view = network.shape.view(side, board.king(side));
            const bool starts_afresh = was.origin != view.origin;
            result.sides[side] = (starts_afresh ? network.biases : sums[side]).load();
            replace(result.sides[side], network, side, view, starts_afresh ? Man::none() : before,
                    board.man);
        }
        return result;
    }

    DEVICE void store(Row (&sums)[2]) const {
        sums[WHITE].store(sides[WHITE]);
        sums[BLACK].store(sides[BLACK]);
    }

    // For the side to move. It is the engine's score, give or take 1 for the last rounding.
    DEVICE int evaluate(const Network& network, const Board& board) const {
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
        const int score = amend(board, int(output * network.score_per_output));
        return clamp(score, -MAX_ESTIMATE, MAX_ESTIMATE);
    }

private:
    DEVICE static int activation(int sum) {
        const int clipped = clamp(sum, 0, ONE);
        return clipped * clipped;
    }

    DEVICE static Slice fresh(const Network& network, int side, const Board& board) {
        Slice sums = network.biases.load();
        const View view = network.shape.view(side, board.king(side));
        replace(sums, network, side, view, Man::none(), board.man);
        return sums;
    }

    // Swaps the rows of each lane's man before for those of its man now, where they differ.
    DEVICE static void replace(Slice& sums, const Network& network, int side, View view, Man before,
                               Man now) {
        const int old_input = before.exists() ? view.input(side, before) : -1;
        const int new_input = now.exists() ? view.input(side, now) : -1;
        for (u32 lanes = warp::ballot(old_input != new_input); lanes; lanes &= lanes - 1) {
            const int gone = warp::copy_from(lowest_bit(lanes), old_input);
            const int come = warp::copy_from(lowest_bit(lanes), new_input);
            const Slice less = gone >= 0 ? network.inputs[gone].load() : Slice{};
            const Slice more = come >= 0 ? network.inputs[come].load() : Slice{};
            UNROLL
            for (int word = 0; word < SLICE_WORDS; ++word) {
                sums.words[word] += more.words[word] - less.words[word];
            }
        }
    }
};
