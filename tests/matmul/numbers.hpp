// The formats from their definitions, with no code of mgpu's.
#pragma once

#include "frontends/include/mgpu/matmul_types.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <map>
#include <vector>

namespace mgpu::test {

inline int size_of(int type) {
  return type == MGPU_HALF || type == MGPU_BFLOAT16 ? 2
         : type >= MGPU_E4M3 && type <= MGPU_UINT8  ? 1
                                                    : 4;
}
inline bool is_integer(int type) { return type >= MGPU_INT8; }

inline double value_of(int type, uint32_t code) {
  if (type == MGPU_FLOAT || type == MGPU_TF32 || type == MGPU_BFLOAT16)
    return std::bit_cast<float>(type == MGPU_BFLOAT16 ? code << 16 : code);
  if (is_integer(type))
    return type == MGPU_INT8 ? int8_t(code) : int32_t(code);
  const bool is_fnuz = type >= MGPU_E4M3_FNUZ, is_e4 = type == MGPU_E4M3 || type == MGPU_E4M3_FNUZ;
  const int fraction_bits = type == MGPU_HALF ? 10 : is_e4 ? 3 : 2, exponent_bits = is_e4 ? 4 : 5;
  const int fraction = int(code) % (1 << fraction_bits),
            exponent = int(code >> fraction_bits) % (1 << exponent_bits);
  const double sign = code >> (fraction_bits + exponent_bits) ? -1 : 1;
  if (is_fnuz ? code == 0x80 : is_e4 && code % 128 == 127)
    return NAN;
  if (!is_fnuz && exponent == 31)
    return fraction ? NAN : sign * INFINITY;
  const int scale = std::max(exponent, 1) - (is_e4 ? 7 : 15) - is_fnuz - fraction_bits;
  return sign * (fraction + (exponent > 0 ? 1 << fraction_bits : 0)) *
         std::bit_cast<double>(uint64_t(1023 + scale) << 52);
}

// Of the nearest number, with ties to even. fp8 and the integers saturate.
inline uint32_t code_of(int type, double x) {
  if (type == MGPU_FLOAT || type == MGPU_TF32)
    return std::bit_cast<uint32_t>(float(x));
  if (is_integer(type)) {
    const double least = type == MGPU_UINT8 ? 0 : type == MGPU_INT8 ? -128 : -0x1p31;
    const double most = type == MGPU_UINT8 ? 255 : -least - 1;
    const auto whole = int32_t(std::isnan(x) ? 0 : std::nearbyint(std::clamp(x, least, most)));
    return type == MGPU_INT32 ? whole : whole & 0xff;
  }
  const uint32_t sign = 1U << (8 * size_of(type) - 1);
  static std::map<int, std::vector<double>> all;
  std::vector<double> &numbers = all[type];
  if (numbers.empty()) {
    while (numbers.size() < sign && std::isfinite(value_of(type, numbers.size())))
      numbers.push_back(value_of(type, numbers.size()));
    if (size_of(type) == 2) // infinity rounds as the next number would
      numbers.push_back(2 * numbers.back() - numbers[numbers.size() - 2]);
  }
  if (std::isnan(x))
    return type >= MGPU_E4M3_FNUZ ? sign : sign - 1;
  const double size = std::min(std::abs(x), numbers.back());
  auto code = uint32_t(std::ranges::lower_bound(numbers, size) - numbers.begin());
  if (const double middle = code > 0 ? (numbers[code - 1] + numbers[code]) / 2 : -1;
      size < middle || (size == middle && code % 2 == 1))
    --code;
  return code | (std::signbit(x) && (code > 0 || type < MGPU_E4M3_FNUZ) ? sign : 0);
}

inline double rounded(int type, double x) { return value_of(type, code_of(type, x)); }

} // namespace mgpu::test
