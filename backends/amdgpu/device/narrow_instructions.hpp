// The instructions under narrow_atoms.hpp.
#pragma once

#include "backends/amdgpu/device/narrow_atoms.hpp"

namespace mgpu::amdgpu {

template <class T, int Count> using Vector = T __attribute__((ext_vector_type(Count)));

// Clang 19 has no builtins for gfx950, but passes its intrinsics on to the LLVM that knows them.
#define MGPU_WIDE_MFMA(name, Input, Sums, intrinsic)                                               \
  extern "C" __device__ __attribute__((const)) Sums name(Input, Input, Sums, int, int,             \
                                                         int) asm("llvm.amdgcn.mfma." intrinsic);
using Floats = Vector<float, 4>;
using Ints = Vector<int, 4>;
using Halves = Vector<_Float16, 8>;
using Bfloats = Vector<__bf16, 8>;
MGPU_WIDE_MFMA(mgpu_wide_mfma_f16, Halves, Floats, "f32.16x16x32.f16")
MGPU_WIDE_MFMA(mgpu_wide_mfma_bf16, Bfloats, Floats, "f32.16x16x32.bf16")
MGPU_WIDE_MFMA(mgpu_wide_mfma_i8, Ints, Ints, "i32.16x16x64.i8")

// Words that become whichever type an instruction takes.
struct Registers {
  const uint32_t *words;

  template <class V> MGPU_EARLY_INLINE __device__ operator V() const {
    V value;
    __builtin_memcpy(&value, words, sizeof value);
    return value;
  }
};

template <class V> MGPU_EARLY_INLINE __device__ void assign(uint32_t *words, V value) {
  __builtin_memcpy(words, &value, sizeof value);
}

// AMD calls e4m3 fp8, and e5m2 bf8.
#define MGPU_FOR_FP8_TYPES(issue, stem, end)                                                       \
  if constexpr (is_e4m3(A) && is_e4m3(B))                                                          \
    issue(stem##_fp8_fp8##end);                                                                    \
  else if constexpr (is_e4m3(A))                                                                   \
    issue(stem##_fp8_bf8##end);                                                                    \
  else if constexpr (is_e4m3(B))                                                                   \
    issue(stem##_bf8_fp8##end);                                                                    \
  else                                                                                             \
    issue(stem##_bf8_bf8##end)

constexpr bool is_e4m3(Format f) { return f == Format::e4m3 || f == Format::e4m3_fnuz; }

template <MatrixCores Cores, Format A, Format B>
MGPU_EARLY_INLINE __device__ void mfma(const uint32_t *a, const uint32_t *b, uint32_t *c) {
  constexpr int words = instruction_words(Cores, A);
#define MGPU_ISSUE(name) assign(c, name(Registers{a}, Registers{b}, Registers{c}, 0, 0, 0))
  if constexpr (A == Format::half && words == 4)
    MGPU_ISSUE(mgpu_wide_mfma_f16);
  else if constexpr (A == Format::half)
    MGPU_ISSUE(__builtin_amdgcn_mfma_f32_16x16x16f16);
  else if constexpr (A == Format::bfloat16 && words == 4)
    MGPU_ISSUE(mgpu_wide_mfma_bf16);
  else if constexpr (A == Format::bfloat16 && words == 2)
    MGPU_ISSUE(__builtin_amdgcn_mfma_f32_16x16x16bf16_1k);
  else if constexpr (A == Format::bfloat16)
    MGPU_ISSUE(__builtin_amdgcn_mfma_f32_16x16x8bf16);
  else if constexpr (A == Format::tf32 && words == 2)
    MGPU_ISSUE(__builtin_amdgcn_mfma_f32_16x16x8_xf32);
  else if constexpr (A == Format::tf32)
    MGPU_ISSUE(__builtin_amdgcn_mfma_f32_16x16x4f32);
  else if constexpr (A == Format::int8 && words == 4)
    MGPU_ISSUE(mgpu_wide_mfma_i8);
  else if constexpr (A == Format::int8 && words == 2)
    MGPU_ISSUE(__builtin_amdgcn_mfma_i32_16x16x32_i8);
  else if constexpr (A == Format::int8)
    MGPU_ISSUE(__builtin_amdgcn_mfma_i32_16x16x16i8);
  else
    MGPU_FOR_FP8_TYPES(MGPU_ISSUE, __builtin_amdgcn_mfma_f32_16x16x32, );
#undef MGPU_ISSUE
}

template <MatrixCores Cores, Format A, Format B>
MGPU_EARLY_INLINE __device__ void smfmac(const uint32_t *a, const uint32_t *b, uint32_t *c) {
#define MGPU_ISSUE(name) assign(c, name(Registers{a}, Registers{b}, Registers{c}, int(a[2]), 0, 0))
  if constexpr (A == Format::half)
    MGPU_ISSUE(__builtin_amdgcn_smfmac_f32_16x16x32_f16);
  else if constexpr (A == Format::bfloat16)
    MGPU_ISSUE(__builtin_amdgcn_smfmac_f32_16x16x32_bf16);
  else if constexpr (A == Format::int8)
    MGPU_ISSUE(__builtin_amdgcn_smfmac_i32_16x16x64_i8);
  else
    MGPU_FOR_FP8_TYPES(MGPU_ISSUE, __builtin_amdgcn_smfmac_f32_16x16x64, );
#undef MGPU_ISSUE
}

template <MatrixCores Cores, Format A, Format B>
MGPU_EARLY_INLINE __device__ void wmma(const uint32_t *a, const uint32_t *b, uint32_t *c) {
  constexpr bool is_rdna3 = Cores == MatrixCores::rdna3;
#define MGPU_ISSUE(name) assign(c, name(Registers{a}, Registers{b}, Registers{c}))
#define MGPU_ISSUE_WITH_SIGNS(name)                                                                \
  assign(c, name(A == Format::int8, Registers{a}, B == Format::int8, Registers{b}, Registers{c},   \
                 false))
  if constexpr (A == Format::half && is_rdna3)
    MGPU_ISSUE(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32);
  else if constexpr (A == Format::half)
    MGPU_ISSUE(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12);
  else if constexpr (A == Format::bfloat16 && is_rdna3)
    MGPU_ISSUE(__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32);
  else if constexpr (A == Format::bfloat16)
    MGPU_ISSUE(__builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12);
  else if constexpr (is_rdna3)
    MGPU_ISSUE_WITH_SIGNS(__builtin_amdgcn_wmma_i32_16x16x16_iu8_w32);
  else if constexpr (is_byte_integer(A))
    MGPU_ISSUE_WITH_SIGNS(__builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12);
  else
    MGPU_FOR_FP8_TYPES(MGPU_ISSUE, __builtin_amdgcn_wmma_f32_16x16x16, _w32_gfx12);
#undef MGPU_ISSUE
#undef MGPU_ISSUE_WITH_SIGNS
}

} // namespace mgpu::amdgpu
