// The one matrix view. Layout, transposition and reversal only change its strides.
#pragma once

#include "backends/scalar.hpp"

namespace mgpu {

template <class T> struct Matrix {
  using Value = __remove_const(T);

  T *data;
  Int rows, cols;
  Offset row_stride, col_stride;
  bool conjugated = false; // applies to value() alone

  constexpr T *address(Offset i, Offset j) const {
    return data + (i * row_stride + j * col_stride);
  }
  constexpr T &operator()(Offset i, Offset j) const { return *address(i, j); }
  constexpr Value as_read(Value x) const { return conjugated ? conjugate(x) : x; }
  constexpr Value value(Offset i, Offset j) const { return as_read((*this)(i, j)); }

  constexpr bool empty() const { return rows == 0 || cols == 0; }

  constexpr Matrix block(Int i, Int j, Int height, Int width) const {
    return {address(i, j), height, width, row_stride, col_stride, conjugated};
  }
  constexpr Matrix transposed() const {
    return {data, cols, rows, col_stride, row_stride, conjugated};
  }
  constexpr Matrix upside_down() const {
    return {address(rows - 1, 0), rows, cols, -row_stride, col_stride, conjugated};
  }
  constexpr operator Matrix<const T>() const {
    return {data, rows, cols, row_stride, col_stride, conjugated};
  }
};

// With CBLAS's values.
enum class Transpose : int { none = 111, plain = 112, conjugate = 113 };

template <class T> constexpr Matrix<T> apply(Transpose transpose, Matrix<T> matrix) {
  if (transpose != Transpose::none)
    matrix = matrix.transposed();
  matrix.conjugated = transpose == Transpose::conjugate;
  return matrix;
}

} // namespace mgpu
