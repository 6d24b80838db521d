// Cross-lane shuffles that need no LDS allocation, on every generation from gfx9 on.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu::amdgpu {

template <int Control> __device__ uint32_t dpp(uint32_t value);
template <int Pattern> __device__ uint32_t swizzle(uint32_t value);
__device__ inline uint32_t permute(uint32_t value, int source_lane);
__device__ inline int lane();

constexpr int quad_permutation(int a, int b, int c, int d) { return a | b << 2 | c << 4 | d << 6; }
constexpr int row_rotation(int lanes) { return 0x120 + lanes; }
constexpr int swizzle_xor(int mask) { return mask << 10 | 0x1f; }

// DPP costs one ALU instruction, but reaches only within rows of 16, and has no pattern for a
// distance of 4 before gfx10. Clang 19 miscompiles v_permlanex16 near divergent branches.
__device__ inline uint32_t shuffle_xor(uint32_t value, int distance) {
  switch (distance) {
  case 1:
    return dpp<quad_permutation(1, 0, 3, 2)>(value);
  case 2:
    return dpp<quad_permutation(2, 3, 0, 1)>(value);
  case 4:
    return swizzle<swizzle_xor(4)>(value);
  case 8:
    return dpp<row_rotation(8)>(value);
  case 16:
    return swizzle<swizzle_xor(16)>(value);
  default:
    return permute(value, lane() ^ distance);
  }
}

} // namespace mgpu::amdgpu
