// Batched Hermitian eigenproblems: Jacobi's method for small ones, a reduction and divide and
// conquer for middling ones, and else the whole GPU in turn or a block's QR iteration.
#pragma once

#include "kernels/lapack/eigen/reduced_batch.hpp"
#include "kernels/lapack/jacobi/eigen_shared.hpp"
#include "kernels/lapack/one_by_one.hpp"

namespace mgpu {
namespace eigen_impl {

template <class T>
constexpr Int largest_for_jacobi = !is_complex<T>   ? 24
                                   : sizeof(T) == 8 ? 20
                                                    : 14;

// Returns false if the problems do not fit.
template <class T> bool try_jacobi(Queue &queue, const Batch<Syev<T>> &batch, Int *infos) {
  using Kernel = jacobi_impl::JacobiEigenKernel<T, 64>;
  const Int n = batch.model.order();
  const int lanes = n > 1 ? Kernel::lanes_for(n, Kernel::elements_for(n)) : 0;
  launch_batch<Kernel>(queue, batch, infos, Kernel::width_for(n, lanes), lanes);
  return lanes > 0;
}

// Calls visit(part, its infos) for equal parts of a batch, whose workspace is bounded.
template <class Operation>
void for_each_part(const Batch<Operation> &batch, Int *infos, Offset bytes_each, auto visit) {
  const Offset count = batch.problems.count, most = max<Offset>(1, (256 << 20) / bytes_each);
  const Offset size = divide_up(count, max<Offset>(1, divide_up(count, most)));
  for (Offset first = 0; first < count; first += size)
    visit(Batch<Operation>{batch.model, batch.problems.slice(first, size)}, infos + first);
}

template <class T> bool suits_reduction(Int order, Offset count) {
  return order > 1 && order <= TransformBackKernel<T>::largest_order && count > order / 128;
}

// A thread for each element of the square.
template <class T> struct CopyEachKernel : BatchKernel<HermitianCopy<T>> {
  template <Gpu> __device__ void run() const {
    const HermitianCopy<T> op = this->slice.of(this->model, this->problem());
    const Int i = this->rank() % op.a.rows(), j = this->rank() / op.a.rows();
    if (this->slice.has(this->problem()) && op.a.contains(i, j))
      op.place(i, j) = op.value(i, j);
  }
};

// sygst for the first kind of pencil, by two solves on full copies.
template <class T> void divide_by_factor(Queue &queue, const Batch<Sygst<T>> &batch, Int *infos) {
  const Int n = batch.model.order();
  const Offset square = Offset(n) * n;
  const Workspace<T> memory(queue, square * batch.problems.count, Contents::any);
  Problems problems = whole_slice(batch, infos).problems;
  problems.arrays[2] = {uintptr_t(memory.data()), square * Offset(sizeof(T)), nullptr};
  Sygst<T> op = batch.model;
  op.a.matrix.data = ArrayTag{0}.as<T>();
  op.factor.matrix.data = ArrayTag{1}.as<T>();
  const Matrix<T> copy{ArrayTag{2}.as<T>(), n, n, 1, n};
  const Band<const T> l = lower_factor(op.factor);
  const auto launch_copy = [&](const HermitianCopy<T> &step) {
    launch_batch<CopyEachKernel<T>>(queue, Batch<HermitianCopy<T>>{step, problems}, infos, square);
  };
  StepsOfBatch then{queue, problems, infos};
  launch_copy({whole(copy), op.a});
  then(Trsm<T>{T(1), l, copy});
  then(Trsm<T>{T(1), l.conjugates(), copy.transposed()});
  launch_copy({op.a, op.a.with(copy)});
}

} // namespace eigen_impl

template <class T> void plan(Queue &queue, const Batch<HermitianEigen<T>> &batch, Int *infos) {
  using namespace eigen_impl;
  const Batch<Syev<T>> unblocked = batch.with(batch.model.problem);
  const Int n = unblocked.model.order();
  if (n <= largest_for_jacobi<T> && try_jacobi(queue, unblocked, infos))
    return;
  if (suits_reduction<T>(n, batch.problems.count)) {
    const Offset reals = 32 + (unblocked.model.wants_vectors ? 3 * n : 0);
    for_each_part(unblocked, infos, n * (n * sizeof(T) + reals * sizeof(Real<T>)),
                  [&](const auto &part, Int *own) { solve_reduced(queue, part, own); });
  } else if (is_faster_one_by_one(queue, n, n, batch.problems.count)) {
    enqueue_one_by_one(queue, batch, infos);
  } else {
    enqueue(queue, unblocked, infos);
  }
}

template <class T> void plan(Queue &queue, const Batch<Sygv<T>> &batch, Int *infos) {
  using namespace eigen_impl;
  const auto &[pencil, standard, b] = batch.model;
  const Int n = b.rows();
  if (!suits_reduction<T>(n, batch.problems.count) &&
      is_faster_one_by_one(queue, n, n, batch.problems.count))
    return enqueue_one_by_one(queue, batch, infos);
  StepsOfBatch then{queue, batch.problems, infos};
  if (n <= largest_unblocked_order || pencil != Pencil::a_x_is_lambda_b_x)
    return batch.model.steps(then);
  then(Potrf<T>{b, n});
  for_each_part(Batch<Sygst<T>>{{pencil, standard.a, b}, then.problems}, infos,
                Offset(n) * n * sizeof(T),
                [&](const auto &part, Int *own) { divide_by_factor(queue, part, own); });
  then(HermitianEigen<T>{standard});
  if (standard.wants_vectors)
    then(Trsm<T>{T(1), lower_factor<T>(b).adjoint(), standard.a.matrix});
}

MGPU_KERNEL(small, jacobi_impl::JacobiEigenKernel<Scalar, 64>)
MGPU_KERNEL(reduce_small, eigen_impl::ReduceEachKernel<Scalar, 64>)
MGPU_KERNEL(reduce, eigen_impl::ReduceEachKernel<Scalar, 256>)
MGPU_KERNEL(reduce_large, eigen_impl::ReduceEachKernel<Scalar, 512>)
MGPU_KERNEL(back, eigen_impl::TransformBackKernel<Scalar>)
MGPU_KERNEL(copy_each, eigen_impl::CopyEachKernel<Scalar>)

} // namespace mgpu
