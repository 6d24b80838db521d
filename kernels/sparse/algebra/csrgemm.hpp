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

  // Adds an entry of b, times alpha and an entry of a, to a row of c.
  template <class Group>
  __device__ void add(T factor, Offset in_b, Offset first, Unsigned count) const {
    const T value = by_parts(b_values[in_b]);
    if (const Int i = c.columns.from(first).find(count, factors.b.columns.narrow(in_b)); i >= 0)
      Group::add(values + first + i, factor * value);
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
