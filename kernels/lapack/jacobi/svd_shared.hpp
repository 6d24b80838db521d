// A batch of small singular value decompositions, by one-sided Jacobi: the columns of a are rotated
// until they are orthogonal, and then are those of u times the values.
#pragma once

#include "kernels/lapack/jacobi/shared_kernel.hpp"

namespace mgpu::jacobi_impl {

// a = u diag(values) transpose(v), for an a that is not wide, and a thin u. Some problems are left
// as they are, and their `is_done` becomes 0: one that is singular or not finite, and one that is
// bidiagonal already, all of whose values the QR iteration gets to their own accuracy.
template <class T> struct JacobiSvd {
  Matrix<T> a;
  Vector<Real<T>> values;
  Matrix<T> u, v;
  Int *is_done;

  constexpr void arrays(auto visit) { visit(a.data, values.data, u.data, v.data, is_done); }
};

template <class T> struct JacobiSvdKernel : JacobiKernel<JacobiSvd<T>, T> {
  using R = Real<T>;
  int lanes_each; // for a pair

  // A column has its part of a, of v, and its norm.
  static constexpr Offset pitch_for(Int rows, Int cols) { return (Offset(rows) + cols + 1) | 1; }
  static constexpr Offset elements_for(Int rows, Int cols) {
    return pitch_for(rows, cols) * cols | 1;
  }

  template <Gpu> __device__ void run() const {
    const Segment segment(int(this->threads_each));
    const JacobiSvd<T> op = this->slice.of(this->model, this->problem());
    const bool has_problem = this->slice.has(this->problem());
    const auto m = int(op.a.rows), n = int(op.a.cols);
    const StagedMatrix<T> a{this->memory(elements_for(m, n)), 1, int(pitch_for(m, n))};

    R size = 0;
    int outside_bidiagonal = n <= 1 ? 1 : 0;
    for (int j = 0; j < n && has_problem; ++j)
      for_each_index(segment, 0, m + n, [&](int i) {
        const T x = i < m ? by_parts(op.a(i, j)) : T(0);
        size = larger(size, larger(abs1(real_part(x)), abs1(imaginary_part(x))));
        outside_bidiagonal |= x != T(0) && (i > j || i + 1 < j) ? 1 : 0;
        a(i, j) = select(i == m + j, T(1), x);
      });
    size = segment.reduce(size, larger);
    const bool suits = (segment.reduce(outside_bidiagonal, larger) != 0) &&
                       SafeRange<R>::low <= size && size <= SafeRange<R>::high;
    const R scale = suits ? next_power_of_two(size) : 1;
    for (int j = 0; j < n && suits; ++j)
      for_each_index(segment, 0, m, [&](int i) { a(i, j) = a(i, j) * (1 / scale); });

    const bool has_converged = orthogonalise(segment, a, m, n, op.v.empty() ? m : m + n, !suits);
    int is_singular = 0;
    for_each_index(segment, 0, suits ? n : 0, [&](int j) {
      R squares = 0;
      for (int i = 0; i < m; ++i)
        squares += real_part(conjugate(a(i, j)) * a(i, j));
      a(m + n, j) = T(square_root(squares));
      is_singular |= squares < Limits<R>::epsilon * Limits<R>::epsilon * Limits<R>::epsilon ? 1 : 0;
    });
    const bool is_solved = segment.reduce(is_singular, larger) == 0 && suits && has_converged;
    segment.sync();
    if (segment.rank() == 0 && this->problem() < this->slice.problems.count)
      *op.is_done = is_solved || !has_problem ? 1 : 0;
    for_each_index(segment, 0, is_solved ? n : 0, [&](int j) {
      const int place = this->place_of(j, n, [&](int k) { return -real_part(a(m + n, k)); });
      const R value = real_part(a(m + n, j)), inverse = 1 / value;
      op.values[place] = value * scale;
      for (int i = 0; i < m && !op.u.empty(); ++i)
        op.u(i, place) = a(i, j) * inverse;
      for (int i = 0; i < n && !op.v.empty(); ++i)
        op.v(i, place) = conjugate(a(m + i, j));
    });
  }

private:
  __device__ bool orthogonalise(const Segment &segment, StagedMatrix<T> a, int m, int n,
                                int rotated_rows, bool is_done) const {
    const Segment lanes(lanes_each);
    const int players = int(even(n)), pair = segment.rank() / lanes_each;
#pragma nounroll
    for (int sweep = 0; sweep < most_sweeps && !target::vote_all(is_done); ++sweep) {
      int has_rotated = 0;
#pragma nounroll
      for (int round = 0; round < players - 1; ++round) {
        const auto [p, q] = Pairing(players, round, pair);
        const bool works = !is_done && pair < players / 2 && q < n;
        segment.sync();
        Gram<T> gram;
#pragma unroll 4
        for (int i = lanes.rank(); i < (works ? m : 0); i += lanes_each)
          gram = gram.with(by_parts(a(i, p)), by_parts(a(i, q)));
        gram = lanes.reduce(gram, plus);
        if (works && !gram.is_orthogonal(m)) {
          rotate_columns(gram.rotation(), &a(0, p), &a(0, q), lanes.rank(), lanes_each,
                         rotated_rows);
          has_rotated = 1;
        }
      }
      is_done = segment.reduce(has_rotated, larger) == 0;
    }
    segment.sync();
    return is_done;
  }
};

} // namespace mgpu::jacobi_impl
