// The instructions under narrow_atoms.hpp.
#pragma once

#include "backends/nvptx/device/narrow_atoms.hpp"

// Expands to issue(depth, sparse depth, types, type of the sums) for the formats A and B.
#define MGPU_FOR_PTX_TYPES(issue)                                                                  \
  if constexpr (A == Format::half)                                                                 \
    issue(16, 32, "f32.f16.f16", "f32");                                                           \
  else if constexpr (A == Format::bfloat16)                                                        \
    issue(16, 32, "f32.bf16.bf16", "f32");                                                         \
  else if constexpr (A == Format::tf32)                                                            \
    issue(8, 16, "f32.tf32.tf32", "f32");                                                          \
  else if constexpr (A == Format::int8 && B == Format::int8)                                       \
    issue(32, 64, "s32.s8.s8", "s32");                                                             \
  else if constexpr (A == Format::int8)                                                            \
    issue(32, 64, "s32.s8.u8", "s32");                                                             \
  else if constexpr (B == Format::int8)                                                            \
    issue(32, 64, "s32.u8.s8", "s32");                                                             \
  else                                                                                             \
    issue(32, 64, "s32.u8.u8", "s32")

#define MGPU_DENSE_MMA(depth, sparse_depth, types, sums)                                           \
  asm("mma.sync.aligned.m16n8k" #depth ".row.col." types "." sums                                  \
      " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                                     \
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                             \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]))

#define MGPU_SPARSE_MMA(depth, sparse_depth, types, sums)                                          \
  asm("mma.sp::ordered_metadata.sync.aligned.m16n8k" #sparse_depth ".row.col." types "." sums      \
      " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0;"                     \
      : "+r"(c[0]), "+r"(c[1]), "+r"(c[2]), "+r"(c[3])                                             \
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "r"(b[2]), "r"(b[3]),    \
        "r"(a[4]))

namespace mgpu::nvptx {

template <Format A, Format B>
__device__ void narrow_mma(const uint32_t (&a)[4], const uint32_t (&b)[2], uint32_t (&c)[4]) {
  MGPU_FOR_PTX_TYPES(MGPU_DENSE_MMA);
}

template <Format A, Format B>
__device__ void sparse_mma(const uint32_t *a, const uint32_t *b, uint32_t (&c)[4]) {
  MGPU_FOR_PTX_TYPES(MGPU_SPARSE_MMA);
}

__device__ inline uint32_t multiply_halves(uint32_t x, uint32_t y) {
  using Pair = _Float16 __attribute__((ext_vector_type(2)));
  return __builtin_bit_cast(uint32_t, __builtin_bit_cast(Pair, x) * __builtin_bit_cast(Pair, y));
}

} // namespace mgpu::nvptx

__device__ inline void mgpu::load_matrices(const void *own, uint32_t *words) {
  const auto address = uint32_t(uintptr_t((const __attribute__((address_space(3))) void *)own));
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
               : "r"(address)
               : "memory");
}
