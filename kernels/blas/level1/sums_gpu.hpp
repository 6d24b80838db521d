// dot, nrm2, asum and iamax on a whole GPU.
#pragma once

#include "kernels/blas/level1/sums_group.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/reduce_gpu.hpp"

namespace mgpu {
namespace level1_impl {

template <class T, class Sum> struct Products {
  using Partial = Sum;
  struct Factors {
    T x, y;
  };
  Int size;
  Vector<const T> x, y;

  __device__ Factors load(Offset i) const { return {by_parts(x[i]), by_parts(y[i])}; }
  __device__ Sum add(Sum sum, Offset /*i*/, const Factors &read) const {
    return multiply_add(Sum(as_matrix(x).as_read(read.x)), Sum(as_matrix(y).as_read(read.y)), sum);
  }
  static constexpr Sum combine(Sum a, Sum b) { return a + b; }
  constexpr Sum finish(Sum total) const { return total; }
};

template <class R> struct WideProducts : Products<float, double> {
  R start;

  constexpr R finish(double total) const { return R(start + total); }
};

template <class T> struct Elements {
  Int size;
  Vector<const T> x;

  __device__ T load(Offset i) const { return by_parts(x[i]); }
  template <class Sum> static constexpr Sum combine(Sum a, Sum b) { return a + b; }
};

template <class T> struct Squares : Elements<T> {
  using Partial = SumOfSquares<Real<T>>;

  __device__ Partial add(Partial sum, Offset /*i*/, T x) const { return sum.with(x); }
  __device__ Real<T> finish(Partial total) const { return total.root(); }
};

template <class T> struct Magnitudes : Elements<T> {
  using Partial = Real<T>;

  __device__ Partial add(Partial sum, Offset /*i*/, T x) const { return sum + abs1(x); }
  constexpr Partial finish(Partial total) const { return total; }
};

// A zero from past the end has a later index than any element, and so never wins in the end.
template <class T> struct Candidates : Elements<T> {
  using Partial = ArgmaxCandidate<Real<T>>;

  __device__ Partial add(Partial best, Offset i, T x) const {
    const bool wins = exceeds(abs1(x), best.magnitude);
    return {wins ? abs1(x) : best.magnitude,
            wins ? Int(min<Unsigned>(i, largest_int)) : best.index};
  }
  static constexpr Partial combine(Partial a, Partial b) { return a.or_better(b); }
  constexpr Int finish(Partial best) const { return this->size > 0 ? best.index : 0; }
};

template <class T> Products<T, T> terms_of(const Dot<T> &op) { return {op.x.size, op.x, op.y}; }
template <class R> WideProducts<R> terms_of(const WideDot<R> &op) {
  return {{op.x.size, op.x, op.y}, op.start};
}
template <class T> Squares<T> terms_of(const Nrm2<T> &op) { return {{op.x.size, op.x}}; }
template <class T> Magnitudes<T> terms_of(const Asum<T> &op) { return {{op.x.size, op.x}}; }
template <class T> Candidates<T> terms_of(const Iamax<T> &op) { return {{op.x.size, op.x}}; }

} // namespace level1_impl

template <template <class> class Operation, class T>
  requires requires(const Operation<T> &op) { level1_impl::terms_of(op); }
void plan(Queue &queue, const Operation<T> &op, ResultOf<Operation<T>> *result) {
  if (queue.reference)
    launch_as_grid(queue, op, result);
  else
    launch_reduction(queue, level1_impl::terms_of(op), result);
}

MGPU_KERNEL(dot, ReduceKernel<level1_impl::Products<Scalar, Scalar>>)
MGPU_KERNEL(wide_dot, ReduceKernel<level1_impl::WideProducts<Real<Scalar>>>)
MGPU_KERNEL(nrm2, ReduceKernel<level1_impl::Squares<Scalar>>)
MGPU_KERNEL(asum, ReduceKernel<level1_impl::Magnitudes<Scalar>>)
MGPU_KERNEL(iamax, ReduceKernel<level1_impl::Candidates<Scalar>>)
MGPU_KERNEL(dot_reference, GridKernel<Dot<Scalar>>)
MGPU_KERNEL(wide_dot_reference, GridKernel<WideDot<Real<Scalar>>>)
MGPU_KERNEL(nrm2_reference, GridKernel<Nrm2<Scalar>>)
MGPU_KERNEL(asum_reference, GridKernel<Asum<Scalar>>)
MGPU_KERNEL(iamax_reference, GridKernel<Iamax<Scalar>>)

} // namespace mgpu
