// One panel of the blocked reduction to tridiagonal form (latrd), by all blocks of a GPU together.
//
// The rest of the matrix is not updated until the panel ends: its true value is
// A - V adjoint(W) - W adjoint(V). Each column takes two grid-wide reductions. The first gives its
// norm, and so the reflector v. The second gives adjoint(v) A v, and ends the products with v, from
// which each row gets its element of w and of the next column without another wait.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/lapack/eigen/hermitian.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu::eigen_impl {

template <class T> struct TridiagonalPanelKernel {
  using R = Real<T>;
  static constexpr int threads = 256, width = 32, columns_at_once = 2;

  Tridiagonalise<T> op;
  Int first, count;
  Matrix<T> panel; // V, W and V again, so that the update is one product
  T *products;     // A v by row, and after those adjoint(V) v and adjoint(W) v by turns
  GridBarrier *barrier;

  // For each earlier column of the panel: its elements in the next row, and its products with v.
  struct Factors {
    T v, w, v_along, w_along;
  };
  static constexpr int shared_bytes = width * sizeof(Factors);
  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes, true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    SumOfSquares<R> own = {};
    for_each_index(grid, first, op.a.rows,
                   [&](Offset i) { own = with_element(own, first, i, by_parts(op.a(i, first))); });
#pragma nounroll
    for (int j = 0; j < count; ++j) {
      const Int k = first + j;
      const SumOfSquares<R> tail = grid.reduce(own, plus);
      const T head = by_parts(op.a(k + 1, k));
      const Householder<T> householder(head, tail);
      const bool is_needed = Householder<T>::is_needed(head, tail);
      const R form = grid.reduce(multiply(grid, j, householder), plus);
      const T tau = select(is_needed, householder.tau, T(0));
      if (grid.rank() == 0)
        op.taus[k] = by_parts(tau);
      const R beta = real_part(select(is_needed, householder.beta, head));
      own = finish_column(grid, j, householder, tau, beta, form);
    }
  }

private:
  __device__ T &v_at(Offset i, int j) const { return panel(i, j); }
  __device__ T &w_at(Offset i, int j) const { return panel(i, count + j); }

  // Notes element i of the updated column k.
  __device__ SumOfSquares<R> with_element(SumOfSquares<R> tail, Int k, Offset i, T x) const {
    if (i == k) {
      op.diagonal[k] = real_part(x);
      op.a(k, k) = T(real_part(x));
    }
    return tail.with(select(i > k + 1, x, T(0)));
  }

  // A wave takes the products of v with a few columns at a time: those of A, which are its rows
  // too, and then those of V and W. Returns this thread's share of adjoint(v) A v.
  __device__ R multiply(const Grid<threads> &grid, int j, const Householder<T> &householder) const {
    const Wave wave = grid.wave();
    const Int top = first + j + 1, rows = op.a.rows - top, columns = rows + 2 * j;
    const T *const x = op.a.address(top, top - 1);
    const auto v = [&](Unsigned i, T loaded) { return select(i == 0, T(1), householder(loaded)); };
    const int waves = grid.size() / wave.size();
    R form = 0;
#pragma nounroll
    for (Int left = grid.rank() / wave.size() * columns_at_once; left < columns;
         left += waves * columns_at_once) {
      struct Row {
        T x, of_columns[columns_at_once];
      };
      const T *starts[columns_at_once];
      T sums[columns_at_once] = {};
#pragma unroll
      for (int c = 0; c < columns_at_once; ++c) {
        const Int column = min(left + c, columns - 1), beyond = column - rows;
        starts[c] = beyond < 0 ? op.a.address(top, top + column)
                               : panel.address(top, beyond % 2 * count + beyond / 2);
      }
      read_ahead<sizeof(T) == 16 ? 4 : 8, Unsigned>(
          wave.rank(), rows, wave.size(),
          [&](Unsigned i) {
            Row row = {by_parts(x[i]), {}};
#pragma unroll
            for (int c = 0; c < columns_at_once; ++c)
              row.of_columns[c] = by_parts(starts[c][i]);
            return row;
          },
          [&](Unsigned i, const Row &row) {
#pragma unroll
            for (int c = 0; c < columns_at_once; ++c)
              sums[c] = multiply_add(conjugate(row.of_columns[c]), v(i, row.x), sums[c]);
          });
#pragma unroll
      for (int c = 0; c < columns_at_once; ++c) {
        const T sum = wave.reduce(sums[c], plus);
        if (const Int column = left + c; wave.rank() == 0 && column < columns) {
          products[top + column] = by_parts(sum);
          if (column < rows)
            form += real_part(conjugate(v(column, by_parts(x[column]))) * sum);
        }
      }
    }
    return form;
  }

  // Stores v and w, and updates the next column. Returns this thread's squares of its tail.
  __device__ SumOfSquares<R> finish_column(const Grid<threads> &grid, int j,
                                           const Householder<T> &householder, T tau, R beta,
                                           R form) const {
    const Int k = first + j, next = k + 1, n = op.a.rows;
    auto *const earlier = static_cast<Factors *>(target::block_memory<shared_bytes>());
    if (const int p = grid.block().rank(); p < j) {
      earlier[p].v = by_parts(v_at(next, p));
      earlier[p].w = by_parts(w_at(next, p));
      earlier[p].v_along = by_parts(products[n + 2 * p]);
      earlier[p].w_along = by_parts(products[n + 2 * p + 1]);
    }
    grid.block().sync();
    SumOfSquares<R> tail = {};
    if (next + grid.rank() >= n)
      return tail;

    const auto corrected = [&](T product, T v, T w, const Factors &of) {
      return multiply_add(-v, of.w_along, multiply_add(-w, of.v_along, product));
    };
    T next_product = by_parts(products[next]);
    for (int p = 0; p < j; ++p) {
      next_product = corrected(next_product, earlier[p].v, earlier[p].w, earlier[p]);
      form -= 2 * real_part(conjugate(earlier[p].v_along) * earlier[p].w_along);
    }
    const R along = real_part(tau * conjugate(tau)) * form / 2;
    const T next_w = tau * next_product - T(along);
    // The next panel's gemm updates its first column, unless that is the last of all.
    const bool updates_next = j + 1 < count || next == n - 1;

    for_each_index(grid, next, n, [&](Offset i) {
      T product = by_parts(products[i]), x = by_parts(op.a(i, next));
#pragma unroll 4
      for (int p = 0; p < j; ++p) {
        const T v = by_parts(v_at(i, p)), w = by_parts(w_at(i, p));
        product = corrected(product, v, w, earlier[p]);
        x = multiply_add(-v, conjugate(earlier[p].w), multiply_add(-w, conjugate(earlier[p].v), x));
      }
      const T v = select(i == next, T(1), householder(by_parts(op.a(i, k))));
      const T w = tau * product - v * along;
      op.a(i, k) = select(i == next, T(beta), v);
      if (i == next)
        op.off_diagonal[k] = beta;
      v_at(i, j) = by_parts(v);
      w_at(i, j) = by_parts(w);
      panel(i, 2 * count + j) = by_parts(v);
      if (updates_next) {
        x = multiply_add(-v, conjugate(next_w), x) - w;
        op.a(i, next) = by_parts(x);
        tail = with_element(tail, next, i, x);
      }
    });
    return tail;
  }
};

} // namespace mgpu::eigen_impl
