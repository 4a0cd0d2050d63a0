// Which inputs and which output layer a position uses. The host makes the tables from its Shape.
#pragma once

#include "board.cuh"

constexpr int BUCKET_INPUTS = 768;

// How one side sees the board.
struct View {
    int origin;  // The input of its own pawn on a1.

    DEVICE int bucket() const { return origin / BUCKET_INPUTS; }
    DEVICE int turned(int square) const { return (origin & 63) ^ square; }

    DEVICE int input(int side, Man man) const {
        return (origin ^ man.square()) + 384 * (man.color() != side) + 64 * man.role();
    }
};

struct Shape {
    u16 views[2][64];       // By side, and by the square of its king.
    u8 output_buckets[32];  // By the number of men, less one.

    DEVICE View view(int side, int king) const { return {views[side][king]}; }
    DEVICE int output_bucket(int men) const { return output_buckets[men - 1]; }
};
