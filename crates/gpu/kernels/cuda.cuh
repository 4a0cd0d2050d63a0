// What the kernels need of a GPU. emulation.h gives the same names on a processor.
#pragma once

#define DEVICE __device__ __forceinline__
#define TABLE __device__ constexpr
#define UNROLL _Pragma("unroll")
// For a loop that seldom runs twice.
#define ROLLED _Pragma("unroll 1")

// A kernel takes one struct. The compiler keeps to few enough registers for a multiprocessor to
// hold that many warps.
#define KERNEL(name, Job, resident_warps)         \
    extern "C" __global__ void __launch_bounds__( \
        32 * WARPS_PER_BLOCK, (resident_warps) / WARPS_PER_BLOCK) name(const Job job)

namespace warp {

constexpr u32 ALL_LANES = ~0u;

DEVICE int lane() { return threadIdx.x % 32; }
// The shuffle tells the compiler that all lanes agree on it, and so on all that follows from it.
DEVICE u32 index_in_block() { return __shfl_sync(ALL_LANES, threadIdx.x / 32, 0); }
DEVICE u32 index() { return blockIdx.x * WARPS_PER_BLOCK + index_in_block(); }
DEVICE u32 count() { return gridDim.x * WARPS_PER_BLOCK; }

// All 32 lanes must make each of these calls together.
DEVICE void sync() { __syncwarp(); }
DEVICE u32 ballot(bool vote) { return __ballot_sync(ALL_LANES, vote); }
DEVICE u32 shuffle(u32 value, int lane) { return __shfl_sync(ALL_LANES, value, lane); }
DEVICE u32 or_of(u32 value) { return __reduce_or_sync(ALL_LANES, value); }
DEVICE u32 xor_of(u32 value) { return __reduce_xor_sync(ALL_LANES, value); }
DEVICE u32 sum_of(u32 value) { return __reduce_add_sync(ALL_LANES, value); }
DEVICE u32 max_of(u32 value) { return __reduce_max_sync(ALL_LANES, value); }

// Fast memory of this warp's own, one for each type. It keeps nothing from launch to launch.
template <typename T>
DEVICE T& scratch() {
    __shared__ T places[WARPS_PER_BLOCK];
    return places[index_in_block()];
}

}  // namespace warp

DEVICE int count_bits(u32 bits) { return __popc(bits); }
DEVICE int count_bits(u64 bits) { return __popcll(bits); }
DEVICE int lowest_bit(u32 bits) { return __ffs(bits) - 1; }
DEVICE int lowest_bit(u64 bits) { return __ffsll(bits) - 1; }
DEVICE int highest_bit(u64 bits) { return 63 - __clzll(bits); }
DEVICE u64 reverse_bits(u64 bits) { return __brevll(bits); }

// Returns what was there before.
template <typename T>
DEVICE T atomic_add(T& place, T amount) {
    return atomicAdd(&place, amount);
}

DEVICE Half to_half(float value) {
    Half half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(value));
    return half;
}

DEVICE float from_half(Half half) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(half.bits));
    return value;
}
