// A view of the elements between two diagonals of a matrix. A triangle is a band too, and so is a
// whole matrix. LAPACK's band storage only changes the strides. Elements outside the band may not
// exist in memory.
#pragma once

#include "kernels/views/matrix.hpp"

namespace mgpu {

constexpr Int unbounded = largest_int;

template <class T> struct Band {
  using Value = __remove_const(T);

  Matrix<T> matrix;
  Int below = unbounded, above = unbounded; // numbers of sub- and superdiagonals
  bool unit = false;                        // the diagonal counts as 1, and is not touched
  // In packed storage, each line is one element longer (1) or shorter (-1) than the one before.
  int8_t row_growth = 0, col_growth = 0;

  constexpr Int rows() const { return matrix.rows; }
  constexpr Int cols() const { return matrix.cols; }
  constexpr bool empty() const { return matrix.empty(); }
  constexpr bool is_lower() const { return above == 0; }
  constexpr bool is_packed() const { return row_growth != 0 || col_growth != 0; }
  constexpr bool lies_by_rows() const { return matrix.row_stride != 1 || row_growth != 0; }
  // The most elements in a row.
  constexpr Int row_length() const { return Int(min<Offset>(cols(), Offset(below) + above + 1)); }
  // Whether this is a triangle in full storage, so that `matrix` may be cut into blocks.
  constexpr bool is_full_triangle() const { return max(below, above) == unbounded && !is_packed(); }

  constexpr T &operator()(Offset i, Offset j) const {
    return matrix.data[i * matrix.row_stride + j * matrix.col_stride +
                       row_growth * (i * (i + 1) >> 1) + col_growth * (j * (j + 1) >> 1)];
  }
  constexpr Value value(Offset i, Offset j) const { return matrix.as_read((*this)(i, j)); }

  constexpr bool contains(Offset i, Offset j) const {
    return (below == unbounded || i - j <= below) && (above == unbounded || j - i <= above);
  }
  constexpr Int first_row(Offset j) const {
    return above == unbounded ? 0 : Int(max<Offset>(0, j - above));
  }
  constexpr Int end_row(Offset j) const {
    return below == unbounded ? rows() : Int(min<Offset>(rows(), j + below + 1));
  }
  constexpr Int first_col(Offset i) const { return transposed().first_row(i); }
  constexpr Int end_col(Offset i) const { return transposed().end_row(i); }

  constexpr Band with(Matrix<T> other) const {
    return {other, below, above, unit, row_growth, col_growth};
  }
  constexpr Band transposed() const {
    return {matrix.transposed(), above, below, unit, col_growth, row_growth};
  }
  constexpr Band transposed_if(bool condition) const { return condition ? transposed() : *this; }
  constexpr Band conjugates() const { return with(matrix.conjugates()); }
  constexpr Band adjoint() const { return transposed().conjugates(); }
  constexpr Band as_lower() const { return transposed_if(!is_lower()); }
  // A diagonal block. It does not work for packed storage.
  constexpr Band square(Int first, Int order) const {
    return with(matrix.block(first, first, order, order));
  }
  constexpr operator Band<const T>() const {
    return {matrix, below, above, unit, row_growth, col_growth};
  }
};

template <class T> constexpr Band<T> whole(Matrix<T> a) { return {a}; }
template <class T> constexpr Band<T> lower_triangle(Matrix<T> a) { return {a, unbounded, 0}; }
template <class T> constexpr Band<T> upper_triangle(Matrix<T> a) { return {a, 0, unbounded}; }
template <class T> constexpr Band<T> unit_lower_triangle(Matrix<T> a) {
  return {a, unbounded, 0, true};
}

template <class T> constexpr Band<T> apply(Transpose transpose, Band<T> a) {
  a = a.transposed_if(transpose != Transpose::none);
  a.matrix.conjugated = transpose == Transpose::conjugate;
  return a;
}

// How the half of a matrix that is not stored follows from the other.
enum class Symmetry : uint8_t { none, symmetric, hermitian };

template <class T> constexpr Matrix<T> mirrored(Matrix<T> a, Symmetry symmetry) {
  return symmetry == Symmetry::hermitian ? a.adjoint() : a.transposed();
}

// Element (i, j) of the symmetric or Hermitian matrix of which `half` is the stored triangle. A
// Hermitian diagonal's imaginary parts read as 0.
template <class T>
constexpr auto mirrored_value(const Band<T> &half, Symmetry symmetry, Offset i, Offset j) {
  using Value = typename Band<T>::Value;
  const bool is_stored = half.is_lower() ? i >= j : i <= j;
  const Value x = half.value(is_stored ? i : j, is_stored ? j : i);
  if (!is_complex<Value> || symmetry != Symmetry::hermitian)
    return x;
  return select(i == j, Value(real_part(x)), select(is_stored, x, conjugate(x)));
}

} // namespace mgpu
