#pragma once

#include "kernels/operation.hpp"

namespace mgpu {

enum class Triangle : uint8_t { lower, upper };
enum class Diagonal : uint8_t { stored, unit };

// b = inverse(a) * b, for a triangular a. The other triangle and a unit diagonal are not read.
template <class T> struct Trsm {
  Triangle triangle;
  Diagonal diagonal;
  Matrix<const T> a;
  Matrix<T> b;

  // Read backwards, an upper triangle is a lower one.
  constexpr Trsm as_lower() const {
    if (triangle == Triangle::lower)
      return *this;
    return {Triangle::lower, diagonal, a.upside_down().transposed().upside_down().transposed(),
            b.upside_down()};
  }
};

} // namespace mgpu
