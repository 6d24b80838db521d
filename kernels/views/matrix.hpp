// The one matrix view. Layout, transposition and reversal only change its strides.
#pragma once

#include "kernels/views/vector.hpp"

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
  constexpr Matrix conjugates() const {
    return {data, rows, cols, row_stride, col_stride, !conjugated};
  }
  constexpr Matrix adjoint() const { return transposed().conjugates(); }
  // backwards reverses the order of the columns, upside_down that of the rows, and reversed both.
  constexpr Matrix backwards() const {
    return {address(0, cols - 1), rows, cols, row_stride, -col_stride, conjugated};
  }
  constexpr Matrix upside_down() const { return transposed().backwards().transposed(); }
  constexpr Matrix reversed() const { return backwards().upside_down(); }

  constexpr Vector<T> column(Offset j) const {
    return {address(0, j), rows, row_stride, conjugated};
  }
  constexpr Vector<T> row(Offset i) const { return transposed().column(i); }
  constexpr Vector<T> diagonal() const {
    return {data, min(rows, cols), row_stride + col_stride, conjugated};
  }

  constexpr operator Matrix<const T>() const {
    return {data, rows, cols, row_stride, col_stride, conjugated};
  }
};

template <class T> constexpr Matrix<T> as_matrix(Vector<T> column) {
  return {column.data, column.size, 1, column.stride, 0, column.conjugated};
}

// The values are those of CBLAS_TRANSPOSE.
enum class Transpose : int { none = 111, plain = 112, conjugate = 113 };

template <class T> constexpr Matrix<T> apply(Transpose transpose, Matrix<T> matrix) {
  if (transpose != Transpose::none)
    matrix = matrix.transposed();
  matrix.conjugated = transpose == Transpose::conjugate;
  return matrix;
}

} // namespace mgpu
