// A small matrix in one thread's registers. Every loop is unrolled to the full size and guarded, so
// that once the link knows the true size, the rest folds away and no index is left to compute.
#pragma once

#include "backends/target.hpp"
#include "kernels/matrix.hpp"

namespace mgpu {

template <class T>
constexpr int register_order = is_complex<T> ? target::register_order / 2 : target::register_order;

// With sizes left to the run, the guarded code would cost every caller its registers.
template <class T> __device__ bool fits_registers(Int longest_side) {
  return target::is_known_size(longest_side) && longest_side <= register_order<T>;
}

template <class T, int Rows, int Cols> struct RegisterMatrix {
  T at[Rows][Cols];

  // From a view that is not empty. Elements beyond it repeat its edge.
  __device__ void load(Matrix<const T> from) {
    if (has_vectors<Rows>(from))
      load_vectors(from, [&](int i, int j) -> T & { return at[i][j]; }, Extent<Rows, Cols>{});
    else if (has_vectors<Cols>(from.transposed()))
      load_vectors(
          from.transposed(), [&](int j, int i) -> T & { return at[i][j]; }, Extent<Cols, Rows>{});
    else
      for_each(
          [&](int i, int j) { at[i][j] = from(min(i, from.rows - 1), min(j, from.cols - 1)); });
    for_each([&](int i, int j) { at[i][j] = from.as_read(at[i][j]); });
  }

  __device__ void store(Matrix<T> to) const {
    if (has_vectors<Rows>(to))
      store_vectors(to, [&](int i, int j) { return at[i][j]; }, Extent<Rows, Cols>{});
    else if (has_vectors<Cols>(to.transposed()))
      store_vectors(to.transposed(), [&](int j, int i) { return at[i][j]; }, Extent<Cols, Rows>{});
    else
      store_elements(to);
  }

  template <class Visit> __device__ static void for_each(Visit visit) {
#pragma unroll
    for (int j = 0; j < Cols; ++j)
#pragma unroll
      for (int i = 0; i < Rows; ++i)
        visit(i, j);
  }

private:
  // Threads that work on matrices of their own do not coalesce, so wide accesses matter most.
  static constexpr int width = 16 / sizeof(T);
  using Vector = Real<T> __attribute__((ext_vector_type(16 / sizeof(Real<T>)), may_alias));
  template <int Length, int Lines> struct Extent {};

  // With early exits, which take half the blocks that guards would until the link folds them.
  __device__ void store_elements(Matrix<T> to) const {
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      if (j >= to.cols)
        break;
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (i >= to.rows)
          break;
        to(i, j) = at[i][j];
      }
    }
  }

  template <int Length> __device__ static bool has_vectors(Matrix<const T> view) {
    if constexpr (target::aligned_vectors && Length % width == 0)
      return view.row_stride == 1 && view.rows % width == 0 && view.col_stride % width == 0 &&
             !target::is_known_array(view.data) && uintptr_t(view.data) % 16 == 0;
    return false;
  }

  template <class Element, int Length, int Lines>
  __device__ static void load_vectors(Matrix<const T> from, Element element,
                                      Extent<Length, Lines>) {
#pragma unroll
    for (int j = 0; j < Lines; ++j)
#pragma unroll
      for (int i = 0; i + width <= Length; i += width) {
        const Vector vector = *reinterpret_cast<const Vector *>(
            from.address(min(i, from.rows - width), min(j, from.cols - 1)));
#pragma unroll
        for (int e = 0; e < width; ++e)
          if constexpr (is_complex<T>)
            element(i + e, j) = {vector[2 * e], vector[2 * e + 1]};
          else
            element(i + e, j) = vector[e];
      }
  }

  template <class Element, int Length, int Lines>
  __device__ static void store_vectors(Matrix<T> to, Element element, Extent<Length, Lines>) {
#pragma unroll
    for (int j = 0; j < Lines; ++j)
#pragma unroll
      for (int i = 0; i + width <= Length; i += width) {
        Vector vector;
#pragma unroll
        for (int e = 0; e < width; ++e)
          if constexpr (is_complex<T>) {
            vector[2 * e] = element(i + e, j).re;
            vector[2 * e + 1] = element(i + e, j).im;
          } else {
            vector[e] = element(i + e, j);
          }
        if (i < to.rows && j < to.cols)
          *reinterpret_cast<Vector *>(to.address(i, j)) = vector;
      }
  }
};

} // namespace mgpu
