// Partial pivoting, and LU of a few columns where they lie.
#pragma once

#include "kernels/groups.hpp"
#include "kernels/lapack/getrf.hpp"

namespace mgpu {

// A NaN beats every number, and no later NaN beats it.
template <class R> constexpr bool beats(R size, R best) {
  return !(size <= best) && !__builtin_isnan(best);
}

template <class R> struct PivotCandidate {
  R size = -1; // no candidate
  Int row = INT32_MAX;
  Int origin = 0; // for a kernel that leaves rows where they are

  // The first of equals wins, in whichever order candidates meet.
  struct Better {
    constexpr PivotCandidate operator()(PivotCandidate a, PivotCandidate b) const {
      const bool takes_b = a.row < b.row ? beats(b.size, a.size) : !beats(a.size, b.size);
      return {takes_b ? b.size : a.size, takes_b ? b.row : a.row, takes_b ? b.origin : a.origin};
    }
  };
};

// Divides by a pivot through its reciprocal, which is scaled so that a tiny pivot does not
// overflow it. A zero pivot divides by 1, as LAPACK leaves that column alone.
template <class T> class PivotDivisor {
public:
  __device__ explicit PivotDivisor(T pivot)
      : scale_(safe_scale(pivot)),
        reciprocal_(divide(T(1), pivot == T(0) ? T(scale_) : pivot * scale_)) {}

  __device__ T operator()(T x) const { return x * scale_ * reciprocal_; }

private:
  Real<T> scale_;
  T reciprocal_;
};

// Factors `count` columns from `first`, swapping whole rows. Returns their info.
template <class Group, class T>
__device__ Int factor_columns(const Group &group, const Getrf<T> &op, Int first, Int count) {
  using Candidate = PivotCandidate<Real<T>>;
  const Matrix<T> a = op.a;
  const Int end = first + count;
  Int info = 0;
  for (Int k = first; k < min(end, a.rows); ++k) {
    Candidate best;
    for (Offset i = Offset(k) + group.rank(); i < a.rows; i += group.size())
      if (const Real<T> size = abs1(a(i, k)); beats(size, best.size))
        best = {size, Int(i)};
    best = group.reduce(best, typename Candidate::Better{});
    if (best.size == 0 && info == 0)
      info = k + 1;
    if (group.rank() == 0)
      op.pivots[k] = best.row + 1;
    if (best.row != k)
      for (Offset j = group.rank(); j < a.cols; j += group.size())
        swap(a(k, j), a(best.row, j));
    group.sync();

    const PivotDivisor<T> over_pivot(a(k, k));
    for (Offset i = Offset(k) + 1 + group.rank(); i < a.rows; i += group.size())
      a(i, k) = over_pivot(a(i, k));
    group.sync();
    for_each_element(group, a.rows - k - 1, end - k - 1, [&](Offset below, Offset right) {
      const Offset i = k + 1 + below, j = k + 1 + right;
      a(i, j) = multiply_add(-a(i, k), a(k, j), a(i, j));
    });
    group.sync();
  }
  return info;
}

} // namespace mgpu
