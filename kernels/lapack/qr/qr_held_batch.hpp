// Batched QR in registers, for shapes that the body for groups suits badly.
#pragma once

#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/qr/qr_held.hpp"
#include "kernels/operation/batch_kernel.hpp"

namespace mgpu::qr_impl {

// For a few columns, which would leave most of a wave idle. The same lanes hold all of them.
template <class T, int Cols> struct SlimQrKernel : BatchKernel<Geqrf<T>> {
  using Column = HeldColumn<T, (sizeof(T) == 16 ? 24 : 32) / Cols>;

  static constexpr BlockShape shape(Gpu) {
    return SlimQrKernel::with_registers(sizeof(T) == 4 ? 72 : registers_for<T>);
  }
  // For the tiniest, a thread for each column in shared memory is faster.
  static constexpr bool suits(Matrix<T> a) {
    return a.cols <= min<Int>(Cols, a.rows) && a.rows <= 32 * Column::per_lane &&
           (a.rows > 8 || a.cols > 4);
  }
  static constexpr int lanes_for(Int rows) {
    return power_of_two_for(divide_up<Int>(rows, Column::per_lane), 32);
  }

  // The columns move down as they are done, so that the loop over them needs no unrolling.
  template <Gpu> __device__ void run() const {
    const Geqrf<T> op = this->slice.of(this->model, this->problem());
    const int rows = this->slice.has(this->problem()) ? int(op.a.rows) : 0, cols = int(op.a.cols);
    const Column none(FullWaves(Block<SlimQrKernel::threads>()), op.a.rows);
    Column held[] = {none, none, none, none, none, none, none, none};
#pragma unroll
    for (int j = 0; j < Cols; ++j)
      held[j].load(op.a.column(min(j, cols - 1)), j < cols ? rows : 0);
#pragma nounroll
    for (int k = 0; k < cols; ++k) {
      const auto [beta, tau] = generate_held(held[0], k, rows > 0);
      const auto set_diagonal = [&](T value) {
        held[0].for_each(k, [&](int i, T &x) { x = select(i == k, value, x); });
      };
      set_diagonal(beta);
      held[0].store(op.a.column(k), rows);
      if (rows > 0 && none.is_first_lane())
        op.taus.set_value(k, tau);
      set_diagonal(T(1));
#pragma unroll
      for (int j = 1; j < Cols; ++j)
        if (k + j < cols)
          held[j].reflect(held[0], k, conjugate(tau));
#pragma unroll
      for (int j = 1; j < Cols; ++j)
        held[j - 1].copy(held[j]);
    }
  }
};

// For columns of twice the length that the body holds. A wave or a block has one problem.
template <class T> struct TallQrKernel : BatchKernel<Geqrf<T>, ProblemGroup::most> {
  static constexpr int per_lane = 2 * HeldColumn<T>::per_lane;

  static constexpr BlockShape shape(Gpu) {
    return TallQrKernel::with_registers(sizeof(T) == 4 ? 128 : 255);
  }

  template <Gpu> __device__ void run() const {
    if (!this->slice.has(this->problem()))
      return;
    const Geqrf<T> op = this->slice.of(this->model, this->problem());
    try_factor_held<per_lane>(ProblemGroup(this->rank(), int(this->threads_each), false), op.a,
                              op.a.block(0, 0, op.a.rows, 0), op.taus);
  }
};

} // namespace mgpu::qr_impl
