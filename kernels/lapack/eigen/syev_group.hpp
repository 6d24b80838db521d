// Householder's reduction to a real tridiagonal matrix, and the QR iteration on that.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/eigen/qr_iteration.hpp"
#include "kernels/lapack/eigen/sygst_group.hpp"
#include "kernels/numerics/reflector.hpp"

namespace mgpu {

// a = adjoint(H) a H in the lower half. The product tau a v needs room: its real parts go to
// `spare`, and its imaginary parts to those of a's diagonal, which mean nothing.
template <ThreadGroup Group, class T>
__device__ void reflect_both_sides(const Group &group, const Reflector<T> &h, Matrix<T> a,
                                   Vector<Real<T>> spare) {
  const Band<T> half = lower_triangle(a);
  const auto product = [&](Offset i) {
    if constexpr (is_complex<T>)
      return T(spare[i], imaginary_parts(a.diagonal())[i]);
    else
      return spare[i];
  };
  for_each_index(group, 0, a.rows, [&](Offset i) {
    T sum = T(0);
    for (Int j = 0; j < a.cols; ++j)
      sum = multiply_add(mirrored_value(half, Symmetry::hermitian, i, j), h.at(j), sum);
    sum = h.tau * sum;
    spare[i] = real_part(sum);
    if constexpr (is_complex<T>)
      imaginary_parts(a.diagonal())[i] = sum.im;
  });
  group.sync();
  const auto add = [&](T sum, Offset i) {
    return multiply_add(conjugate(product(i)), h.at(i), sum);
  };
  const Real<T> along = real_part(h.tau * fold(group, 0, a.rows, T(0), add, plus)) / 2;
  for_each_element(group, half, [&](Offset i, Offset j) {
    const T w_i = product(i) - h.at(i) * along, w_j = product(j) - h.at(j) * along;
    const T change = multiply_add(h.at(i), conjugate(w_j), w_i * conjugate(h.at(j)));
    if (i == j)
      real_parts(a.diagonal())[i] -= real_part(change);
    else
      a(i, j) = a(i, j) - change;
  });
  group.sync();
}

// Leaves the diagonal in d, the off-diagonal on a's diagonal, and each reflector with its tau under
// that.
template <ThreadGroup Group, class T>
__device__ void tridiagonalise(const Group &group, Matrix<T> a, Vector<Real<T>> d) {
  const Int n = a.rows;
  for (Int k = 0; k + 1 < n; ++k) {
    const Reflection<T> step = reflect(group, a.column(k).from(k + 1));
    if (step.h.tau != T(0))
      reflect_both_sides(group, step.h, a.block(k + 1, k + 1, n - k - 1, n - k - 1), d.from(k + 1));
    if (group.rank() == 0) {
      d[k] = real_part(a(k, k));
      a(k, k) = by_parts(step.beta);
      a(k + 1, k) = by_parts(step.h.tau);
    }
  }
  if (group.rank() == 0)
    d[n - 1] = real_part(a(n - 1, n - 1));
  group.sync();
}

// With Wilkinson's shift, from the last two rows. The rotations come from the QR factorisation of
// the shifted matrix, since a chased bulge cancels or underflows in a graded one.
template <ThreadGroup Group, class T>
__device__ void symmetric_sweep(const Group &group, const TwoDiagonals<T> &t) {
  using R = Real<T>;
  const Int last = t.d.size - 1;
  const R corner = t.d[last], offset = wilkinson_offset(t.d[last - 1] - corner, t.e[last - 1]);
  const R shift = corner - offset;
  R diagonal = t.d[0], pivot = (diagonal - corner) + offset, c = 1, s = 0;
  for (Int k = 0; k < last; ++k) {
    const R next_diagonal = t.d[k + 1], beside = c * t.e[k];
    const Rotation<R> g(pivot, t.e[k]);
    const R moved = g.s * (g.s * (next_diagonal - diagonal) + 2 * g.c * beside);
    group.sync();
    if (group.rank() == 0) {
      t.d[k] = diagonal + moved;
      if (k > 0)
        t.e[k - 1] = s * g.r;
    }
    g.turn_columns(group, t.left, k);
    pivot = g.c * ((next_diagonal - corner) + offset) - g.s * beside;
    // The two are equal. The one with the smaller terms keeps more of a small element.
    diagonal = abs1(shift) < abs1(moved) ? g.c * pivot + shift : next_diagonal - moved;
    c = g.c;
    s = g.s;
  }
  if (group.rank() == 0) {
    t.d[last] = diagonal;
    t.e[last - 1] = s * pivot;
  }
}

struct TridiagonalQr {
  template <class T> __device__ static Int find_split(const TwoDiagonals<T> &t) {
    constexpr Real<T> tolerance = Limits<Real<T>>::epsilon;
    Int k = t.d.size - 1;
    for (; k > 0; --k) {
      const Real<T> size = abs1(t.e[k - 1]), before = abs1(t.d[k - 1]), after = abs1(t.d[k]);
      if (size <= tolerance * max(before, after) &&
          size <= tolerance * square_root(before) * square_root(after))
        break;
    }
    return k;
  }

