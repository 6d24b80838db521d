// What the argument checks of all routines share.
//
// A call, such as GemmCall<T>, is a struct of the C spelling's arguments with these members:
//   checks()           whether each argument is good, by its position in that spelling
//   order()            its largest dimension
//   work()             about how many multiply-adds it takes
//   operation()        the work, once the arguments are good
//   for_each_array(f)  calls f(name, address) for each array that the work touches
#pragma once

#include "kernels/matrix.hpp"

namespace mgpu {

// With the values of CBLAS and LAPACKE.
enum class Layout : int { row_major = 101, col_major = 102 };

// The name through which a call came, for reports.
struct Spelling {
  const char *name;
  size_t name_length;
  int missing_arguments; // Fortran has no layout, so its positions are one lower
  bool has_status;
};

constexpr bool is_valid(Layout layout) {
  return layout == Layout::row_major || layout == Layout::col_major;
}
constexpr bool is_valid(Transpose transpose) {
  return transpose == Transpose::none || transpose == Transpose::plain ||
         transpose == Transpose::conjugate;
}

constexpr Transpose transpose_of(char letter) {
  switch (letter | ('a' - 'A')) {
  case 'n':
    return Transpose::none;
  case 't':
    return Transpose::plain;
  case 'c':
    return Transpose::conjugate;
  default:
    return Transpose(0);
  }
}

constexpr char letter_of(Transpose transpose) {
  return "NTC"[int(transpose) - int(Transpose::none)];
}

// Whether ld suits a matrix that is rows x cols after the transposition.
constexpr bool holds(Int ld, Layout layout, Int rows, Int cols,
                     Transpose transpose = Transpose::none) {
  const bool by_columns = (layout == Layout::col_major) == (transpose == Transpose::none);
  return ld >= max(1, by_columns ? rows : cols);
}

// LAPACKE lets a row-major matrix without columns have a leading dimension of 0.
constexpr bool holds_for_lapack(Int ld, Layout layout, Int rows, Int cols) {
  return layout == Layout::row_major ? ld >= cols : holds(ld, layout, rows, cols);
}

// The matrix that is rows x cols after the transposition.
template <class T>
constexpr Matrix<T> view(T *data, Int ld, Layout layout, Int rows, Int cols,
                         Transpose transpose = Transpose::none) {
  const bool by_columns = (layout == Layout::col_major) == (transpose == Transpose::none);
  return {data,
          rows,
          cols,
          by_columns ? 1 : ld,
          by_columns ? ld : 1,
          transpose == Transpose::conjugate};
}

struct Check {
  int position;
  bool good;
};

template <int Count> struct Checks {
  Check each[Count];

  // The position of the first bad argument, or 0.
  constexpr int first_bad() const {
    int position = 0;
#pragma unroll
    for (int i = Count - 1; i >= 0; --i)
      position = each[i].good ? position : each[i].position;
    return position;
  }
};

template <int Count> constexpr Checks<Count> checks_of(const Check (&each)[Count]) {
  Checks<Count> checks;
#pragma unroll
  for (int i = 0; i < Count; ++i)
    checks.each[i] = each[i];
  return checks;
}

} // namespace mgpu
