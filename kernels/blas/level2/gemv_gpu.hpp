// A matrix times a vector on a whole GPU, in any storage.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/level2/gemv_group.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/row_sums_gpu.hpp"

namespace mgpu {
namespace level2_impl {

// The terms of a Gemv's rows. Only packed storage pays for its longer address arithmetic.
template <class T, bool IsPacked> struct GemvTerms : Gemv<T> {
  using Sum = T;
  struct Factors {
    T a, x;
  };
  // The band leaves out its diagonal, which is a unit or a Hermitian one.
  bool adds_diagonal = false;

  __device__ Factors load(Offset i, Offset j) const {
    return {by_parts(IsPacked ? this->a(i, j) : this->a.matrix(i, j)), by_parts(this->x[j])};
  }
  __device__ T add(T sum, const Factors &read) const {
    return multiply_add(this->a.matrix.as_read(read.a), read.x, sum);
  }
  static constexpr T combine(T a, T b) { return a + b; }
  __device__ void finish(Offset i, T sum) const {
    if (adds_diagonal)
      sum = sum + (this->a.unit ? by_parts(this->x[i])
                                : mirrored_value(this->a, this->symmetry, i, i) * this->x[i]);
    finish_row(*this, i, sum);
  }
};

template <class T> constexpr Band<T> without_diagonal(Band<T> half) {
  (half.is_lower() ? half.above : half.below) = -1;
  return half;
}

template <class T> void launch_gemv(Queue &queue, const Gemv<T> &op, bool adds_diagonal) {
  if (op.a.is_packed())
    launch_row_sums(queue, GemvTerms<T, true>{op, adds_diagonal});
  else
    launch_row_sums(queue, GemvTerms<T, false>{op, adds_diagonal});
}

// symv that reads each element once, for its own row and for its mirror image's. A block has a
// square tile of a triangle that lies by columns, and a thread a row of that.
template <class T> struct SymvKernel {
  static constexpr int order = 128;
  Band<const T> half; // without its diagonal
  bool is_hermitian;
  Vector<const T> x;
  T *tile_sums; // column J has the rows' sums over tile column J of the whole matrix

  struct Shared {
    T x[order], of_waves[order / 32][order];
  };
  static constexpr BlockShape shape(Gpu) {
    return {order, sizeof(Shared), false, sizeof(T) == 4 ? 8 : is_complex<T> ? 4 : 6};
  }

  template <Gpu On> __device__ void run() const {
    // In waves of 64, the masks of 16 elements would spill the scalar registers.
    constexpr int lanes = traits_of(On).wave_size,
                  at_once = sizeof(T) == 16 || lanes == 64 ? 8 : 16;
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const Int n = half.rows();
    const auto tiles = unsigned(divide_up(n, order));
    const Int top = Int(target::block_index() % tiles) * order,
              left = Int(target::block_index() / tiles) * order;
    if (half.above < 0 ? top < left : top > left)
      return;
    const int thread = target::block_rank();
    const Offset i = Offset(top) + thread, mirror = Offset(left) + thread;
    shared.x[thread] = mirror < n ? by_parts(x[mirror]) : T(0);
    const T own_x = i < n ? by_parts(x[i]) : T(0);
    const Int first = half.first_col(i) - left, end = i < n ? half.end_col(i) - left : 0;
    target::block_barrier();

    T sum = T(0);
    const T *next = &half(min<Offset>(i, n - 1), left);
    Offset step = half.matrix.col_stride + Offset(half.col_growth) * (left + 1);
#pragma nounroll
    for (int start = 0; start < order; start += at_once) {
      T row[at_once] = {};
#pragma unroll
      for (int j = 0; j < at_once; ++j, next += step, step += half.col_growth)
        if (first <= start + j && start + j < end)
          row[j] = by_parts(*next);
#pragma unroll
      for (int j = 0; j < at_once; ++j) {
        // An infinity in x must not meet the zeros that stand for missing elements.
        const bool exists = first <= start + j && start + j < end;
        const T element = half.matrix.as_read(row[j]);
        sum = select(exists, multiply_add(element, shared.x[start + j], sum), sum);
        row[j] = select(exists, select(is_hermitian, conjugate(element), element) * own_x, T(0));
      }
      const T of_column = sum_columns(row, thread % lanes);
      if (thread % lanes < at_once)
        shared.of_waves[thread / lanes][start + thread % lanes] = by_parts(of_column);
    }
    target::block_barrier();

    T mirrored_sum = select(top == left, sum, T(0));
#pragma unroll
    for (int wave = 0; wave < order / lanes; ++wave)
      mirrored_sum = mirrored_sum + shared.of_waves[wave][thread];
    if (i < n && top != left)
      tile_sums[Offset(left / order) * n + i] = by_parts(sum);
    if (mirror < n)
      tile_sums[Offset(top / order) * n + mirror] = by_parts(mirrored_sum);
  }
};

template <class T> void launch_symv(Queue &queue, Gemv<T> op) {
  const auto mirror_image = [&](Band<const T> a) {
    return op.symmetry == Symmetry::hermitian ? a.adjoint() : a.transposed();
  };
  const Int n = op.y.size;
  op.a = without_diagonal(op.a.lies_by_rows() ? mirror_image(op.a) : op.a);
  if (op.a.row_length() < n / 4) { // a narrow band, whose halves are added in turn
    launch_gemv(queue, op, true);
    return launch_gemv<T>(queue, {op.alpha, mirror_image(op.a), op.symmetry, op.x, T(1), op.y},
                          false);
  }
  const Int tiles = divide_up(n, SymvKernel<T>::order);
  const Workspace<T> sums(queue, size_t(tiles) * n, Contents::any);
  queue.launch(SymvKernel<T>{op.a, op.symmetry == Symmetry::hermitian, op.x, sums.data()},
               Offset(tiles) * tiles);
  add_partial_sums(queue, GemvTerms<T, false>{op, true}, sums.data(), tiles);
}

} // namespace level2_impl

// It also takes a triangle with a unit diagonal, for trmv.
template <class T> void plan(Queue &queue, const Gemv<T> &op, Int *info) {
  if (op.a.empty() || (op.alpha == T(0) && op.beta == T(1)))
    return;
  if (queue.reference)
    launch_as_grid(queue, op, info);
  else if (op.alpha == T(0))
    enqueue(queue, Rescale<T>{op.beta, whole(as_matrix(op.y))});
  else if (op.symmetry != Symmetry::none)
    level2_impl::launch_symv(queue, op);
  else if (op.a.unit)
    level2_impl::launch_gemv<T>(
        queue, {op.alpha, level2_impl::without_diagonal(op.a), op.symmetry, op.x, op.beta, op.y},
        true);
  else
    level2_impl::launch_gemv(queue, op, false);
}

MGPU_KERNEL(any, GridKernel<Gemv<Scalar>>)
MGPU_KERNEL(rows, RowSumsKernel<level2_impl::GemvTerms<Scalar, false>>)
MGPU_KERNEL(packed_rows, RowSumsKernel<level2_impl::GemvTerms<Scalar, true>>)
MGPU_KERNEL(pieces, RowSumsKernel<PartialSums<level2_impl::GemvTerms<Scalar, false>>>)
MGPU_KERNEL(packed_pieces, RowSumsKernel<PartialSums<level2_impl::GemvTerms<Scalar, true>>>)
MGPU_KERNEL(symmetric, level2_impl::SymvKernel<Scalar>)

} // namespace mgpu
