// A reduction in one stage reads the matrix for each column. So one that is past the cache is
// first reduced to a band by QR and gemm, which read it for each panel.
#pragma once

#include "kernels/blas/gemm/gemm.hpp"
#include "kernels/lapack/matrix_workspace.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/lapack/reduction/bulge_chase.hpp"
#include "kernels/lapack/reduction/two_stage.hpp"
#include "kernels/operation/elementwise_gpu.hpp"

namespace mgpu {
namespace reduction_impl {

// a = the Hermitian matrix whose lower half is that of `from`, up to `reach` from the diagonal.
template <class T> struct FromLowerHalf {
  Band<T> a;
  Matrix<const T> from;
  Int reach;

  constexpr T &place(Offset i, Offset j) const { return a.matrix(i, j); }
  constexpr T value(Offset i, Offset j) const {
    return select(i - j <= reach, mirrored_value(lower_triangle(from), Symmetry::hermitian, i, j),
                  T(0));
  }
};

// A panel's reflectors with their ones and zeros, in the first and the third quarter of `sides`.
template <class T> struct SpreadReflectors {
  Band<T> a; // two quarters
  Matrix<const T> stored;

  constexpr T &place(Offset i, Offset j) const {
    return a.matrix(i, j + j / band_width * band_width);
  }
  constexpr T value(Offset i, Offset j) const {
    j %= band_width;
    return select(i > j, by_parts(stored(i, j)), T(i == j ? 1 : 0));
  }
};

// With Q = I - V T adjoint(V), adjoint(Q) A Q is A - V adjoint(W) - W adjoint(V) for
// W = X T - V adjoint(T) adjoint(V) X T / 2, where X = A V. This finds the factors of [V, X].
template <class T> struct CoefficientsKernel {
  static constexpr int threads = 256, order = band_width;
  Matrix<const T> products; // adjoint(V) [V, X]
  Vector<const T> taus;
  Matrix<T> coefficients;

  struct Shared {
    T triangle[order][order + 1], other[order][order + 1];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }

  template <Gpu> __device__ void run() const {
    const Block<threads> block;
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    auto &t = shared.triangle, &other = shared.other;
    const auto for_each = [&](auto visit) {
      for_each_element(block, order, order, visit);
      block.wait();
    };
    const auto sum = [](auto term) {
      return walk_range<4>({0, 1}, 0, order, T(0), [&](T sum, Offset p) { return sum + term(p); });
    };
    for_each([&](Offset i, Offset j) {
      other[i][j] = by_parts(products(i, j));
      t[i][j] = i == j && j < taus.size ? by_parts(taus[j]) : T(0);
    });
    // As larft, in which the rows of T do not depend on each other.
    if (const int i = block.rank(); i < order)
      for (int j = i + 1; j < order; ++j) {
        T total = T(0);
        for (int p = i; p < j; ++p)
          total = multiply_add(t[i][p], other[p][j], total);
        t[i][j] = -t[j][j] * total;
      }
    block.wait();
    for_each([&](Offset i, Offset j) {
      other[i][j] = sum([&](Offset p) { return products(i, order + p) * t[p][j]; });
    });
    for_each([&](Offset i, Offset j) {
      coefficients(i, j) =
          sum([&](Offset p) { return conjugate(t[p][i]) * other[p][j]; }) * Real<T>(-0.5);
      coefficients(order + i, j) = by_parts(t[i][j]);
    });
  }
};

// Both halves are kept, so that a product with the matrix is one gemm.
template <class T> void reduce_to_band(Queue &queue, Matrix<T> a, Vector<T> spare) {
  constexpr Int width = band_width;
  const Offset pitch = aligned_pitch(a.rows);
  const Workspace<T> memory(queue, 4 * width * (pitch + width), Contents::any);
  const Matrix<T> products{memory.data() + 4 * width * pitch, width, 2 * width, 1, width};
  const Matrix<T> coefficients{products.address(0, 2 * width), 2 * width, width, 1, 2 * width};
  launch_elementwise(queue, FromLowerHalf<T>{upper_triangle(a), a, 0}, false, true);
  for (Int top = width; top + 1 < a.rows; top += width) {
    const Int rows = a.rows - top;
    const Geqrf<T> panel{a.block(top, top - width, rows, width), spare.part(0, min(rows, width))};
    const Matrix<T> rest = a.block(top, top, rows, rows);
    const auto sides = [&](Int first, Int count) { // of V, W, V and X
      return Matrix<T>{memory.data() + first * width * pitch, rows, count * width, 1, pitch};
    };
    enqueue(queue, panel);
    launch_elementwise(queue, SpreadReflectors<T>{whole(sides(0, 2)), panel.a}, false, false);
    enqueue(queue, Gemm<T>{T(1), rest, sides(0, 1), T(0), sides(3, 1)});
    enqueue(queue, Gemm<T>{T(1), sides(0, 1).adjoint(), sides(2, 2), T(0), products});
    queue.launch(CoefficientsKernel<T>{products, panel.taus, coefficients}, 1);
    enqueue(queue, Gemm<T>{T(1), sides(2, 2), coefficients, T(0), sides(1, 1)});
    enqueue(queue, subtract_product<T>(sides(0, 2), sides(1, 2).adjoint(), rest));
  }
}

} // namespace reduction_impl

template <class T> void plan(Queue &queue, const TridiagonalForm<T> &form, Int * /*info*/) {
  using namespace reduction_impl;
  const Tridiagonalise<T> &op = form.reduction;
  const Int n = op.a.rows;
  if (2 * Offset(n) * n < 3 * Offset(queue.cached_elements<T>()))
    return enqueue(queue, op);
  reduce_to_band(queue, op.a, op.taus);
  constexpr Int height = 2 * band_width;
  const Workspace<T> memory(queue, size_t(n) * height, Contents::any);
  const Workspace<uint32_t> steps_done(queue, n);
  const Matrix<T> band{memory.data(), n, n, 1, height - 1};
  launch_elementwise(queue, FromLowerHalf<T>{{band, height - 1, 0}, op.a, band_width}, false,
                     false);
  queue.launch(BulgeChaseKernel<T>{band, op.diagonal, op.off_diagonal, steps_done.data()},
               min<Offset>(n / height + 2, 2 * queue.processors));
}

MGPU_KERNEL(from_lower_half, ElementwiseKernel<reduction_impl::FromLowerHalf<Scalar>>)
MGPU_KERNEL(spread, ElementwiseKernel<reduction_impl::SpreadReflectors<Scalar>>)
MGPU_KERNEL(coefficients, reduction_impl::CoefficientsKernel<Scalar>)
MGPU_KERNEL(chase, reduction_impl::BulgeChaseKernel<Scalar>)

} // namespace mgpu
