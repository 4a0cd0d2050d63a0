// The names of cuda.cuh, on a processor. Each lane is a coroutine of the host, which runs it until
// its next call that involves the whole warp.
#pragma once

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEVICE inline
#define TABLE constexpr
#define UNROLL
#define ROLLED

#define KERNEL(name, Job, resident_warps)                    \
    static void run_##name(const Job job);                   \
    extern "C" void name(const Job* job, const Lane* lane) { \
        running = lane;                                      \
        run_##name(*job);                                    \
    }                                                        \
    static void run_##name(const Job job)

// These two have twins in src/device/lanes.rs.
enum class Operation : u32 { SYNC, OR, XOR, SUM, MAX, SHUFFLE };

struct Lane {
    u32 lane, warp, warps;
    const void* coroutine;
    u32 (*meet)(const void* coroutine, Operation operation, u32 value, u32 source);
    u16 (*to_half)(float value);
    float (*from_half)(u16 bits);
};

static const Lane* running;

namespace warp {

inline u32 meet(Operation operation, u32 value, u32 source = 0) {
    const Lane* const self = running;
    const u32 result = self->meet(self->coroutine, operation, value, source);
    running = self;
    return result;
}

inline int lane() { return running->lane; }
inline u32 index() { return running->warp; }
inline u32 count() { return running->warps; }

inline void sync() { meet(Operation::SYNC, 0); }
inline u32 ballot(bool vote) { return meet(Operation::OR, u32(vote) << lane()); }
inline u32 shuffle(u32 value, int lane) { return meet(Operation::SHUFFLE, value, lane); }
inline u32 or_of(u32 value) { return meet(Operation::OR, value); }
inline u32 xor_of(u32 value) { return meet(Operation::XOR, value); }
inline u32 sum_of(u32 value) { return meet(Operation::SUM, value); }
inline u32 max_of(u32 value) { return meet(Operation::MAX, value); }

// The warps run one after another. This is not inline, which would share it between libraries.
template <typename T>
static T& scratch() {
    static T place;
    return place;
}

}  // namespace warp

inline int count_bits(u32 bits) { return __builtin_popcount(bits); }
inline int count_bits(u64 bits) { return __builtin_popcountll(bits); }
inline int lowest_bit(u32 bits) { return __builtin_ctz(bits); }
inline int lowest_bit(u64 bits) { return __builtin_ctzll(bits); }
inline int highest_bit(u64 bits) { return 63 - __builtin_clzll(bits); }

inline u64 reverse_bits(u64 bits) {
    const u64 masks[] = {0x5555555555555555, 0x3333333333333333, 0x0F0F0F0F0F0F0F0F};
    for (int step = 0; step < 3; ++step) {
        bits = (bits >> (1 << step) & masks[step]) | (bits & masks[step]) << (1 << step);
    }
    return __builtin_bswap64(bits);
}

template <typename T>
inline T min(T a, T b) {
    return a < b ? a : b;
}

template <typename T>
inline T max(T a, T b) {
    return a < b ? b : a;
}

template <typename T>
inline T atomic_add(T& place, T amount) {
    const T before = place;
    place += amount;
    return before;
}

inline Half to_half(float value) { return {running->to_half(value)}; }
inline float from_half(Half half) { return running->from_half(half.bits); }
