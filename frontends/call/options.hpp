// The options of calls, as CBLAS's numbers and as Fortran's letters.
#pragma once

#include "kernels/auxiliary/lange.hpp"
#include "kernels/lapack/selected_eigen/range.hpp"

namespace mgpu {

enum class Layout : int { row_major = 101, col_major = 102 };
enum class Triangle : int { upper = 121, lower };
enum class Diagonal : int { non_unit = 131, unit };
enum class Side : int { left = 141, right };
// Transpose, with a fourth choice: the conjugate alone.
enum class MatrixOp : int { none = 111, transpose, adjoint, conjugate };
// Part, Job, Basis, Range and Norm have no CBLAS numbers. Callers pass them only as letters.
enum class Part : int { upper = 1, lower, all };
enum class Job : int { none = 1, vectors, all, some, overwrite };
enum class Basis : int { none = 1, identity, given };

// An option's letters: each[i] stands for the enumerator with the value first + i.
struct Letters {
  int first, count;
  char each[6];
};
constexpr Letters letters_of(Layout /*option*/) { return {101, 2, "RC"}; }
constexpr Letters letters_of(Transpose /*option*/) { return {111, 3, "NTC"}; }
constexpr Letters letters_of(MatrixOp /*option*/) { return {111, 4, "NTCR"}; }
constexpr Letters letters_of(Triangle /*option*/) { return {121, 2, "UL"}; }
constexpr Letters letters_of(Diagonal /*option*/) { return {131, 2, "NU"}; }
constexpr Letters letters_of(Side /*option*/) { return {141, 2, "LR"}; }
constexpr Letters letters_of(Part /*option*/) { return {1, 3, "ULA"}; }
constexpr Letters letters_of(Job /*option*/) { return {1, 5, "NVASO"}; }
constexpr Letters letters_of(Basis /*option*/) { return {1, 3, "NIV"}; }
constexpr Letters letters_of(Range /*option*/) { return {1, 3, "AVI"}; }
constexpr Letters letters_of(Norm /*option*/) { return {1, 4, "MOIF"}; }

constexpr char upper_case(char letter) {
  return letter >= 'a' && letter <= 'z' ? char(letter - ('a' - 'A')) : letter;
}

template <class Option> constexpr bool is_valid(Option option) {
  constexpr Letters letters = letters_of(Option{});
  return unsigned(option) - letters.first < unsigned(letters.count);
}

// An unknown letter gives a value that fails is_valid. For Part it gives Part::all, as in lacpy.
template <class Option> constexpr Option option_of(char letter) {
  constexpr Letters letters = letters_of(Option{});
  letter = upper_case(letter);
  if constexpr (__is_same(Option, Norm))
    letter = letter == '1' ? 'O' : letter == 'E' ? 'F' : letter;
  int value = __is_same(Option, Part) ? int(Part::all) : 0;
#pragma unroll
  for (int i = 0; i < letters.count; ++i)
    value = letter == letters.each[i] ? letters.first + i : value;
  return Option(value);
}

template <class Option> constexpr char letter_of(Option option) {
  constexpr Letters letters = letters_of(Option{});
  return is_valid(option) ? letters.each[int(option) - letters.first] : '?';
}

constexpr bool is_plain(Transpose transpose) { return transpose == Transpose::none; }
template <class T> constexpr bool is_plain_or_adjoint(Transpose transpose) {
  return is_plain(transpose) ||
         transpose == (is_complex<T> ? Transpose::conjugate : Transpose::plain);
}

constexpr Transpose transposition(MatrixOp op) {
  return op == MatrixOp::transpose || op == MatrixOp::adjoint ? Transpose::plain : Transpose::none;
}
template <class T> constexpr Matrix<T> conjugation(MatrixOp op, Matrix<T> a) {
  a.conjugated = op == MatrixOp::adjoint || op == MatrixOp::conjugate;
  return a;
}

constexpr bool is_left(Side side) { return side == Side::left; }
// A product from the right is the transpose of one from the left.
template <class View> constexpr View as_left(Side side, View view) {
  return is_left(side) ? view : view.transposed();
}

// For a job of gesvd: whether the vectors go to u or vt, and how many vectors of `length` go there.
constexpr bool is_separate(Job job) { return job == Job::all || job == Job::some; }
constexpr Int vector_count(Job job, Int length, Int other_side) {
  return job == Job::all ? length : job == Job::some ? min(length, other_side) : 0;
}
// gesdd's one job, as gesvd's for U or V.
constexpr Job side_job(Job job, bool has_longer_vectors) {
  return job == Job::overwrite && !has_longer_vectors ? Job::all : job;
}

} // namespace mgpu
