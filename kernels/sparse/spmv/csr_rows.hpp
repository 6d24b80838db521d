// The inner loops of the CSR matrix-vector product, for indices of type I.
#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/sparse/pattern/row_sums.hpp"
#include "kernels/sparse/spmv/csrmv.hpp"

namespace mgpu::spmv_impl {

using sparse_impl::csr_loads_in_flight;

// IsWhole: see streaming.hpp.
template <class T, class I, bool IsWhole = false> struct CsrRows {
  using Place = decltype(I(0) + 0U); // unsigned for 32 bits, so that it can pass the last entry

  const Spmm<T> &op;

  __device__ Place start(Offset row) const {
    return static_cast<const I *>(op.a.pattern.starts.data)[row] - op.a.pattern.starts.base;
  }
  __device__ const I *column(Place at) const {
    return static_cast<const I *>(op.a.pattern.columns.data) + at;
  }
  __device__ T x(I column) const {
    return load_cached<IsWhole>(op.x.data + (column - op.a.pattern.columns.base));
  }

  // terms[e] = the product of entry first + e * step with its element of x. Entries from `end` on
  // repeat the last one, so that the loads need no branch.
  template <int Loads>
  __device__ void multiply(Place first, Place end, int step, T (&terms)[Loads]) const {
    I columns[Loads];
#pragma unroll
    for (int e = 0; e < Loads; ++e) {
      const Place at = min<Place>(first + e * step, end - 1);
      columns[e] = load_once(column(at));
      terms[e] = load_once<IsWhole>(op.a.values + at);
    }
#pragma unroll
    for (int e = 0; e < Loads; ++e)
      terms[e] = terms[e] * x(columns[e]);
  }

  // Sums the products of entries first, first + step and so on. Set Streams where a wave's loads
  // consume whole cache lines, which then need not stay cached.
  template <bool Streams = false, int Loads = csr_loads_in_flight>
  __device__ T sum(Place first, Place end, int step) const {
    const auto load = [](const auto *address) {
      if constexpr (Streams)
        return load_once<IsWhole>(address);
      else
        return *address;
    };
    T total = T(0);
    for (; first < end; first += Loads * step) {
      I columns[Loads];
      T values[Loads], xs[Loads];
#pragma unroll
      for (int e = 0; e < Loads; ++e) {
        const Place at = min<Place>(first + e * step, end - 1);
        columns[e] = load(column(at));
        values[e] = load(op.a.values + at);
      }
#pragma unroll
      for (int e = 0; e < Loads; ++e)
        xs[e] = x(columns[e]);
#pragma unroll
      for (int e = 0; e < Loads; ++e)
        total = select(first + e * step < end, multiply_add(values[e], xs[e], total), total);
    }
    return total;
  }
};

} // namespace mgpu::spmv_impl
