// Traits of the four element types: s, d, c and z.
#pragma once

#include "backends/core/complex.hpp"

#include <float.h>

namespace mgpu {

template <class T> struct ScalarTraits {
  using Real = T;
};
template <class R> struct ScalarTraits<Complex<R>> {
  using Real = R;
};
template <class T> using Real = typename ScalarTraits<T>::Real;
template <class T> constexpr bool is_complex = !__is_same(T, Real<T>);

template <class T> using InDouble = __type_pack_element<is_complex<T>, double, Complex<double>>;

constexpr int precision_count = 4;
constexpr char precision_letters[] = "sdcz";
template <class T>
constexpr int precision_index = (__is_same(Real<T>, double) ? 1 : 0) + (is_complex<T> ? 2 : 0);
template <class T> constexpr char precision_letter = precision_letters[precision_index<T>];

template <class R> struct Limits;
template <> struct Limits<float> {
  static constexpr float smallest_normal = FLT_MIN, largest = FLT_MAX, epsilon = FLT_EPSILON;
};
template <> struct Limits<double> {
  static constexpr double smallest_normal = DBL_MIN, largest = DBL_MAX, epsilon = DBL_EPSILON;
};

} // namespace mgpu
