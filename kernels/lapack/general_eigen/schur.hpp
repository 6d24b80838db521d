// Francis's double-shift QR iteration on a Hessenberg matrix, real or complex. A sweep may chase a
// chain of bulges, each with its own share of the group's threads.
#pragma once

#include "kernels/lapack/general_eigen/two_by_two.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu::geev_impl {

// In a real matrix, both are real or they are conjugates.
template <class R> struct ShiftPair {
  Complex<R> first, second;
};

template <class T> constexpr Complex<Real<T>> as_complex(T x) {
  return {real_part(x), imaginary_part(x)};
}
template <class T> constexpr T as_element(Complex<Real<T>> x) {
  if constexpr (is_complex<T>)
    return x;
  else
    return x.re;
}

// The reflector that moves a bulge down by one row.
template <class T> struct BulgeReflector {
  T tau = T(0), second = T(0), third = T(0), beta = T(0);

  __device__ static BulgeReflector of(T x, T y, T z) {
    const auto tail = SumOfSquares<Real<T>>().with(y).with(z);
    if (tail.is_zero())
      return {T(0), T(0), T(0), by_parts(x)};
    const Householder<T> householder(x, tail);
    return {by_parts(householder.tau), householder(y), householder(z), by_parts(householder.beta)};
  }

  // line = line H, for a line of two or three elements.
  __device__ void apply(Vector<T> line) const {
    const T x = by_parts(line[0]), y = by_parts(line[1]),
            z = line.size > 2 ? by_parts(line[2]) : T(0);
    const T sum = -tau * multiply_add(z, third, multiply_add(y, second, x));
    line[0] = x + sum;
    line[1] = multiply_add(sum, conjugate(second), y);
    if (line.size > 2)
      line[2] = multiply_add(sum, conjugate(third), z);
  }
  __device__ BulgeReflector conjugates() const {
    return {conjugate(tau), conjugate(second), conjugate(third), beta};
  }
};

