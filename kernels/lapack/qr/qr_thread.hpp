// geqrf by one thread that holds the whole matrix, for sizes that the link knows.
#pragma once

#include "kernels/lapack/qr/qr.hpp"
#include "kernels/numerics/reflector.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu::qr_impl {

template <int Order, class T> __device__ void factor_in_registers(const Geqrf<T> &op) {
  RegisterMatrix<T, Order, Order> a;
  a.load(op.a);
  T taus[Order] = {};
#pragma unroll
  for (int k = 0; k < Order; ++k) {
    if (k >= op.taus.size)
      break;
    const auto for_each_below = [&](auto visit) MGPU_EARLY_INLINE {
#pragma unroll
      for (int i = 0; i < Order; ++i)
        if (k < i && i < op.a.rows)
          visit(i);
    };
    SumOfSquares<Real<T>> tail;
    for_each_below([&](int i) { tail = tail.with(a.at[i][k]); });
    if (!Householder<T>::is_needed(a.at[k][k], tail))
      continue;
    const Householder<T> householder(a.at[k][k], tail);
    taus[k] = by_parts(householder.tau);
    a.at[k][k] = by_parts(householder.beta);
    for_each_below([&](int i) { a.at[i][k] = householder(a.at[i][k]); });
    T factors[Order];
#pragma unroll
    for (int j = k + 1; j < Order; ++j)
      factors[j] = by_parts(a.at[k][j]);
    for_each_below([&](int i) {
#pragma unroll
      for (int j = 0; j < Order; ++j)
        if (j > k)
          factors[j] = multiply_add(conjugate(a.at[i][k]), a.at[i][j], factors[j]);
    });
#pragma unroll
    for (int j = k + 1; j < Order; ++j) {
      factors[j] = -conjugate(taus[k]) * factors[j];
      a.at[k][j] = a.at[k][j] + factors[j];
#pragma unroll
      for (int i = k + 1; i < Order; ++i)
        a.at[i][j] = multiply_add(a.at[i][k], factors[j], a.at[i][j]);
    }
  }
  a.store(op.a);
#pragma unroll
  for (int k = 0; k < Order; ++k)
    if (k < op.taus.size)
      op.taus.set_value(k, taus[k]);
}

} // namespace mgpu::qr_impl
