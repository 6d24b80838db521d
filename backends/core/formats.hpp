// The number formats of low-precision products, and conversions that need no instruction for them.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

// The values are those of mgpu/matmul_types.h.
enum class Format : uint8_t {
  float32 = 201,
  tf32,
  half,
  bfloat16,
  e4m3,
  e5m2,
  e4m3_fnuz,
  e5m2_fnuz,
  int8,
  uint8,
  int32
};

constexpr bool is_16_bit(Format f) { return f == Format::half || f == Format::bfloat16; }
constexpr bool is_ocp(Format f) { return f == Format::e4m3 || f == Format::e5m2; }
constexpr bool is_fnuz(Format f) { return f == Format::e4m3_fnuz || f == Format::e5m2_fnuz; }
constexpr bool is_fp8(Format f) { return is_ocp(f) || is_fnuz(f); }
constexpr bool is_byte_integer(Format f) { return f == Format::int8 || f == Format::uint8; }
constexpr int bytes_of(Format f) {
  return is_16_bit(f) ? 2 : is_fp8(f) || is_byte_integer(f) ? 1 : 4;
}

constexpr float as_float(uint32_t bits) { return __builtin_bit_cast(float, bits); }
constexpr uint32_t as_bits(float x) { return __builtin_bit_cast(uint32_t, x); }

// half, or an fp8 format. Neither direction depends on whether the caller flushes subnormal floats.
struct Minifloat {
  unsigned sign_bit, mantissa_bits, bias;
  uint32_t largest; // the code of the largest finite number
  bool has_infinity;
  bool is_fnuz; // the code of -0 is the only NaN

  static constexpr Minifloat of(Format f) {
    const bool is_e4 = f == Format::e4m3 || f == Format::e4m3_fnuz, fnuz = mgpu::is_fnuz(f);
    if (f == Format::half)
      return {15, 10, 15, 0x7bff, true, false};
    const uint32_t largest = fnuz ? 0x7f : is_e4 ? 0x7e : 0x7b;
    return {7, is_e4 ? 3U : 2U, (is_e4 ? 7U : 15U) + fnuz, largest, f == Format::e5m2, fnuz};
  }

  constexpr float decode(uint32_t code) const {
    const uint32_t sign = code >> sign_bit, magnitude = code ^ (sign << sign_bit);
    const float subnormal = float(int(magnitude)) * power_of_two(1 - int(bias + mantissa_bits));
    uint32_t bits = (magnitude << (23 - mantissa_bits)) + ((127 - bias) << 23);
    bits = magnitude >> mantissa_bits == 0 ? as_bits(subnormal) : bits;
    bits = magnitude > largest || (is_fnuz && code == 0x80) ? 0x7fc00000 : bits;
    bits = has_infinity && magnitude == largest + 1 ? 0x7f800000 : bits;
    return as_float(bits | sign << 31);
  }

  // Rounds to the nearest, and ties to even. fp8 saturates, and half overflows to infinity.
  constexpr uint32_t encode(float x) const {
    const uint32_t magnitude = as_bits(x) & 0x7fffffff, dropped = 23 - mantissa_bits;
    const float rounder = power_of_two(24 - int(bias + mantissa_bits)); // its ulp is a subnormal's
    const uint32_t subnormal = as_bits(as_float(magnitude) + rounder) - as_bits(rounder);
    const uint32_t rounded = magnitude + (1U << (dropped - 1)) - 1 + (magnitude >> dropped & 1);
    const uint32_t normal = (rounded >> dropped) - ((127 - bias) << mantissa_bits);
    const uint32_t code =
        min(magnitude < (128 - bias) << 23 ? subnormal : normal, largest + (sign_bit == 15));
    const uint32_t sign = is_fnuz && code == 0 ? 0 : as_bits(x) >> 31 << sign_bit;
    return magnitude > 0x7f800000 ? (1U << sign_bit) - !is_fnuz : code | sign;
  }

private:
  static constexpr float power_of_two(int exponent) { return as_float((127 + exponent) << 23); }
};

constexpr uint32_t to_bfloat16(float x) {
  const uint32_t bits = as_bits(x);
  return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

} // namespace mgpu
