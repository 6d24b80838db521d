// A matrix norm on a whole GPU: first that of each row or column, and then the norm of those.
#pragma once

#include "kernels/auxiliary/lange_group.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/reduce_gpu.hpp"
#include "kernels/operation/row_sums_gpu.hpp"

namespace mgpu {
namespace lange_impl {

// How magnitudes are gathered for a vector's maximum norm, 1-norm or 2-norm.
template <class R> struct Largest {
  using Sum = R;

  template <class T> __device__ static R with(R sum, T x) { return larger(sum, modulus(x)); }
  __device__ static R combine(R a, R b) { return larger(a, b); }
  __device__ static R norm(R sum) { return sum; }
};
template <class R> struct Total : Largest<R> {
  template <class T> __device__ static R with(R sum, T x) { return sum + modulus(x); }
  __device__ static R combine(R a, R b) { return a + b; }
};
template <class R> struct Euclidean {
  using Sum = SumOfSquares<R>;

  template <class T> __device__ static Sum with(Sum sum, T x) { return sum.with(x); }
  __device__ static Sum combine(Sum a, Sum b) { return a + b; }
  __device__ static R norm(Sum sum) { return sum.root(); }
};

template <class T, class Gather> struct RowNorms : Gather {
  using typename Gather::Sum;
  Band<const T> a;
  Sum *sums;

  __device__ T load(Offset i, Offset j) const { return by_parts(a.matrix(i, j)); }
  __device__ Sum add(Sum sum, T x) const { return Gather::with(sum, x); }
  __device__ void finish(Offset i, Sum sum) const { sums[i] = sum; }
};

template <class Gather> struct NormOfRows : Gather {
  using Partial = typename Gather::Sum;
  Int size;
  const Partial *sums;

  __device__ Partial load(Offset i) const { return sums[i]; }
  __device__ Partial add(Partial sum, Offset /*i*/, Partial row) const {
    return Gather::combine(sum, row);
  }
  __device__ auto finish(Partial total) const { return Gather::norm(total); }
};

template <class OfRow, class OfAll, class T>
void launch_norm(Queue &queue, Matrix<const T> a, Real<T> *result) {
  const Int rows = a.empty() ? 0 : a.rows;
  const Workspace<typename OfRow::Sum> sums(queue, rows, Contents::any);
  if (rows > 0)
    launch_row_sums(queue, RowNorms<T, OfRow>{{}, whole(a), sums.data()});
  launch_reduction(queue, NormOfRows<OfAll>{{}, rows, sums.data()}, result);
}

template <class T, template <class> class Gather> using OfRows = RowNorms<T, Gather<Real<T>>>;

} // namespace lange_impl

template <class T> void plan(Queue &queue, const Lange<T> &op, Real<T> *result) {
  using namespace lange_impl;
  using R = Real<T>;
  if (queue.reference)
    return launch_as_grid(queue, op, result);
  const Matrix<const T> wide = op.a.rows > op.a.cols ? op.a.transposed() : op.a;
  if (op.norm == Norm::frobenius)
    launch_norm<Euclidean<R>, Euclidean<R>>(queue, wide, result);
  else if (op.norm == Norm::largest)
    launch_norm<Largest<R>, Largest<R>>(queue, wide, result);
  else
    launch_norm<Total<R>, Largest<R>>(queue, op.norm == Norm::one ? op.a.transposed() : op.a,
                                      result);
}

MGPU_KERNEL(reference, GridKernel<Lange<Scalar>>)
MGPU_KERNEL(row_maxima, RowSumsKernel<lange_impl::OfRows<Scalar, lange_impl::Largest>>)
MGPU_KERNEL(row_totals, RowSumsKernel<lange_impl::OfRows<Scalar, lange_impl::Total>>)
MGPU_KERNEL(row_squares, RowSumsKernel<lange_impl::OfRows<Scalar, lange_impl::Euclidean>>)
MGPU_KERNEL(piece_maxima,
            RowSumsKernel<PartialSums<lange_impl::OfRows<Scalar, lange_impl::Largest>>>)
MGPU_KERNEL(piece_totals, RowSumsKernel<PartialSums<lange_impl::OfRows<Scalar, lange_impl::Total>>>)
MGPU_KERNEL(piece_squares,
            RowSumsKernel<PartialSums<lange_impl::OfRows<Scalar, lange_impl::Euclidean>>>)
MGPU_KERNEL(maximum, ReduceKernel<lange_impl::NormOfRows<lange_impl::Largest<Real<Scalar>>>>)
MGPU_KERNEL(frobenius, ReduceKernel<lange_impl::NormOfRows<lange_impl::Euclidean<Real<Scalar>>>>)

} // namespace mgpu
