// Random matrices of the kinds that break solvers, and scales from the whole range of a precision.
#pragma once

#include "tests/support/full.hpp"

namespace mgpu::test {

enum class Structure : uint8_t { general, hermitian, definite };

inline long double two_to(int exponent) { return std::ldexp(1.0L, exponent); }

class HardMatrices {
public:
  HardMatrices(std::mt19937 &random, char precision);

  const bool is_complex;
  // Normal numbers lie from 2^bottom, which is `tiny`, to just under 2^top, which is `huge`.
  const int digits, bottom, top;
  const long double epsilon, tiny, huge;

  // These have elements of at most about 1.
  Full uniform(Int rows, Int cols);
  Full well_conditioned(Int rows, Int cols, Structure structure);
  // Tridiagonal or bidiagonal, with values that are equal but for a few roundings.
  Full tight_cluster(Int rows, Int cols, Structure structure);
  // One of those, or a clustered, graded, glued or rank-deficient one.
  Full any(Int rows, Int cols, Structure structure);

  // From 0 down to -span: random, sloping, in two levels, or as a hill or a valley.
  std::vector<int> exponents(Int count, int span);
  // The width of such a run, up to the whole range.
  int span();
  // Where to put the top of that run. Half are near an end of the range.
  int position(int span);
  // With its rows and columns times powers of two.
  Full scaled(const Full &a, Structure structure);

  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

private:
  long double real() { return std::uniform_real_distribution<double>(-1, 1)(random_); }
  Full with_values(Int rows, Int cols, Structure structure, const std::function<Wide(Int)> &value);
  Full reflected(Full a);
  Full glued(Int rows, Int cols, Structure structure);

  std::mt19937 &random_;
};

} // namespace mgpu::test
