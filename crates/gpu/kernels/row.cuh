// A row of WIDTH 16-bit numbers, two to a word, dealt out among the lanes.
#pragma once

#include "warp.cuh"

constexpr int SLICE_WORDS = WIDTH / 2 / 32;
constexpr int PACK_WORDS = SLICE_WORDS % 4 == 0 ? 4 : SLICE_WORDS % 2 == 0 ? 2 : 1;

// One lane's share of a row, in registers.
struct Slice {
    u32 words[SLICE_WORDS];

    DEVICE void add(const Slice& other, int sign) {
        UNROLL
        for (int word = 0; word < SLICE_WORDS; ++word) words[word] += sign * other.words[word];
    }
};

// The lanes' packs lie side by side, so that the warp reads whole cache lines.
struct Row {
    struct alignas(4 * PACK_WORDS) Pack {
        u32 words[PACK_WORDS];
    };

    Pack packs[SLICE_WORDS / PACK_WORDS][32];

    DEVICE Slice load() const {
        Slice slice;
        UNROLL
        for (int first = 0; first < SLICE_WORDS; first += PACK_WORDS) {
            const Pack pack = packs[first / PACK_WORDS][warp::lane()];
            memcpy(&slice.words[first], &pack, sizeof(Pack));
        }
        return slice;
    }

    DEVICE void store(const Slice& slice) {
        UNROLL
        for (int first = 0; first < SLICE_WORDS; first += PACK_WORDS) {
            Pack pack;
            memcpy(&pack, &slice.words[first], sizeof(Pack));
            packs[first / PACK_WORDS][warp::lane()] = pack;
        }
    }

    // Where in the row the first number of one of this lane's words is.
    DEVICE static int neuron(int word) {
        return 2 * ((word / PACK_WORDS * 32 + warp::lane()) * PACK_WORDS + word % PACK_WORDS);
    }
};
