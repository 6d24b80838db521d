#pragma once

#include "kernels/blas/level1/rotg.hpp"
#include "kernels/blas/level1/updates.hpp"
#include "kernels/numerics/lengths.hpp"

namespace mgpu {
namespace level1_impl {

template <class T> __device__ void construct(const Rotg<T> &op) {
  using R = Real<T>;
  const T a = *op.a, b = *op.b;
  // Below 1 the smaller magnitude chooses the scale: it may be subnormal while its ratio to the
  // other is normal, and that ratio needs full precision.
  const R larger_size = max(abs1(a), abs1(b));
  const R scale = safe_scale(larger_size < 1 ? min(abs1(a), abs1(b)) : larger_size);
  const R size_a = modulus(a * scale), size_b = modulus(b * scale), size = length(size_a, size_b);
  // A complex r has the phase of a. A real r has the sign of the larger of a and b.
  const bool a_leads = is_complex<T> ? a != T(0) : size_a > size_b;
  const T lead = a_leads ? direction(a) : is_complex<T> ? T(1) : direction(b);
  R c = 1;
  T s = T(0);
  if (b != T(0)) {
    c = is_complex<T> ? size_a / size : real_part(a * lead) * scale / size;
    s = lead * conjugate(direction(b)) * (size_b / size);
    *op.a = lead * size * (1 / scale);
  }
  *op.c = c;
  *op.s = s;
  if constexpr (!is_complex<T>)
    *op.b = b == 0 ? 0 : a_leads ? s : c != 0 ? 1 / c : 1;
}

// Rescales d1 or d2 to within a factor 4096^2 of 1, as BLAS defines it. Returns the factor for its
// row of H.
template <class R> __device__ R rebalance(R &weight) {
  constexpr R step = 4096;
  R factor = 1;
  if (weight == 0 || !is_finite(weight))
    return factor;
  for (; abs1(weight) <= 1 / (step * step); factor /= step)
    weight *= step * step;
  for (; abs1(weight) >= step * step; factor *= step)
    weight /= step * step;
  return factor;
}

template <class R> __device__ void construct(const Rotmg<R> &op) {
  using H = ModifiedRotation<R>;
  const R d1 = *op.d1, d2 = *op.d2, x = *op.x, y = op.y, wx = d1 * x, wy = d2 * y;
  if (!(d1 < 0) && wy == 0) {
    op.parameters[0] = H::identity;
    return;
  }
  const bool x_leads = abs1(wx * x) > abs1(wy * y);
  H h = x_leads ? H{H::unit_diagonal, 1, -y / x, wy / wx, 1}
                : H{H::unit_off_diagonal, wx / wy, -1, 1, x / y};
  const R determinant = h.h11 * h.h22 - h.h12 * h.h21;
  R first = (x_leads ? d1 : d2) / determinant, second = (x_leads ? d2 : d1) / determinant;
  R rotated = (x_leads ? x : y) * determinant;
  if (d1 < 0 || (x_leads ? !(determinant > 0) : wy * y < 0)) { // no such rotation exists
    h = {H::full, 0, 0, 0, 0};
    first = second = rotated = 0;
  }
  const R top = rebalance(first), bottom = rebalance(second);
  h.flag = top == 1 && bottom == 1 ? h.flag : H::full;
  *op.d1 = first;
  *op.d2 = second;
  *op.x = rotated * top;
  op.parameters[0] = h.flag;
  if (h.flag != H::unit_diagonal) {
    op.parameters[1] = h.h11 * top;
    op.parameters[4] = h.h22 * bottom;
  }
  if (h.flag != H::unit_off_diagonal) {
    op.parameters[2] = h.h21 * bottom;
    op.parameters[3] = h.h12 * top;
  }
}

} // namespace level1_impl

template <ThreadGroup Group, class Operation>
  requires requires(const Operation &op) { level1_impl::construct(op); }
__device__ Int compute(const Group &group, const Operation &op) {
  if (group.rank() == 0)
    level1_impl::construct(op);
  group.sync();
  return 0;
}

} // namespace mgpu
