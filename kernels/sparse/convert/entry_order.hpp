#pragma once

#include "backends/core/scalar.hpp"

namespace mgpu::convert_impl {

template <class T> struct ColumnAndValue {
  Int column;
  const T *value;
};

// By column, and repeated entries by the bits of their values. So a sorted row does not depend on
// the order in which its entries came.
template <class T> __device__ bool precedes(ColumnAndValue<T> a, ColumnAndValue<T> b) {
  if (a.column != b.column)
    return a.column < b.column;
  using Bits = __type_pack_element<sizeof(Real<T>) == 8, uint32_t, uint64_t>;
  const auto bits = [](Real<T> part) { return __builtin_bit_cast(Bits, part); };
  const T x = by_parts(*a.value), y = by_parts(*b.value);
  return bits(real_part(x)) != bits(real_part(y))
             ? bits(real_part(x)) < bits(real_part(y))
             : bits(imaginary_part(x)) < bits(imaginary_part(y));
}

} // namespace mgpu::convert_impl
