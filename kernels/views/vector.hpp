// A view of evenly spaced elements.
#pragma once

#include "backends/core/division.hpp"

namespace mgpu {

template <class T> struct Vector {
  using Value = __remove_const(T);

  T *data;
  Int size;
  Offset stride;
  bool conjugated = false; // applies to value() and set_value() alone

  constexpr T &operator[](Offset i) const { return data[i * stride]; }
  constexpr Value value(Offset i) const {
    const Value x = by_parts((*this)[i]);
    return select(conjugated, conjugate(x), x);
  }
  constexpr void set_value(Offset i, Value x) const {
    (*this)[i] = select(conjugated, conjugate(x), x);
  }

  constexpr bool empty() const { return size == 0; }

  constexpr Vector part(Int first, Int count) const {
    return {data + first * stride, count, stride, conjugated};
  }
  constexpr Vector from(Int first) const { return part(first, size - first); }
  constexpr Vector reversed() const {
    return {data + (size - 1) * stride, size, -stride, conjugated};
  }
  constexpr Vector conjugates() const { return {data, size, stride, !conjugated}; }
  constexpr operator Vector<const T>() const { return {data, size, stride, conjugated}; }
};

template <class T> constexpr Vector<Real<T>> real_parts(Vector<T> x) {
  return {reinterpret_cast<Real<T> *>(x.data), x.size, is_complex<T> ? 2 * x.stride : x.stride};
}

template <class R> constexpr Vector<R> imaginary_parts(Vector<Complex<R>> x) {
  return {reinterpret_cast<R *>(x.data) + 1, x.size, 2 * x.stride};
}

} // namespace mgpu