  template <ThreadGroup Group, class T>
  __device__ static void sweep(const Group &group, const TwoDiagonals<T> &t, bool upwards) {
    symmetric_sweep(group, upwards ? t.reversed() : t);
  }
};

// Without workspace, the off-diagonal borrows the eigenvectors' first row. That row is the real
// unit vector orthogonal to the others, with the sign that gives back element (row, 0) of the
// matrix.
template <class T> struct BorrowedRow {
  using R = Real<T>;
  Int row = 0;
  T element = T(0);

  template <ThreadGroup Group>
  __device__ void restore(const Group &group, Matrix<T> z, Vector<R> values) const {
    const Vector<T> first = z.row(0);
    const auto dot = [&](auto weight, Vector<T> other) {
      const auto add = [&](T sum, Offset j) {
        return multiply_add(first[j] * weight(j), conjugate(other[j]), sum);
      };
      return fold(group, 0, z.cols, T(0), add, plus);
    };
    const auto unweighted = [](Offset) { return R(1); };
    for_each_index(group, 0, z.cols, [&](Offset j) {
      R missing = 1;
      for (Int i = 1; i < z.rows; ++i)
        missing -= real_part(z(i, j) * conjugate(z(i, j)));
      first[j] = T(missing);
    });
    const Int start = argmax(group, first).index;
    for_each_index(group, 0, z.cols, [&](Offset j) { first[j] = T(j == start ? 1 : 0); });
    group.sync();
    for (Offset pass = 0; pass < 2 * Offset(z.rows - 1); ++pass) { // Gram and Schmidt, twice
      const Vector<T> other = z.row(1 + pass % (z.rows - 1));
      const T overlap = dot(unweighted, other);
      for_each_index(group, 0, z.cols,
                     [&](Offset j) { first[j] = multiply_add(-overlap, other[j], first[j]); });
      group.sync();
    }
    const T rebuilt = dot([&](Offset j) { return values[j]; }, z.row(row));
    const R sign = real_part(rebuilt * direction(element)) < 0 ? -1 : 1;
    const R scale = sign / square_root(real_part(dot(unweighted, first)));
    for_each_index(group, 0, z.cols, [&](Offset j) { first[j] = T(real_part(first[j]) * scale); });
    group.sync();
  }
};

// Turns the reflectors into their product, but for its first row. The off-diagonal moves to e.
template <ThreadGroup Group, class T>
__device__ void form_basis(const Group &group, Matrix<T> a, Vector<Real<T>> e) {
  for_each_index(group, 0, e.size, [&](Offset k) { e[k] = real_part(a(k, k)); });
  group.sync();
  shift_reflectors(group, a, a);
  const Matrix<T> rest = a.block(1, 1, e.size, e.size);
  form_product<Group, T>(group, rest, rest.diagonal());
}

// Reverses the order of the rows and columns of an upper half, and conjugates its matrix.
template <ThreadGroup Group, class T>
__device__ void flip_upper_half(const Group &group, Matrix<T> a) {
  const Int last = a.rows - 1;
  for_each_element(group, upper_triangle(a), [&](Offset i, Offset j) {
    if (i + j < last)
      swap(a(i, j), a(last - j, last - i));
  });
  group.sync();
}

template <ThreadGroup Group, class T>
__device__ void reverse_rows(const Group &group, Matrix<T> a) {
  for_each_element(group, a.rows / 2, a.cols,
                   [&](Offset i, Offset j) { swap(a(i, j), a(a.rows - 1 - i, j)); });
  group.sync();
}

// As in LAPACK, the reduction of an upper half starts at the last column. A graded matrix keeps its
// small eigenvalues if its large elements come first.
template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Syev<T> &op) {
  using R = Real<T>;
  const Int n = op.a.rows();
  if (n == 0)
    return 0;
  const bool is_flipped = !op.a.is_lower();
  if (is_flipped)
    flip_upper_half(group, op.a.matrix);
  const Matrix<T> a = op.wants_vectors ? op.a.matrix : op.a.as_lower().matrix;
  const Band<T> half = lower_triangle(a);
  if (op.wants_vectors && is_flipped) {
    for_each_element(group, half, [&](Offset i, Offset j) { a(i, j) = by_parts(a(j, i)); });
    group.sync();
  }
  const R size = largest_part(group, half, [&](Offset i, Offset j) {
    return mirrored_value(half, Symmetry::hermitian, i, j);
  });
  const Scale<R> scale = scale_into_range(size, SafeRange<R>::spectral_low);
  rescale(group, half, scale.in);

  const bool borrows = op.wants_vectors && op.workspace.empty() && n > 1;
  BorrowedRow<T> borrowed;
  if (borrows) {
    borrowed.row = argmax(group, a.column(0), 1).index;
    borrowed.element = a(borrowed.row, 0);
  }
  tridiagonalise(group, a, op.values);
  const Vector<T> room = !op.wants_vectors ? a.diagonal() : borrows ? a.row(0) : op.workspace;
  const Vector<R> e = real_parts(room).part(0, n - 1);
  const Matrix<T> none = a.block(0, 0, 0, n);
  const Matrix<T> z = !op.wants_vectors ? none : borrows ? a.block(1, 0, n - 1, n) : a;
  if (op.wants_vectors) {
    form_basis(group, a, e);
    if (!borrows)
      set_first_unit(group, a.row(0));
  }

  const TwoDiagonals<T> t{op.values, e, z, none};
  const Int info = iterate(group, t, TridiagonalQr());
  sort(group, t, [](R x, R y) { return x < y; });
  if (borrows)
    borrowed.restore(group, a, op.values);
  if (op.wants_vectors && is_flipped)
    reverse_rows(group, a);
  rescale(group, whole(as_matrix(op.values)), scale.out);
  return info;
}

} // namespace mgpu
