// The eigenvectors of a Schur form by back substitution, as in trevc, and their normalisation.
#pragma once

#include "kernels/groups/argmax.hpp"
#include "kernels/lapack/general_eigen/geev.hpp"
#include "kernels/lapack/general_eigen/schur.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::geev_impl {

// Member by member, since a choice of whole views would keep the operation in AMD's scratch memory.
template <class T> constexpr Matrix<T> either(bool condition, Matrix<T> a, Matrix<T> b) {
  return {select(condition, a.data, b.data),
          select(condition, a.rows, b.rows),
          select(condition, a.cols, b.cols),
          select(condition, a.row_stride, b.row_stride),
          select(condition, a.col_stride, b.col_stride),
          select(condition, a.conjugated, b.conjugated)};
}

// The vectors of t form the upper triangle x, which may be the transpose of t's lower one: t's
// diagonal is read from the values, and x(k, k + 1) of a conjugate pair is 0 and is not touched.
template <class T> struct TriangularVectors {
  using R = Real<T>;
  using C = Complex<R>;
  Matrix<T> t, x;
  Vector<R> real, imaginary;
  bool are_left;

  // The left vectors are the conjugates of the right ones of the transpose, which is upper
  // triangular when reversed. A pair's two columns then come out as they should be.
  static constexpr TriangularVectors of(const Geev<T> &op, bool are_left, Matrix<T> x) {
    if (are_left)
      return {op.a.transposed().reversed(), x, op.real.reversed(), op.imaginary.reversed(), true};
    return {op.a, x, op.real, op.imaginary, false};
  }

  __device__ bool starts_pair(Int k) const {
    return !is_complex<T> && (are_left ? imaginary[k] < 0 : imaginary[k] > 0);
  }
  __device__ bool ends_pair(Int k) const {
    return !is_complex<T> && imaginary[k] != 0 && !starts_pair(k);
  }

  // Vector k, or both columns of the pair that starts there. Its elements stay near 1 at most.
  template <ThreadGroup Group> __device__ void solve(const Group &group, Int k) const {
    const bool is_pair = starts_pair(k);
    const Int last = is_pair ? k + 1 : k;
    const C value(real[k], is_pair ? abs1(imaginary[k]) : imaginary[k]);
    const R least = max(Limits<R>::epsilon * abs1(value), SafeRange<R>::low);
    const auto get = [&](Offset i) {
      return is_pair ? C(real_part(x(i, k)), real_part(x(i, last))) : as_complex(by_parts(x(i, k)));
    };
    const auto set = [&](Offset i, C element) {
      x(i, last) = T(element.im);
      x(i, k) = as_element<T>(element);
    };
    const auto at = [&](Offset i, Offset j) { return as_complex(by_parts(t(i, j))); };
    // A pair's own elements are real, and imaginary.
    R own = 1, own_imaginary = 0;
    if (is_pair) {
      const R above = real_part(t(k, last));
      own = abs1(above) >= value.im ? 1 : above / value.im;
      own_imaginary = abs1(above) >= value.im ? value.im / above : 1;
    }
    for_each_index(group, 0, k, [&](Offset i) {
      set(i, -(at(i, k) * own) - (is_pair ? at(i, last) * C(0, own_imaginary) : C(0)));
    });
    group.sync();
    for (Int j = k - 1, first = 0; j >= 0; j = first - 1) {
      first = ends_pair(j) ? j - 1 : j;
      const C diagonal = C(real[j], is_complex<T> ? imaginary[j] : 0) - value;
      C upper = get(first), lower = get(j);
      const R scale = first == j
                          ? solve_block(diagonal, C(0), C(0), least, upper, lower)
                          : solve_block(diagonal, at(first, j), at(j, first), least, upper, lower);
      upper = select(first == j, C(0), upper);
      own *= scale;
      own_imaginary *= scale;
      group.sync();
      for_each_index(group, 0, scale == 1 ? j + 1 : k, [&](Offset i) {
        const C scaled = get(i) * scale;
        set(i, i > j        ? scaled
               : i == j     ? lower
               : i == first ? upper
                            : scaled - at(i, j) * lower - at(i, first) * upper);
      });
      group.sync();
    }
    if (group.rank() == 0) {
      x(last, last) = T(own_imaginary);
      x(k, k) = T(own);
    }
  }

  template <ThreadGroup Group> __device__ void solve_all(const Group &group) const {
    for_each_line(group, t.rows, prefers_wave_per_line(group, t.rows, t.rows, x.row_stride),
                  [&](const auto &part, Int k) {
                    if (!ends_pair(k))
                      solve(part, k);
                  });
  }

  // basis = basis x, in place, with a thread for each row.
  template <ThreadGroup Group> __device__ void multiply(const Group &group, Matrix<T> basis) const {
    const Matrix<T> factor = are_left ? x.conjugates() : x,
                    z = are_left ? basis.backwards() : basis;
    for_each_index(group, 0, z.rows, [&](Offset i) {
      for (Int k = z.cols - 1; k >= 0; --k) {
        T sum = z(i, k) * x(k, k);
        for (Int j = ends_pair(k) ? k - 2 : k - 1; j >= 0; --j)
          sum = multiply_add(by_parts(z(i, j)), factor.value(j, k), sum);
        z(i, k) = by_parts(sum);
      }
    });
    group.sync();
  }

private:
  // Solves [d, b; c, d] (x, y) = scale (x, y) with complete pivoting, and returns the scale that
  // keeps the solution near 1 at most. A pivot below `least` is raised to that.
  __device__ static R solve_block(C d, C b, C c, R least, C &x, C &y) {
    const bool swaps_rows = abs1(c) > max(abs1(d), abs1(b)),
               swaps_columns = !swaps_rows && abs1(b) > abs1(d);
    const auto raised = [&](C pivot) { return select(abs1(pivot) < least, C(least), pivot); };
    const C pivot = raised(select(swaps_rows, c, select(swaps_columns, b, d)));
    const bool is_diagonal = !swaps_rows && !swaps_columns;
    const C beside = select(is_diagonal, b, d),
            multiplier = divide(select(is_diagonal, c, d), pivot);
    const C second =
        raised(select(swaps_rows, b, select(swaps_columns, c, d)) - multiplier * beside);
    swap_if(swaps_rows, x, y);
    y = y - multiplier * x;
    const R size = abs1(second), ratio = size / abs1(pivot);
    const R unit = max(size, max(abs1(y), abs1(x) * ratio));
    y = divide(over(y, unit), over(second, size));
    x = divide(over(x * ratio, unit), over(pivot, abs1(pivot))) - divide(beside, pivot) * y;
    swap_if(swaps_columns, x, y);
    return size / unit;
  }
};

