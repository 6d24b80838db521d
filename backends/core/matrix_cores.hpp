// The generations of matrix cores (NVIDIA's tensor cores), and the formats that each multiplies.
#pragma once

#include "backends/core/formats.hpp"

namespace mgpu {

// ampere is mma.sync, which later GPUs have too. With none, kernels use plain multiply-adds.
enum class MatrixCores : uint8_t { none, cdna1, cdna2, cdna3, cdna4, rdna3, rdna4, ampere, hopper };

constexpr bool is_cdna(MatrixCores c) { return c >= MatrixCores::cdna1 && c <= MatrixCores::cdna4; }
constexpr bool is_rdna(MatrixCores c) { return c == MatrixCores::rdna3 || c == MatrixCores::rdna4; }
constexpr bool is_nvidias(MatrixCores c) { return c >= MatrixCores::ampere; }

constexpr bool multiplies(MatrixCores cores, Format a, Format b) {
  using enum MatrixCores;
  if (is_ocp(a) && is_ocp(b))
    return cores == cdna4 || cores == rdna4 || is_nvidias(cores);
  if (is_fnuz(a) && is_fnuz(b))
    return cores == cdna3;
  if (is_byte_integer(a) && is_byte_integer(b))
    return (a == Format::int8 && b == Format::int8) || is_rdna(cores) || is_nvidias(cores);
  return a == b && (is_16_bit(a) || (a == Format::tf32 && !is_rdna(cores)));
}

// Where A is 2:4 sparse.
constexpr bool multiplies_sparse(MatrixCores cores, Format a, Format b) {
  using enum MatrixCores;
  return multiplies(cores, a, b) && a != Format::tf32 &&
         (cores == cdna3 || cores == cdna4 || cores == hopper || (cores == ampere && !is_fp8(a)));
}

} // namespace mgpu
