// Bessel functions of any integer order, from orders 0 and 1 and the recurrence
// f(k+1) = 2k/x f(k) - f(k-1).
#pragma once

#include "kernels/libm/real.hpp"

namespace mgpu::libm {

// The forward recurrence, which is stable for Y, and for J up to the order x.
template <class R> R recur_upwards(R first, R second, long order, R x) {
  if (order == 0)
    return first;
  for (long k = 1; k < order && !is_infinite(second); ++k) {
    const R next = fma(R(2 * k) / x, second, -first);
    first = second;
    second = next;
  }
  return second;
}

// J(high) / J(low) for low <= x < high, as a product of ratios J(k) / J(k-1) from the backward
// recurrence (Miller's algorithm). That damps the error of its arbitrary start: at worst, where x
// is near the order, by 2^-53 in 7.4 x^(1/3) steps.
template <class R> R ratio_of_j(long high, long low, R x) {
  R ratio = 0, product = 1;
  for (long k = high + 12 + long(8 * cbrt(x)); k > low; --k) {
    ratio = x / fma(-x, ratio, R(2 * k));
    product *= k <= high ? ratio : 1;
  }
  return product;
}

template <class R> R j_of_positive(long order, R x) {
  // J(n, x) < (e x / 2n)^n, which is then below 2^-1100.
  const bool underflows = order > 1100 && R(order) > 3 * x;
  if (underflows || is_infinite(x))
    return 0;
  const long stable_order = x < R(order) && order > 1 ? long(x) : order;
  const R start = recur_upwards(j0(x), j1(x), stable_order, x);
  return stable_order == order ? start : start * ratio_of_j(order, stable_order, x);
}

template <class R> R jn(int n, R x) {
  const R value = j_of_positive(n < 0 ? -long(n) : n, fabs(x));
  return n % 2 != 0 && (n < 0) != bool(__builtin_signbit(x)) ? -value : value;
}

template <class R> R yn(int n, R x) {
  const R value =
      is_infinite(x) && x > 0 ? 0 : recur_upwards(y0(x), y1(x), n < 0 ? -long(n) : n, x);
  return n % 2 != 0 && n < 0 ? -value : value;
}

} // namespace mgpu::libm
