// How BLAS and LAPACK store arrays. Each shape makes a view of one, and has its length() in
// elements, gaps included. A shape with a leading dimension has line_length(), the least that this
// may be. A negative size counts as 0.
#pragma once

#include "frontends/call/options.hpp"

namespace mgpu {

constexpr Offset length_of_lines(Offset lines, Offset line_length, Offset spacing) {
  return lines > 0 && line_length > 0 ? (lines - 1) * spacing + line_length : 0;
}

struct List {
  Int size;

  constexpr Offset length() const { return max(size, 0); }
  template <class T> constexpr Vector<T> view(T *data) const { return {data, max(size, 0), 1}; }
};

// A vector with an increment. A negative one starts at the far end.
struct Strided {
  Int increment, size;

  constexpr Offset length() const {
    return length_of_lines(size, 1, max(Offset(increment), -Offset(increment)));
  }
  template <class T> constexpr Vector<T> view(T *data) const {
    const Int count = max(size, 0);
    return {data + Offset(max(count - 1, 0)) * max<Offset>(-Offset(increment), 0), count,
            increment};
  }
};

// A vector that counts as empty unless its increment is positive, as in scal, asum and iamax.
struct Ascending {
  Int increment, size;

  constexpr Offset length() const { return length_of_lines(size, increment > 0, increment); }
  template <class T> constexpr Vector<T> view(T *data) const {
    return {data, increment > 0 ? max(size, 0) : 0, increment};
  }
};

// A full matrix. `rows` and `cols` are those of op(A), after the transposition.
struct General {
  Layout layout;
  Int ld, rows, cols;
  Transpose transpose = Transpose::none;

  constexpr bool is_by_columns() const {
    return (layout == Layout::col_major) == is_plain(transpose);
  }
  constexpr Offset line_length() const { return is_by_columns() ? rows : cols; }
  constexpr Offset length() const {
    return length_of_lines(is_by_columns() ? cols : rows, line_length(), ld);
  }

  template <class T> constexpr Matrix<T> view(T *data) const {
    return {data,
            max(rows, 0),
            max(cols, 0),
            is_by_columns() ? 1 : ld,
            is_by_columns() ? ld : 1,
            is_complex<__remove_const(T)> && transpose == Transpose::conjugate};
  }
};

// An array that holds a matrix before the call, and op of it with another leading dimension after.
struct InPlace {
  Layout layout;
  Int rows, cols;
  MatrixOp op;
  Int old_ld, new_ld;

  // With its lines as the columns, whatever the layout.
  constexpr General before() const {
    const bool by_columns = layout == Layout::col_major;
    return {Layout::col_major, old_ld, by_columns ? rows : cols, by_columns ? cols : rows};
  }
  constexpr General after() const { return {layout, new_ld, rows, cols, transposition(op)}; }

  constexpr Offset length() const { return max(before().length(), after().length()); }
  template <class T> constexpr Vector<T> view(T *data) const {
    return {data, at_most_int(length()), 1};
  }
};

struct Trapezoid {
  Layout layout;
  Int ld;
  Part part;
  Int rows, cols;

  constexpr Offset line_length() const { return General{layout, ld, rows, cols}.line_length(); }
  constexpr Offset length() const { return General{layout, ld, rows, cols}.length(); }

  template <class T> constexpr Band<T> view(T *data) const {
    return {General{layout, ld, rows, cols}.view(data), part == Part::upper ? 0 : unbounded,
            part == Part::lower ? 0 : unbounded};
  }
};

struct Triangular {
  Layout layout;
  Int ld;
  Triangle half;
  Int order;
  Diagonal diagonal = Diagonal::non_unit;

  constexpr Offset line_length() const { return order; }
  constexpr Offset length() const { return length_of_lines(order, order, ld); }

  template <class T> constexpr Band<T> view(T *data) const {
    const bool is_upper = half == Triangle::upper;
    return {General{layout, ld, order, order}.view(data), is_upper ? 0 : unbounded,
            is_upper ? unbounded : 0, diagonal == Diagonal::unit};
  }
};

// Packed storage: a triangle's columns, or rows, one after the other without gaps.
struct Packed {
  Layout layout;
  Triangle half;
  Int order;
  Diagonal diagonal = Diagonal::non_unit;

  constexpr Offset length() const { return max(order, 0) * (Offset(order) + 1) / 2; }
  template <class T> constexpr Band<T> view(T *data) const {
    const bool by_columns = layout == Layout::col_major;
    const bool grows = by_columns == (half == Triangle::upper);
    const int8_t growth = grows ? 1 : -1;
    Band<T> band = Triangular{layout, grows ? 0 : order, half, order, diagonal}.view(data);
    band.row_growth = by_columns ? int8_t(0) : growth;
    band.col_growth = by_columns ? growth : int8_t(0);
    return band;
  }
};

// Band storage. In column-major layout, each diagonal is a row of the array. In row-major layout,
// CBLAS makes each diagonal a column of the array, and LAPACKE keeps it a row.
template <bool IsLapack> struct BandStorage {
  Layout layout;
  Int ld, rows, cols;
  Offset below, above;
  Diagonal diagonal = Diagonal::non_unit;

  constexpr Offset line_length() const {
    return IsLapack && layout == Layout::row_major ? cols : below + above + 1;
  }
  constexpr Offset length() const {
    const Offset lines = layout == Layout::col_major ? cols : IsLapack ? below + above + 1 : rows;
    return length_of_lines(rows > 0 ? lines : 0, line_length(), ld);
  }

  template <class T> constexpr Band<T> view(T *data) const {
    const Matrix<T> matrix = layout == Layout::col_major
                                 ? Matrix<T>{data + above, rows, cols, 1, ld - 1}
                             : IsLapack ? Matrix<T>{data + above * ld, rows, cols, ld, 1 - ld}
                                        : Matrix<T>{data + below, rows, cols, ld - 1, 1};
    return {matrix, Int(min<Offset>(below, unbounded - 1)), Int(min<Offset>(above, unbounded - 1)),
            diagonal == Diagonal::unit};
  }
};
using Banded = BandStorage<false>;
using LapackBanded = BandStorage<true>;

template <bool IsLapack> struct HalfBandStorage : BandStorage<IsLapack> {
  constexpr HalfBandStorage(Layout layout, Int ld, Triangle half, Int order, Int width,
                            Diagonal diagonal = Diagonal::non_unit)
      : BandStorage<IsLapack>{layout,
                              ld,
                              order,
                              order,
                              half == Triangle::upper ? 0 : width,
                              half == Triangle::upper ? width : 0,
                              diagonal} {}
};
using HalfBanded = HalfBandStorage<false>;
using LapackHalfBanded = HalfBandStorage<true>;

} // namespace mgpu