// Two bases, each of which may be empty, take the transformations of h. If both are, only the
// diagonal block at work is updated.
template <class T> struct SchurProblem {
  using R = Real<T>;
  Matrix<T> h, left, right;

  static constexpr int bulge_spacing = 4; // so that no bulge touches what another reads

  // The start of the unreduced block that ends before row `end`. Its subdiagonal element becomes 0.
  template <ThreadGroup Group> __device__ Int deflate(const Group &group, Int end) const {
    Int begin = 0;
    for_each_index(group, 1, end,
                   [&](Offset k) { begin = is_negligible(Int(k)) ? Int(k) : begin; });
    begin = group.reduce(begin, larger);
    group.sync();
    if (begin > 0 && group.rank() == 0)
      h(begin, begin - 1) = T(0);
    return begin;
  }

  // Unrelated to the values, for an iteration that has stalled.
  __device__ ShiftPair<R> exceptional_shifts(Int k) const {
    const R size = abs1(h(k, k - 1)) + abs1(h(k - 1, k - 2));
    const Complex<R> centre = as_complex(by_parts(h(k, k))) + R(0.75) * size,
                     apart(0, R(0.6614) * size);
    return {centre + apart, centre - apart};
  }

  template <ThreadGroup Group, class Shifts>
  __device__ void sweep(const Group &group, Int begin, Int end, int bulges, Shifts shifts) const {
    const int lanes = group.size() / bulges, bulge = group.rank() / lanes;
    const WorkSplit part{group.rank() % lanes, lanes};
#pragma nounroll
    for (Int time = 0; time < end - 1 - begin + bulge_spacing * (bulges - 1); ++time) {
      const Int k = begin + time - bulge_spacing * bulge, size = min<Int>(3, end - k);
      const bool moves = bulge < bulges && begin <= k && k < end - 1;
      BulgeReflector<T> reflector;
      if (moves) {
        T x[3] = {};
        if (k == begin)
          first_column(begin, shifts(bulge), x);
#pragma unroll
        for (int i = 0; i < 3; ++i)
          if (k > begin && i < size)
            x[i] = by_parts(h(k + i, k - 1));
        reflector = BulgeReflector<T>::of(x[0], x[1], x[2]);
      }
      if (time % bulge_spacing == 0 &&
          time / bulge_spacing < bulges) // a new bulge reads its own rows
        group.sync();
      if (moves)
        for_each_index(part, k, end_column(end),
                       [&](Offset j) { reflector.conjugates().apply(h.column(j).part(k, size)); });
      group.sync();
      if (moves) {
        for_each_row(part, begin, min(k + 4, end),
                     [&](Vector<T> row) { reflector.apply(row.part(k, size)); });
        for (Int i = 0; i < size && k > begin && part.rank() == 0; ++i)
          h(k + i, k - 1) = select(i == 0, reflector.beta, T(0));
      }
      group.sync();
    }
  }

  // Returns how many values, from the first, did not converge.
  template <ThreadGroup Group> __device__ Int iterate(const Group &group) const {
    Int end = h.rows;
#pragma nounroll
    for (Int stalls = 0; end > 0 && stalls < 30 * max<Int>(10, h.rows);) {
      const Int begin = deflate(group, end);
      if (end - begin == 1 || (end - begin == 2 && TwoByTwo<T>::at(h, begin).is_standard())) {
        end = begin;
        stalls = 0;
      } else if (++stalls; end - begin == 2) {
        turn_block(group, begin);
      } else {
        const ShiftPair<R> shifts =
            stalls % 10 != 0 ? francis_shifts(end)
                             : exceptional_shifts(stalls % 20 == 0 ? end - 1 : begin + 2);
        sweep(group, begin, end, 1, [&](int) { return shifts; });
      }
    }
    group.sync();
    return end;
  }

  // From a Schur form.
  template <Workers Group>
  __device__ void read_values(const Group &group, Vector<R> real, Vector<R> imaginary) const {
    for_each_index(group, 0, h.rows, [&](Offset k) {
      const bool is_first = k + 1 < h.rows && h(k + 1, k) != T(0),
                 is_second = k > 0 && h(k, k - 1) != T(0);
      real[k] = real_part(h(k, k));
      imaginary[k] = is_first    ? TwoByTwo<T>::at(h, Int(k)).imaginary_part_of_pair()
                     : is_second ? -TwoByTwo<T>::at(h, Int(k - 1)).imaginary_part_of_pair()
                                 : imaginary_part(h(k, k));
    });
  }

private:
  __device__ bool updates_all() const { return !left.empty() || !right.empty(); }
  __device__ Int end_column(Int end) const { return updates_all() ? h.cols : end; }

  // The rows that a transformation from the right changes, of h and the bases.
  template <Workers Group, class Visit>
  __device__ void for_each_row(const Group &group, Int begin, Int end, Visit visit) const {
    const Int first = updates_all() ? 0 : begin, of_h = end - first;
    for_each_index(group, 0, Offset(of_h) + left.rows + right.rows, [&](Offset i) {
      const bool is_of_h = i < of_h, is_of_left = i - of_h < left.rows;
      // By value, since a choice among the members would put the whole problem into scratch.
      const auto choose = [=](auto in_h, auto in_left, auto in_right) {
        return select(is_of_h, in_h, select(is_of_left, in_left, in_right));
      };
      const Offset row = choose(first + i, i - of_h, i - of_h - left.rows);
      visit({choose(h.data, left.data, right.data) +
                 row * choose(h.row_stride, left.row_stride, right.row_stride),
             h.cols, choose(h.col_stride, left.col_stride, right.col_stride)});
    });
  }

  // By Ahues and Tisseur's test (LAPACK Working Note 122), which spares the small values.
  __device__ bool is_negligible(Int k) const {
    constexpr R epsilon = Limits<R>::epsilon, tiny = Limits<R>::smallest_normal / epsilon;
    const auto [a, b, c, d] = TwoByTwo<T>::at(h, k - 1);
    R beside = abs1(a) + abs1(d);
    if (beside == 0)
      beside = (k > 1 ? abs1(h(k - 1, k - 2)) : 0) + (k + 1 < h.rows ? abs1(h(k + 1, k)) : 0);
    if (abs1(c) <= tiny || !(abs1(c) <= epsilon * beside))
      return abs1(c) <= tiny;
    const R off = max(abs1(b), abs1(c)), on = max(abs1(d), abs1(a - d)), sum = off + on;
    return min(abs1(b), abs1(c)) * (off / sum) <=
           max(tiny, epsilon * min(abs1(d), abs1(a - d)) * (on / sum));
  }

  // The values of the last 2 x 2 block, or if they are not conjugates the nearer one twice.
  __device__ ShiftPair<R> francis_shifts(Int end) const {
    TwoByTwo<T> block = TwoByTwo<T>::at(h, end - 2);
    block.turn();
    const Complex<R> last = as_complex(block.d), apart(0, block.imaginary_part_of_pair());
    return {last + apart, last - apart};
  }

  // Of (h - first shift) (h - second shift), scaled.
  __device__ void first_column(Int k, ShiftPair<R> shifts, T (&x)[3]) const {
    const auto [a, b, c, d] = TwoByTwo<T>::at(h, k);
    const Complex<R> first = as_complex(a) - shifts.first, second = as_complex(a) - shifts.second;
    const R size = max(abs1(second) + abs1(c), Limits<R>::smallest_normal);
    const T below = over(c, size);
    x[0] = multiply_add(b, below, as_element<T>(first * over(second, size)));
    x[1] = below * as_element<T>(first + (as_complex(d) - shifts.second));
    x[2] = below * h(k + 2, k + 1);
  }

  template <ThreadGroup Group> __device__ void turn_block(const Group &group, Int k) const {
    TwoByTwo<T> block = TwoByTwo<T>::at(h, k);
    const auto turn = block.turn();
    group.sync();
    for_each_index(group, k + 2, end_column(k + 2),
                   [&](Offset j) { turn.conjugates().apply(h(k, j), h(k + 1, j)); });
    for_each_row(group, k, k, [&](Vector<T> row) { turn.apply(row[k], row[k + 1]); });
    if (group.rank() == 0) {
      h(k, k) = by_parts(block.a);
      h(k, k + 1) = by_parts(block.b);
      h(k + 1, k) = by_parts(block.c);
      h(k + 1, k + 1) = by_parts(block.d);
    }
    group.sync();
  }
};

} // namespace mgpu::geev_impl
