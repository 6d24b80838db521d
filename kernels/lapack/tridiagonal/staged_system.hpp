// gtsv by one thread, for a system in shared memory. Its time is that of its chain of dependent
// instructions, so the loads and the back substitution's reciprocals stay out of that chain.
#pragma once

#include "kernels/lapack/tridiagonal/tridiagonal_group.hpp"
#include "kernels/numerics/branch_free.hpp"
#include "kernels/operation/staging.hpp"

namespace mgpu::tridiagonal_impl {

template <class T> struct StagedSystem {
  T *below, *diagonal, *above;
  StagedMatrix<T> b;
  int order, cols;

  // Returns the first zero pivot.
  __device__ int solve() const {
    const int info = eliminate();
#pragma nounroll
    for (int j = 0; j < cols && info == 0; ++j)
      substitute(j);
    return info;
  }

private:
  struct Row {
    T under, diagonal, beyond, given;
  };

  __device__ Row row_under(int k) const {
    return {by_parts(below[k]), by_parts(diagonal[k + 1]),
            k + 2 < order ? by_parts(above[k + 1]) : T(0), by_parts(b(k + 1, 0))};
  }

  // One correction makes the quotient of equal numbers 1, so that a singular matrix stays so.
  __device__ static T quotient(T dividend, T divisor) {
    if constexpr (!is_complex<T>)
      return dividend / divisor;
    const Divisor<T> over = quick_divisor(divisor);
    const T rough = over(dividend), correction = over(multiply_add(-rough, divisor, dividend));
    return select(is_finite(abs1(correction)), rough + correction, rough);
  }

  __device__ int eliminate() const {
    if (order == 1)
      return diagonal[0] == T(0) ? 1 : 0;
    T first = by_parts(diagonal[0]), second = by_parts(above[0]), top = by_parts(b(0, 0));
    Row next = row_under(0);
#pragma nounroll
    for (int k = 0; k + 1 < order; ++k) {
      Row own = next;
      next = row_under(min(k + 1, order - 2));
      const EliminationStep<T> row =
          eliminate_row(first, second, own.under, own.diagonal, own.beyond,
                        [](T x, T y) { return quotient(x, y); });
      swap_if(row.is_swapped, top, own.given);
      diagonal[k] = by_parts(row.pivot), above[k] = by_parts(row.next), b(k, 0) = by_parts(top);
      if (k + 2 < order)
        below[k] = by_parts(row.second);
      if (row.pivot == T(0))
        return k + 1;
      top = multiply_add(-row.multiplier, top, own.given);
#pragma nounroll
      for (int j = 1; j < cols; ++j)
        row.apply(b.view(order, cols).column(j), k);
    }
    diagonal[order - 1] = by_parts(first), b(order - 1, 0) = by_parts(top);
    return first == T(0) ? order : 0;
  }

  __device__ void substitute(int j) const {
    constexpr int together = sizeof(T) == 16 ? 2 : 4;
    T previous = T(0), older = T(0);
#pragma nounroll
    for (int last = order - 1; last >= 0; last -= together) {
      T unknowns[together];
#pragma unroll
      for (int each = 0; each < together; ++each) {
        const int k = max(last - each, 0);
        const T near = k + 1 < order ? by_parts(above[k]) : T(0),
                far = k + 2 < order ? by_parts(below[k]) : T(0);
        const T sum = multiply_add(-near, previous, multiply_add(-far, older, by_parts(b(k, j))));
        older = by_parts(previous);
        unknowns[each] = previous = quick_divisor_for_all(by_parts(diagonal[k]))(sum);
      }
#pragma unroll
      for (int each = 0; each < together; ++each)
        if (each <= last)
          b(last - each, j) = by_parts(unknowns[each]);
    }
  }
};

} // namespace mgpu::tridiagonal_impl
