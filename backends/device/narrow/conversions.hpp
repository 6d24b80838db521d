// Conversions and the logistic function, by an instruction where the target has one.
#pragma once

#include "backends/core/formats.hpp"

namespace mgpu {

#ifdef __AMDGCN__
// By its name in LLVM, since clang refuses its builtin in the image for all AMD GPUs.
extern "C" __device__ __attribute__((const)) uint32_t
mgpu_permute_bytes(uint32_t high, uint32_t low, uint32_t selector) asm("llvm.amdgcn.perm");
#endif

// Four of the eight bytes of two words, where those of `high` are 4 to 7.
template <int... Bytes> __device__ uint32_t pick_bytes(uint32_t low, uint32_t high) {
#ifdef __AMDGCN__ // where a shuffle can become six instructions
  constexpr uint8_t selector[] = {Bytes...};
  return mgpu_permute_bytes(high, low, __builtin_bit_cast(uint32_t, selector));
#else
  using Four = uint8_t __attribute__((ext_vector_type(4)));
  return __builtin_bit_cast(uint32_t,
                            __builtin_shufflevector(__builtin_bit_cast(Four, low),
                                                    __builtin_bit_cast(Four, high), Bytes...));
#endif
}

// On a CPU, _Float16 would need a compiler's runtime library.
__device__ inline float from_half(uint32_t code) {
#if defined(__NVPTX__) || defined(__AMDGCN__)
  return float(__builtin_bit_cast(_Float16, uint16_t(code)));
#else
  return Minifloat::of(Format::half).decode(code);
#endif
}

__device__ inline uint32_t to_halves(float low, float high) {
#if defined(__NVPTX__) && MGPU_SM >= 80
  uint32_t pair;
  asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
#elif defined(__NVPTX__) || defined(__AMDGCN__)
  using Pair = _Float16 __attribute__((ext_vector_type(2)));
  return __builtin_bit_cast(uint32_t, Pair{_Float16(low), _Float16(high)});
#else
  constexpr Minifloat half = Minifloat::of(Format::half);
  return half.encode(low) | half.encode(high) << 16;
#endif
}

__device__ inline uint32_t to_bfloat16s(float low, float high) {
#if defined(__NVPTX__) && MGPU_SM >= 80
  uint32_t pair;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  return pair;
#else
  return to_bfloat16(low) | to_bfloat16(high) << 16;
#endif
}

#if defined(__NVPTX__) && MGPU_SM >= 90
constexpr bool converts_to_ocp = true;
#else
constexpr bool converts_to_ocp = false;
#endif

template <Format F> __device__ uint32_t to_ocp_pair(float low, float high) {
#if defined(__NVPTX__) && MGPU_SM >= 90
  uint16_t pair;
  asm("cvt.rn.satfinite.e%3m%4x2.f32 %0, %1, %2;"
      : "=h"(pair)
      : "f"(high), "f"(low), "n"(F == Format::e4m3 ? 4 : 5), "n"(F == Format::e4m3 ? 3 : 2));
  return pair;
#else
  return Minifloat::of(F).encode(low) | Minifloat::of(F).encode(high) << 8;
#endif
}

// 1 / (1 + 2^x), to a few ulps. Results below 2^-126 may be 0.
__device__ inline float logistic_in_base_2(float x) {
#if defined(__NVPTX__)
  return __nvvm_rcp_approx_ftz_f(1 + __nvvm_ex2_approx_ftz_f(x));
#elif defined(__AMDGCN__)
  return __builtin_amdgcn_rcpf(1 + __builtin_amdgcn_exp2f(x));
#else // by Taylor's series, since a host program need not link libm
  if (!(x < 127))
    return 0;
  const int whole = int(max(x, -126.0F) + 126.5F) - 126;
  const float rest = (max(x, -126.0F) - float(whole)) * 0.69314718F;
  float power = 1;
  for (int term = 7; term > 0; --term)
    power = 1 + power * rest / float(term);
  return 1 / (1 + power * as_float((127 + whole) << 23));
#endif
}

} // namespace mgpu
