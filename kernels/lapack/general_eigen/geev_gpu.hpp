// geev on a whole GPU, on copies by columns.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/blas/level2/gemv.hpp"
#include "kernels/blas/level2/ger.hpp"
#include "kernels/lapack/general_eigen/balance.hpp"
#include "kernels/lapack/general_eigen/multishift.hpp"
#include "kernels/lapack/general_eigen/vectors.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"

namespace mgpu {
namespace geev_impl {

template <class T> struct Prepare {
  Geev<T> op;
  Real<T> *factor;

  constexpr Offset breadth() const { return Offset(op.order()) * 32; }
};
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Prepare<T> &step) {
  const Real<T> factor = prepare(group, step.op);
  if (group.rank() == 0)
    *step.factor = factor;
  return is_finite(factor) ? 0 : step.op.order();
}

template <class T> struct Finish : Prepare<T> {};
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Finish<T> &step) {
  finish(group, step.op, *step.factor);
  return 0;
}

// A wave for each vector.
template <class T> struct VectorsKernel : LooseGridKernel {
  TriangularVectors<T> vectors;

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    if (const Int k = grid.rank() / target::wave_size();
        k < vectors.t.rows && !vectors.ends_pair(k))
      vectors.solve(grid.wave(), k);
  }
};

// Annihilates x below its first element. v gets the reflector's vector, and `scaled` that times
// tau.
template <class T> struct AnnihilateKernel {
  static constexpr int threads = 512;
  Vector<T> x;
  T *v, *scaled, *tau;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    const Reflection<T> step = generate_reflector(block, x);
    for_each_index(block, 0, x.size, [&](Offset i) {
      v[i] = step.h.at(i);
      scaled[i] = step.h.tau * v[i];
      x[i] = select(i == 0, step.beta, T(0));
    });
    if (block.rank() == 0)
      *tau = by_parts(step.h.tau);
  }
};

template <class T> void reduce_to_hessenberg(StepsOfQueue &then, const Geev<T> &op) {
  const Int n = op.order(), count = n - 2;
  if (count <= 0)
    return;
  const MatrixWorkspace<T> room(then, n, n + 1);
  const Matrix<T> reflectors = room.matrix.block(0, 0, n - 1, count);
  const Vector<T> taus = room.matrix.column(count), scaled = room.matrix.column(count + 1),
                  product = room.matrix.column(count + 2);
  for (Int next = 1; next <= count; ++next) {
    const Int size = n - next;
    const Vector<T> v = reflectors.column(next - 1).from(next - 1), u = scaled.part(0, size);
    then.queue.launch(
        AnnihilateKernel<T>{op.a.column(next - 1).from(next), v.data, u.data, &taus[next - 1]}, 1);
    const Matrix<T> columns = op.a.block(0, next, n, size),
                    rows = op.a.block(next, next, size, size);
    then(Gemv<T>{T(1), whole(columns), Symmetry::none, u, T(0), product});
    then(Ger<T>{T(-1), product, v.conjugates(), whole(columns)});
    then(Gemv<T>{T(1), whole(rows.adjoint()), Symmetry::none, u, T(0), product.part(0, size)});
    then(Ger<T>{T(-1), v, product.part(0, size).conjugates(), whole(rows)});
  }
  for (int side = 0; side < 2; ++side)
    if (const Matrix<T> basis = side == 0 ? op.left : op.right; !basis.empty())
      then(Ormqr<T>{reflectors, taus.part(0, count), false, false, basis.block(0, 1, n, n - 1)});
}

// Leaves the Schur form in `schur`, which is zero before. `spare` has the shape of a basis.
template <class T>
void reduce_to_schur(StepsOfQueue &then, const Geev<T> &op, Matrix<T> schur, Matrix<T> spare) {
  using Kernel = MultishiftKernel<T>;
  Queue &queue = then.queue;
  const Int n = op.order();
  const Workspace<Int> block_ends(queue, n);
  const Workspace<Complex<Real<T>>> shifts(queue, Kernel::most_shifts);
  const Workspace<GridBarrier> barrier(queue, 1);
  const MatrixWorkspace<T> turns(then, spare.rows, n);
  queue.launch(
      Kernel{
          {op.a, op.left, op.right}, block_ends.data(), shifts.data(), then.info, barrier.data()},
      min<Int>(min(queue.resident_blocks, GridBarrier::max_blocks), divide_up<Int>(n, 8)));
  queue.launch(SmallBlocksKernel<T>{op, schur, turns.matrix, block_ends.data(), then.info}, n);
  if (spare.empty())
    return;
  then(Gemm<T>{T(1), op.a, turns.matrix, T(0), spare});
  then(Gemm<T>{T(1), turns.matrix.adjoint(), spare, T(1), schur});
  for (int side = 0; side < 2; ++side)
    if (const Matrix<T> basis = side == 0 ? op.left : op.right; !basis.empty()) {
      then(Gemm<T>{T(1), basis, turns.matrix, T(0), spare});
      then(Lacpy<T>{whole(spare), basis});
    }
}

} // namespace geev_impl

template <class T> void plan(Queue &queue, const Geev<T> &given, Int *info) {
  using namespace geev_impl;
  const Int n = given.order();
  if (n == 0)
    return;
  const Int *const outer_condition = queue.skip_if;
  StepsOfQueue then{queue, info};
  const MatrixWorkspace<T> a(then, n, n), schur(then, n, n),
      spare(then, given.wants_vectors() ? n : 0, n);
  const MatrixWorkspace<T> left(then, given.left.rows, n), right(then, given.right.rows, n);
  const Workspace<Real<T>> factor(queue, 1);
  Geev<T> op{a.matrix, given.real, given.imaginary, left.matrix, right.matrix};
  then(Lacpy<T>{whole(given.a), op.a});
  launch_as_grid(queue, Prepare<T>{op, factor.data()}, info);
  reduce_to_hessenberg(then, op);
  reduce_to_schur(then, op, schur.matrix, spare.matrix);
  op.a = schur.matrix;
  for (int side = 0; side < 2; ++side) {
    const bool are_left = side == 0;
    if ((are_left ? op.left : op.right).empty())
      continue;
    // For the left vectors, x is upper triangular when reversed.
    const Matrix<T> x = spare.matrix;
    then(Laset<T>{whole(x), T(0), T(0)});
    queue.launch(
        VectorsKernel<T>{{}, TriangularVectors<T>::of(op, are_left, are_left ? x.reversed() : x)},
        LooseGrid::blocks_for(Offset(n) * traits_of(queue.gpu).wave_size));
    then(Gemm<T>{T(1), are_left ? op.left : op.right, are_left ? x.conjugates() : x, T(0),
                 are_left ? given.left : given.right});
  }
  launch_as_grid(queue, Finish<T>{{given, factor.data()}}, info);
  queue.skip_if = outer_condition;
}

MGPU_KERNEL(prepare, GridKernel<geev_impl::Prepare<Scalar>>)
MGPU_KERNEL(annihilate, geev_impl::AnnihilateKernel<Scalar>)
MGPU_KERNEL(multishift, geev_impl::MultishiftKernel<Scalar>)
MGPU_KERNEL(small_blocks, geev_impl::SmallBlocksKernel<Scalar>)
MGPU_KERNEL(vectors, geev_impl::VectorsKernel<Scalar>)
MGPU_KERNEL(finish, GridKernel<geev_impl::Finish<Scalar>>)

} // namespace mgpu
