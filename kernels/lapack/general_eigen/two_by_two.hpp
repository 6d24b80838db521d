// The Schur form of a 2 x 2 matrix, as from lanv2.
#pragma once

#include "kernels/numerics/lengths.hpp"

namespace mgpu::geev_impl {

template <class R> __device__ Complex<R> complex_root(Complex<R> x) {
  const R larger_part = square_root((modulus(x) + abs1(x.re)) / 2);
  const R smaller_part = larger_part == 0 ? 0 : x.im / (2 * larger_part);
  return x.re >= 0 ? Complex<R>(larger_part, smaller_part) : Complex<R>(smaller_part, larger_part);
}

// The matrix [a, b; c, d]. It is standard if c is 0, or if it is real with complex values, a = d,
// and b and c of opposite signs.
template <class T> struct TwoByTwo {
  using R = Real<T>;
  T a, b, c, d;

  __device__ static TwoByTwo at(Matrix<T> h, Int k) {
    return {by_parts(h(k, k)), by_parts(h(k, k + 1)), by_parts(h(k + 1, k)),
            by_parts(h(k + 1, k + 1))};
  }

  __device__ bool is_standard() const {
    return c == T(0) ||
           (!is_complex<T> && a == d && b != T(0) && (real_part(b) < 0) != (real_part(c) < 0));
  }
  // Of a standard one.
  __device__ R imaginary_part_of_pair() const {
    return square_root(abs1(b)) * square_root(abs1(c));
  }

  // The first column of a unitary matrix.
  struct Turn {
    T top, bottom;

    // (x, y) = (x, y) times that matrix.
    __device__ void apply(T &x, T &y) const {
      const T old_x = by_parts(x), old_y = by_parts(y);
      x = multiply_add(old_y, bottom, old_x * top);
      y = multiply_add(-old_x, conjugate(bottom), old_y * conjugate(top));
    }
    __device__ Turn conjugates() const { return {conjugate(top), conjugate(bottom)}; }
  };

  // Transforms it towards the standard form. Rounding can make a second turn necessary.
  __device__ Turn turn() {
    const T half_gap = (a - d) * R(0.5), mean = (a + d) * R(0.5);
    const R size = max(abs1(half_gap), square_root(abs1(b)) * square_root(abs1(c)));
    const R unit = size == 0 ? 1 : size;
    const bool is_b_larger = abs1(b) > abs1(c);
    const T product = over(select(is_b_larger, b, c) * over(select(is_b_larger, c, b), unit), unit);
    const T square = multiply_add(over(half_gap, unit), over(half_gap, unit), product);
    if (!is_complex<T> && real_part(square) < 0) {
      const R sum = real_part(b + c), gap = real_part(a - d), radius = length(sum, gap);
      const R cosine = radius == 0 ? 1 : square_root((1 + abs1(sum) / radius) / 2);
      const Turn equalising{T(cosine),
                            T(radius == 0 ? 0 : -gap / radius / (2 * cosine) * direction(sum))};
      transform(equalising);
      a = d = mean;
      return equalising;
    }
    T root;
    if constexpr (is_complex<T>)
      root = complex_root(square);
    else
      root = square_root(square);
    const T offset =
        half_gap + root * (real_part(conjugate(over(half_gap, unit)) * root) < 0 ? -unit : unit);
    const T first = d + offset,
            second = offset == T(0) ? d : d - divide(product * unit, offset) * unit;
    const R scale = safe_scale(max(abs1(offset), abs1(c)));
    const R norm = length(modulus(offset * scale), modulus(c * scale));
    const Turn to_vector{over(offset * scale, norm), over(c * scale, norm)};
    transform(to_vector);
    *this = {first, b, T(0), second};
    return to_vector;
  }

private:
  __device__ void transform(Turn by) {
    by.apply(a, b);
    by.apply(c, d);
    by.conjugates().apply(a, c);
    by.conjugates().apply(b, d);
  }
};

} // namespace mgpu::geev_impl
