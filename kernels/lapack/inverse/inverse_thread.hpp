// getri by one thread that holds the whole matrix, for sizes that the link knows.
#pragma once

#include "kernels/lapack/inverse/inverse.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu::inverse_impl {

// It inverts U, and then solves X L = inverse(U), as LAPACK does.
template <int Order, class T> __device__ Int invert_in_registers(const Getri<T> &op) {
  const Int n = op.lu.rows;
  RegisterMatrix<T, Order, Order> a;
  a.load(op.lu);
  Int partners[Order] = {}, info = 0;
#pragma unroll
  for (int j = Order - 1; j >= 0; --j) {
    partners[j] = op.pivots[min<Int>(j, n - 1)] - 1;
    info = j < n && a.at[j][j] == T(0) ? j + 1 : info;
  }
  if (info != 0)
    return info;

#pragma unroll
  for (int j = 0; j < Order; ++j) {
    a.at[j][j] = divide(T(1), a.at[j][j]);
#pragma unroll
    for (int i = 0; i < j; ++i) {
      T sum = a.at[i][i] * a.at[i][j];
#pragma unroll
      for (int k = i + 1; k < j; ++k)
        sum = multiply_add(a.at[i][k], a.at[k][j], sum);
      a.at[i][j] = -sum * a.at[j][j];
    }
  }
#pragma unroll
  for (int j = Order - 2; j >= 0; --j) {
    T column[Order];
#pragma unroll
    for (int i = 0; i < Order; ++i)
      column[i] = i <= j ? by_parts(a.at[i][j]) : T(0);
#pragma unroll
    for (int k = j + 1; k < Order; ++k)
      if (k < n)
#pragma unroll
        for (int i = 0; i < Order; ++i)
          column[i] = multiply_add(-a.at[i][k], a.at[k][j], column[i]);
#pragma unroll
    for (int i = 0; i < Order; ++i)
      a.at[i][j] = by_parts(column[i]);
  }
  // By selects, since a run-time index would move the matrix to scratch memory.
#pragma unroll
  for (int j = Order - 2; j >= 0; --j)
#pragma unroll
    for (int k = j + 1; k < Order; ++k)
#pragma unroll
      for (int i = 0; i < Order; ++i)
        swap_if(k < n && k == partners[j], a.at[i][j], a.at[i][k]);
  a.store(op.lu);
  return 0;
}

} // namespace mgpu::inverse_impl
