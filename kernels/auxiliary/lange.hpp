#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

enum class Norm : int { largest = 1, one, infinity, frobenius };

// A NaN in a gives NaN.
template <class T> struct Lange {
  using Result = Real<T>;
  Norm norm;
  Matrix<const T> a;

  constexpr Offset breadth() const { return Offset(a.rows) * a.cols / 8; }
};

static_assert(HasResult<Lange<float>>);

} // namespace mgpu
