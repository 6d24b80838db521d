// HIP's keywords, for a compiler in HIP, CUDA or plain C++ mode. Device code includes no C++
// standard header, because the archive's bitcode is compiled for a bare GPU triple.
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(__HIP__) || defined(__CUDA__)
#define MGPU_KERNEL_LANGUAGE
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define MGPU_UNINITIALIZED
#else
#define __device__
#define __shared__ __attribute__((address_space(3)))
#define MGPU_UNINITIALIZED [[clang::loader_uninitialized]]
#endif

// A definition that the user's link inlines into its callers.
#define MGPU_LINK_INLINE __attribute__((always_inline))
// Inlined before it is optimised. On its own, such a function could get wide loads, which would
// then keep its caller's array out of registers.
#define MGPU_EARLY_INLINE __attribute__((always_inline))
// A weak definition, which the user's own overrides.
#define MGPU_WEAK __attribute__((weak))
// Tells the plugin what a function is. See bitcode/plugin/roles.hpp.
#define MGPU_ROLE(role) [[omp::assume("mgpu_" role)]]

namespace mgpu {

// The integer of the BLAS interface (LP64 or ILP64), for sizes, pivots and info.
#ifdef MGPU_ILP64
using Int = int64_t;
using Unsigned = uint64_t;
#else
using Int = int;
using Unsigned = unsigned;
#endif
constexpr Int largest_int = Int(~Unsigned(0) / 2);
using Offset = int64_t;

// Whether this code is for mgpu's own kernels, and not for the user's or the CPU.
#ifdef MGPU_KERNEL_LANGUAGE
constexpr bool is_own_kernel = true;
#else
constexpr bool is_own_kernel = false;
#endif

template <class N> constexpr N min(N a, N b) { return b < a ? b : a; }
template <class N> constexpr N max(N a, N b) { return a < b ? b : a; }

constexpr Int at_most_int(Offset size) { return Int(min<Offset>(size, largest_int)); }

// Ceiling division, which does not overflow near the largest integer.
template <class N> constexpr N divide_up(N count, N step) {
  return count > 0 ? (count - 1) / step + 1 : 0;
}

// The least power of two that is at least `count`, but no more than `most`.
constexpr int power_of_two_for(Offset count, int most) {
  int power = 1;
  while (power < count && power < most)
    power *= 2;
  return power;
}

#ifdef MGPU_ILP64 // for calls that mix Int and int
constexpr Int min(Int a, Int b) { return min<Int>(a, b); }
constexpr Int max(Int a, Int b) { return max<Int>(a, b); }
constexpr Int divide_up(Int count, Int step) { return divide_up<Int>(count, step); }
#endif

} // namespace mgpu
