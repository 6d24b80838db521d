// A wave tile: the accumulators of `down` x `across` atoms, in the registers of the atom's lanes.
// They have the atom's type, to which the inputs are converted, and from which the output is.
#pragma once

#include "backends/device/predicated_store.hpp"
#include "backends/device/target.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu::gemm_impl {

template <class T, int Lanes>
using AtomFor = decltype(choose_atom<T, target::SingleAtom, target::DoubleAtom, Lanes>());

template <class TileAtom, int Rows, int Cols> struct Tile {
  using Atom = TileAtom;
  using T = typename Atom::Scalar;
  static constexpr int rows = Rows, cols = Cols;
  static constexpr int down = Rows / Atom::rows, across = Cols / Atom::cols;
  static_assert(Rows % Atom::rows == 0 && Cols % Atom::cols == 0);

  // A lane's fragments of A and B, for a K-slice that is one atom deep.
  struct Operands {
    T a[down][Atom::a_count], b[across][Atom::b_count];

    // a_element(row, p) and b_element(p, col) count from the slice's corner.
    template <class A, class B>
    MGPU_EARLY_INLINE __device__ void gather(int lane, A a_element, B b_element) {
#pragma unroll
      for (int i = 0; i < down; ++i)
#pragma unroll
        for (int e = 0; e < Atom::a_count; ++e) {
          const Position at = Atom::a_at(lane, e);
          a[i][e] = convert<T>(a_element(i * Atom::rows + at.row, at.col));
        }
#pragma unroll
      for (int j = 0; j < across; ++j)
#pragma unroll
        for (int e = 0; e < Atom::b_count; ++e) {
          const Position at = Atom::b_at(lane, e);
          b[j][e] = convert<T>(b_element(at.row, j * Atom::cols + at.col));
        }
    }
  };

  T sum[across][down][Atom::c_count] = {};

  MGPU_EARLY_INLINE __device__ void accumulate(const Operands &operands) {
#pragma unroll
    for (int j = 0; j < across; ++j)
#pragma unroll
      for (int i = 0; i < down; ++i)
        Atom::multiply(operands.a[i], operands.b[j], sum[j][i]);
  }

  // The epilogue: c = alpha * sum + beta * c, for the part of the tile that lies inside c.
  template <class Output>
  __device__ void write(int lane, Output alpha, Output beta, Matrix<Output> c) const {
    write(lane, alpha, beta, c, [](int, int) { return true; });
  }

  template <class Output, class Where>
  __device__ void write(int lane, Output alpha, Output beta, Matrix<Output> c, Where where) const {
#pragma unroll
    for (int j = 0; j < across; ++j) {
      // All loads come before the stores, which the compiler must assume to overlap them.
      Output old[down][Atom::c_count] = {};
      if (beta != Output(0))
        for_column(lane, j, [&](int i, int e, int row, int col) {
          old[i][e] = c(min(row, c.rows - 1), min(col, c.cols - 1));
        });
      for_column(lane, j, [&](int i, int e, int row, int col) {
        const auto value = [&] {
          return scale_and_add(beta, old[i][e], alpha * convert<Output>(sum[j][i][e]));
        };
        if constexpr (is_own_kernel) // in a user's kernel, assembly would hide c from LLVM
          store_if((row < c.rows) & (col < c.cols) & where(row, col), c.address(row, col), value(),
                   uintptr_t(c.data) % sizeof(Output) == 0);
        else if (row < c.rows && col < c.cols && where(row, col))
          c(row, col) = value();
      });
    }
  }

  // Calls visit(row, col, sum) for the part of the tile that lies inside c.
  template <class Output, class Visit>
  MGPU_EARLY_INLINE __device__ void for_each(int lane, Matrix<Output> c, Visit visit) {
#pragma unroll
    for (int j = 0; j < across; ++j)
      for_column(lane, j, [&](int i, int e, int row, int col) {
        if (row < c.rows && col < c.cols)
          visit(row, col, sum[j][i][e]);
      });
  }

private:
  template <class Visit>
  MGPU_EARLY_INLINE __device__ static void for_column(int lane, int j, Visit visit) {
#pragma unroll
    for (int i = 0; i < down; ++i)
#pragma unroll
      for (int e = 0; e < Atom::c_count; ++e) {
        const Position at = Atom::c_at(lane, e);
        visit(i, e, i * Atom::rows + at.row, j * Atom::cols + at.col);
      }
  }
};

} // namespace mgpu::gemm_impl
