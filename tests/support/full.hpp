// A full matrix in extended precision, in which no product of a few doubles leaves the range.
#pragma once

#include "tests/support/problem.hpp"

namespace mgpu::test {

struct Full {
  using Element = std::function<Wide(Int, Int)>;

  Int rows, cols;
  std::vector<Wide> data;

  Full(Int rows, Int cols, const Element &element);
  // With 0 outside the array's band, and 1 on a unit diagonal.
  explicit Full(const Array &array);

  Wide operator()(Int i, Int j = 0) const { return data[i + size_t(j) * rows]; }
  Wide &at(Int i, Int j) { return data[i + size_t(j) * rows]; }

  Full block(Int i, Int j, Int height, Int width) const;
  Full adjoint() const;
  Full under(Transpose transpose) const;
  Full operator*(const Full &other) const;
  Full operator+(const Full &other) const;
  // Each element's modulus, plus `floor`.
  Full magnitudes(long double floor = 0) const;
  // The largest modulus, or NaN if there is one.
  long double largest() const;
};

Full hermitian(const Array &half);
Full diagonal(Int order, const std::function<Wide(Int)> &value);
Full identity(Int order);

} // namespace mgpu::test