template <ThreadGroup Group, class T>
__device__ void normalise(const Group &group, Matrix<T> z, Vector<const Real<T>> imaginary) {
  using R = Real<T>;
  using C = Complex<R>;
  for_each_line(
      group, z.empty() ? 0 : z.cols, prefers_wave_per_line(group, z.cols, z.rows, z.row_stride),
      [&](const auto &part, Int k) {
        if (!is_complex<T> && imaginary[k] < 0)
          return;
        const Int last = !is_complex<T> && imaginary[k] > 0 ? k + 1 : k;
        const auto get = [&](Offset i) {
          return last > k ? C(real_part(z(i, k)), real_part(z(i, last)))
                          : as_complex(by_parts(z(i, k)));
        };
        ArgmaxCandidate<R> best;
        SumOfSquares<R> squares;
        for_each_index(part, 0, z.rows, [&](Offset i) {
          best = best.or_better({modulus(get(i)), Int(i)});
          squares = squares.with(get(i));
        });
        best = argmax(part, best);
        const R norm = part.reduce(squares, plus).root();
        const C phase = is_complex<T> || last > k ? conjugate(direction(get(best.index))) : C(1);
        part.sync();
        for_each_index(part, 0, z.rows, [&](Offset i) {
          const C element = over(get(i), norm) * phase,
                  cleaned(element.re, i == best.index ? 0 : element.im);
          z(i, last) = T(cleaned.im);
          z(i, k) = as_element<T>(cleaned);
        });
      });
}

// Normalises the vectors, and undoes the scaling of the matrix.
template <ThreadGroup Group, class T>
__device__ void finish(const Group &group, const Geev<T> &op, Real<T> factor) {
#pragma nounroll
  for (int side = 0; side < 2; ++side)
    normalise<Group, T>(group, either(side == 0, op.left, op.right), op.imaginary);
  constexpr Real<T> least = Limits<Real<T>>::smallest_normal * Limits<Real<T>>::epsilon;
  for_each_index(group, 0, op.real.size, [&](Offset k) {
    op.real[k] *= factor;
    if (Real<T> &part = op.imaginary[k]; part != 0) // an underflow would split a pair
      part = direction(part) * max(abs1(part) * factor, least);
  });
  group.sync();
}

} // namespace mgpu::geev_impl
