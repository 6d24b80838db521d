#pragma once

#include "kernels/sparse/algebra/product_pattern.hpp"

namespace mgpu {

// The values of alpha * a * b on a pattern with sorted rows. Products outside that are left out.
template <class T> struct ProductValues {
  T alpha;
  Factors factors;
  const T *a_values, *b_values;
  Pattern c;
  T *values;

  constexpr Offset breadth() const { return c.rows; }
  constexpr bool has_products() const {
    return alpha != T(0) && factors.a.entries > 0 && factors.b.entries > 0;
  }

  // Where an entry of b goes in a row of c, or null.
  __device__ T *place_of(Offset in_b, Offset first, Unsigned count) const {
    const Int i = c.columns.from(first).find(count, factors.b.columns.narrow(in_b));
    return i < 0 ? nullptr : values + first + i;
  }
  // Adds an entry of b, times alpha and an entry of a, to a row of c.
  template <class Group>
  __device__ void add(T factor, Offset in_b, Offset first, Unsigned count) const {
    const T value = by_parts(b_values[in_b]);
    if (T *const place = place_of(in_b, first, count))
      Group::add(place, factor * value);
  }
};

// It writes the columns of c too.
template <class T> struct Csrgemm {
  ProductValues<T> product;

  template <class Then> __device__ void steps(Then &then) const {
    then(ProductColumns{product.factors, NewIndices(product.c.starts),
                        NewIndices(product.c.columns), false});
    then(product);
  }
};

} // namespace mgpu
