// BLAS's operations that reduce vectors to a number.
#pragma once

#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

template <class T> struct Dot {
  using Result = T;
  Vector<const T> x, y;

  constexpr Offset breadth() const { return x.size / 8; }
  constexpr void arrays(auto visit) { visit(x.data, y.data); }
  constexpr Int mixed_order(Offset count) const { return mixed_order_of_pass(x.size, count); }
};

// start + x . y, added up in double precision.
template <class R> struct WideDot {
  using Result = R;
  R start;
  Vector<const float> x, y;

  constexpr Offset breadth() const { return x.size / 8; }
};

template <class T> struct Nrm2 {
  using Result = Real<T>;
  Vector<const T> x;

  constexpr Offset breadth() const { return x.size / 8; }
};

// The sum of all |re| + |im|.
template <class T> struct Asum {
  using Result = Real<T>;
  Vector<const T> x;

  constexpr Offset breadth() const { return x.size / 8; }
};

// The index of the first NaN, or else of the first largest |re| + |im|. 0 for an empty vector.
template <class T> struct Iamax {
  using Result = Int;
  Vector<const T> x;

  constexpr Offset breadth() const { return x.size / 8; }
};

static_assert(HasResult<Dot<float>> && HasResult<WideDot<float>> && HasResult<Nrm2<float>> &&
              HasResult<Asum<float>> && HasResult<Iamax<float>> && IsMixable<Dot<float>>);

} // namespace mgpu
