#pragma once

#include "backends/core/language.hpp"

namespace mgpu::sparse_impl {

// Divides by a multiplication. It is exact while the dividend times the divisor is below 2^31.
struct SmallDivisor {
  uint32_t divisor, reciprocal;

  constexpr explicit SmallDivisor(Int number)
      : divisor(uint32_t(number)), reciprocal(INT32_MAX / uint32_t(number) + 1) {}

  constexpr uint32_t quotient(uint32_t x) const {
    return uint32_t(uint64_t(2 * x) * reciprocal >> 32);
  }
  constexpr uint32_t remainder(uint32_t x) const { return x - quotient(x) * divisor; }
};

} // namespace mgpu::sparse_impl
