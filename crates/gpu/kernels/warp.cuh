// Working as a warp: 32 lanes that take every branch together, unless a comment says otherwise.
// A variable holds the same value in all of them, unless it is about "this lane".
#pragma once

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i8 = signed char;
using i16 = short;

struct Half {
    u16 bits;
};

template <int FIRST_ROW, int... CASES>
struct InputKind;

// Written by the host: the network's width, and the constants that the Rust code shares.
#include "settings.h"

#ifdef __CUDACC__
#include "cuda.cuh"
#else
#include "emulation.h"
#endif

namespace warp {

DEVICE bool any(bool vote) { return ballot(vote) != 0; }

DEVICE u32 min_of(u32 value) { return ~max_of(~value); }

DEVICE u64 or_of(u64 value) {
    const u64 high = or_of(u32(value >> 32));
    return high << 32 | or_of(u32(value));
}

DEVICE u64 xor_of(u64 value) {
    const u64 high = xor_of(u32(value >> 32));
    return high << 32 | xor_of(u32(value));
}

// How many of the lanes below this one are among `lanes`.
DEVICE int place_among(u32 lanes) { return count_bits(lanes & ((1u << lane()) - 1)); }

// Another lane's copy of anything that is made of whole words.
template <typename T>
DEVICE T copy_from(int lane, T value) {
    static_assert(sizeof(T) % sizeof(u32) == 0);
    u32 words[sizeof(T) / sizeof(u32)];
    memcpy(words, &value, sizeof(T));
    UNROLL
    for (u32& word : words) word = shuffle(word, lane);
    memcpy(&value, words, sizeof(T));
    return value;
}

DEVICE float sum_of(float value) {
    UNROLL
    for (int distance = 16; distance > 0; distance /= 2) {
        value += copy_from(lane() ^ distance, value);
    }
    return value;
}

// Writes memory that other lanes read. Lanes may drift apart between calls like those above, so
// it waits for their earlier reads, and makes them wait for it.
template <typename T>
DEVICE void write(T& place, const T& value) {
    sync();
    if (lane() == 0) place = value;
    sync();
}

// Takes the next `amount` numbers from a counter that all warps share, and returns the first.
template <typename T>
DEVICE T claim(T& counter, T amount) {
    return copy_from(0, lane() == 0 ? atomic_add(counter, amount) : T(0));
}

template <typename T>
DEVICE void fill_with_zeros(T& place) {
    struct alignas(16) Chunk {
        u32 words[4];
    };
    static_assert(alignof(T) % alignof(Chunk) == 0);
    sync();
    ROLLED
    for (u32 chunk = lane(); chunk < sizeof(T) / sizeof(Chunk); chunk += 32) {
        reinterpret_cast<Chunk*>(&place)[chunk] = {};
    }
    sync();
}

}  // namespace warp

template <typename T>
DEVICE T clamp(T value, T low, T high) {
    return max(low, min(value, high));
}
