// Views of the caller's memory. They own nothing, and are passed by value.
#pragma once

#include "../mgpu_types.h"

#include <stddef.h>

namespace mgpu {
inline namespace v1 {

constexpr int dynamic = -1;

enum layout { row_major = MGPU_ROW_MAJOR, col_major = MGPU_COL_MAJOR };
enum class storage { general, triangle, band, half_band, packed, vector, csr };
enum class op { none = MGPU_NO_TRANS, transposed = MGPU_TRANS, adjoint = MGPU_CONJ_TRANS };

// Element i is at data[i * stride], also for a negative stride.
template <class T, int Size = dynamic> struct vector {
  T *data;
  mgpu_int size, stride;

  MGPU_ANYWHERE constexpr explicit vector(T *data) : vector(data, Size) {
    static_assert(Size != dynamic, "mgpu: a vector of dynamic size needs its size");
  }
  MGPU_ANYWHERE constexpr vector(T *data, mgpu_int size, mgpu_int stride = 1)
      : data(data), size(size), stride(stride) {}

  MGPU_ANYWHERE constexpr T &operator[](ptrdiff_t i) const { return data[i * stride]; }
};

// Storage and Op are set by functions such as lower and transposed. The members describe the array
// as it is stored, before any transposition.
template <class T, int Rows = dynamic, int Cols = dynamic, layout Layout = col_major,
          storage Storage = storage::general, op Op = op::none>
struct matrix {
  T *data = nullptr;
  mgpu_int rows = 0, cols = 0, ld = 1;
  mgpu_int below = 0, above = 0; // the diagonals of a band
  bool is_upper = false, is_unit = false;

  constexpr matrix() = default;
  MGPU_ANYWHERE constexpr explicit matrix(T *data, mgpu_int ld = least_ld(Rows, Cols))
      : matrix(data, Rows, Cols, ld) {
    static_assert(Rows != dynamic && Cols != dynamic,
                  "mgpu: a matrix of dynamic size needs its rows and columns");
  }
  MGPU_ANYWHERE constexpr matrix(T *data, mgpu_int rows, mgpu_int cols)
      : matrix(data, rows, cols, least_ld(rows, cols)) {}
  MGPU_ANYWHERE constexpr matrix(T *data, mgpu_int rows, mgpu_int cols, mgpu_int ld)
      : data(data), rows(rows), cols(cols), ld(ld) {}

  MGPU_ANYWHERE constexpr T &operator()(ptrdiff_t i, ptrdiff_t j) const {
    static_assert(is_plain, "mgpu: only a plain general matrix can be indexed");
    return data[Layout == col_major ? i + j * ld : i * ld + j];
  }
  MGPU_ANYWHERE constexpr matrix<T, dynamic, dynamic, Layout>
  block(mgpu_int i, mgpu_int j, mgpu_int height, mgpu_int width) const {
    return {&(*this)(i, j), height, width, ld};
  }
  MGPU_ANYWHERE constexpr vector<T, Rows> column(mgpu_int j) const {
    return {&(*this)(0, j), rows, Layout == col_major ? 1 : ld};
  }
  MGPU_ANYWHERE constexpr vector<T, Cols> row(mgpu_int i) const {
    return {&(*this)(i, 0), cols, Layout == col_major ? ld : 1};
  }

  template <storage OtherStorage, op OtherOp = Op> MGPU_ANYWHERE constexpr auto as() const {
    matrix<T, Rows, Cols, Layout, OtherStorage, OtherOp> other(data, rows, cols, ld);
    other.below = below;
    other.above = above;
    other.is_upper = is_upper;
    other.is_unit = is_unit;
    return other;
  }

private:
  static constexpr bool is_plain = Storage == storage::general && Op == op::none;

  MGPU_ANYWHERE static constexpr mgpu_int least_ld(mgpu_int rows, mgpu_int cols) {
    const mgpu_int length = Layout == col_major ? rows : cols;
    return length > 1 ? length : 1;
  }
};

template <class T, int R, int C, layout L, storage S>
MGPU_ANYWHERE constexpr auto transposed(matrix<T, R, C, L, S> a) {
  return a.template as<S, op::transposed>();
}
template <class T, int R, int C, layout L, storage S>
MGPU_ANYWHERE constexpr auto adjoint(matrix<T, R, C, L, S> a) {
  return a.template as<S, op::adjoint>();
}

// A triangular matrix, or the stored half of a symmetric one.
template <class T, int R, int C, layout L>
MGPU_ANYWHERE constexpr auto lower(matrix<T, R, C, L> a) {
  return a.template as<storage::triangle>();
}
template <class T, int R, int C, layout L>
MGPU_ANYWHERE constexpr auto upper(matrix<T, R, C, L> a) {
  a.is_upper = true;
  return a.template as<storage::triangle>();
}
// The diagonal of a triangle counts as 1.
template <class View> MGPU_ANYWHERE constexpr View unit(View half) {
  half.is_unit = true;
  return half;
}

// In the band storage of BLAS or LAPACK. For LU, the array has `below` more rows on top.
template <layout L = col_major, class T>
MGPU_ANYWHERE constexpr auto banded(T *data, mgpu_int rows, mgpu_int cols, mgpu_int below,
                                    mgpu_int above, mgpu_int ld) {
  matrix<T, dynamic, dynamic, L, storage::band> a(data, rows, cols, ld);
  a.below = below;
  a.above = above;
  return a;
}
template <layout L = col_major, class T>
MGPU_ANYWHERE constexpr auto lower_banded(T *data, mgpu_int order, mgpu_int below, mgpu_int ld) {
  return banded<L>(data, order, order, below, 0, ld).template as<storage::half_band>();
}
template <layout L = col_major, class T>
MGPU_ANYWHERE constexpr auto upper_banded(T *data, mgpu_int order, mgpu_int above, mgpu_int ld) {
  auto a = banded<L>(data, order, order, 0, above, ld).template as<storage::half_band>();
  a.is_upper = true;
  return a;
}

template <layout L = col_major, class T>
MGPU_ANYWHERE constexpr auto lower_packed(T *data, mgpu_int order) {
  return matrix<T, dynamic, dynamic, L, storage::packed>(data, order, order);
}
template <layout L = col_major, class T>
MGPU_ANYWHERE constexpr auto upper_packed(T *data, mgpu_int order) {
  auto a = lower_packed<L>(data, order);
  a.is_upper = true;
  return a;
}

} // namespace v1
} // namespace mgpu
