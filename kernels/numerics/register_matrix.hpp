// A small matrix in one thread's registers. Every loop is unrolled to the full size and guarded, so
// that once the link knows the true size, the rest folds away and no index is left to compute.
#pragma once

#include "kernels/groups/converged_lanes.hpp"
#include "kernels/numerics/register_order.hpp"
#include "kernels/views/matrix.hpp"

namespace mgpu {

// The default mask of a load or store, which says which elements (i, j) it may touch.
struct Everywhere {
  constexpr bool operator()(int /*i*/, int /*j*/) const { return true; }
};

template <class T, int Rows, int Cols> struct RegisterMatrix {
  T at[Rows][Cols];

  // Loads from a view that is not empty. Elements beyond the view get unspecified values.
  template <class Where = Everywhere> __device__ void load(Matrix<const T> from, Where where = {}) {
    if (has_vectors<Rows>(from))
      load_vectors(
          from, [&](int i, int j) -> T & { return at[i][j]; }, where, Extent<Rows, Cols>{});
    else if (has_vectors<Cols>(from.transposed()))
      load_vectors(
          from.transposed(), [&](int j, int i) -> T & { return at[i][j]; },
          [&](int j, int i) { return where(i, j); }, Extent<Cols, Rows>{});
    else
      for_each([&](int i, int j) {
        at[i][j] = where(i, j) ? from(min(i, from.rows - 1), min(j, from.cols - 1)) : T(0);
      });
    for_each([&](int i, int j) { at[i][j] = from.as_read(at[i][j]); });
  }

  template <class Where = Everywhere> __device__ void store(Matrix<T> to, Where where = {}) const {
    if (has_vectors<Rows>(to))
      store_vectors(to, [&](int i, int j) { return at[i][j]; }, where, Extent<Rows, Cols>{});
    else if (has_vectors<Cols>(to.transposed()))
      store_vectors(
          to.transposed(), [&](int j, int i) { return at[i][j]; },
          [&](int j, int i) { return where(i, j); }, Extent<Cols, Rows>{});
    else
      store_elements(to, where);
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
  using Chunk = Real<T> __attribute__((ext_vector_type(16 / sizeof(Real<T>)), may_alias));
  template <int Length, int Lines> struct Extent {};

  // The loops exit early and do not guard each element, which halves the basic blocks that exist
  // until the link folds them.
  template <class Where> __device__ void store_elements(Matrix<T> to, Where where) const {
#pragma unroll
    for (int j = 0; j < Cols; ++j) {
      if (j >= to.cols)
        break;
#pragma unroll
      for (int i = 0; i < Rows; ++i) {
        if (i >= to.rows)
          break;
        if (where(i, j))
          to(i, j) = at[i][j];
      }
    }
  }

  // Whether the view's columns allow aligned 16-byte accesses.
  template <int Length> __device__ static bool has_vectors(Matrix<const T> view) {
    if constexpr (target::aligned_vectors && Length % width == 0)
      return view.row_stride == 1 && view.rows % width == 0 && view.col_stride % width == 0 &&
             !target::is_known_array(view.data) && uintptr_t(view.data) % 16 == 0;
    return false;
  }

  template <class Element, class Where, int Length, int Lines>
  __device__ static void load_vectors(Matrix<const T> from, Element element, Where where,
                                      Extent<Length, Lines>) {
#pragma unroll
    for (int j = 0; j < Lines; ++j)
#pragma unroll
      for (int i = 0; i + width <= Length; i += width) {
        if (!where(i, j) || !where(i + width - 1, j)) {
#pragma unroll
          for (int e = i; e < i + width; ++e)
            element(e, j) = where(e, j) ? from(min(e, from.rows - 1), min(j, from.cols - 1)) : T(0);
          continue;
        }
        const bool is_inside = i < from.rows && j < from.cols;
        const Chunk vector = is_inside ? *reinterpret_cast<const Chunk *>(from.address(i, j)) : 0;
#pragma unroll
        for (int e = 0; e < width; ++e)
          if constexpr (is_complex<T>)
            element(i + e, j) = {vector[2 * e], vector[2 * e + 1]};
          else
            element(i + e, j) = vector[e];
      }
  }

  template <class Element, class Where, int Length, int Lines>
  __device__ static void store_vectors(Matrix<T> to, Element element, Where where,
                                       Extent<Length, Lines>) {
    const ConvergedLanes converged(!target::is_private(to.data), to.rows, to.cols, to.col_stride);
    const auto is_whole = [&](int i, int j) { return where(i, j) && where(i + width - 1, j); };
    const auto chunk = [&](int i, int j) {
      Chunk parts;
#pragma unroll
      for (int e = 0; e < width; ++e)
        if constexpr (is_complex<T>) {
          parts[2 * e] = element(i + e, j).re;
          parts[2 * e + 1] = element(i + e, j).im;
        } else {
          parts[e] = element(i + e, j);
        }
      return parts;
    };
    const auto store_own = [&](int i, int j) {
      if (i >= to.rows || j >= to.cols)
        return;
      if (is_whole(i, j))
        *reinterpret_cast<Chunk *>(to.address(i, j)) = chunk(i, j);
      else
#pragma unroll
        for (int e = i; e < i + width; ++e)
          if (where(e, j))
            to(e, j) = element(e, j);
    };

    // A store of half a 32-byte sector costs as much as a whole one. So pairs of converged lanes
    // exchange chunks, and each store instruction fills whole sectors.
    const int odd = converged.rank() % 2;
    T *const evens = converged.shuffle_address(converged.rank() - odd, to.data) + odd * width;
    T *const odds = converged.shuffle_address(converged.rank() - odd + 1, to.data) + odd * width;
#pragma unroll
    for (int j = 0; j < Lines; ++j)
#pragma unroll
      for (int i = 0; i + width <= Length; i += 2 * width) {
        const int next = i + width;
        const bool has_next = next + width <= Length;
        if (has_next && is_whole(i, j) && is_whole(next, j) && converged.are_converged() &&
            next < to.rows && j < to.cols) {
          const Chunk upper = chunk(i, j), lower = chunk(next, j);
          const Chunk traded = converged.exchange_pairs(odd != 0 ? upper : lower);
          *reinterpret_cast<Chunk *>(evens + i + j * to.col_stride) = odd != 0 ? traded : upper;
          *reinterpret_cast<Chunk *>(odds + i + j * to.col_stride) = odd != 0 ? lower : traded;
          continue;
        }
        store_own(i, j);
        if (has_next)
          store_own(next, j);
      }
    converged.sync();
  }
};

} // namespace mgpu
