// Eigenvalues by Sturm counts. A Segment has one value, and each of its lanes counts at one point
// of the interval. The points are evenly spaced among the floating-point numbers, and not on the
// line, so small values get all the digits that the matrix determines.
#pragma once

#include "kernels/groups/segment.hpp"
#include "kernels/lapack/tridiagonal_eigen/unreduced.hpp"

namespace mgpu::tridiagonal_eigen_impl {

template <class R> struct MultisectionKernel : LooseGridKernel {
  ScaledMatrix<R> scaled;
  int width;
  bool skips_negative;
  // If set, these are the values to rounding errors of the norm, and only the small ones need work.
  const R *estimates;

  template <Gpu> __device__ void run() const {
    const Segment segment(width);
    const Int wanted = LooseGrid().rank() / width, slot = min(wanted, scaled.slots - 1);
    const Unreduced<R> block = scaled.blocks[slot];
    Bits low = 0, high = 2 * zero, enough = 1;
    Int place = slot;
    if (estimates) {
      constexpr R error = 256 * Limits<R>::epsilon;
      place = sorted_place(slot, block.first, block.end, [&](Int i) { return estimates[i]; });
      low = bits_of(estimates[slot] - error);
      high = bits_of(estimates[slot] + error);
      enough = 1 + (block.end - block.first) / 4;
    }
    const bool is_skipped =
        skips_negative && 2 * (place - block.first) + 1 < block.end - block.first;
    low = is_skipped ? 0 : low;
    high = is_skipped ? 0 : high;
    while (!target::vote_all(high - low <= enough)) {
      const Bits step = divide_up<Bits>(high - low, width + 1);
      const R point = number(min<Bits>(low + (segment.rank() + 1) * step, high));
      const bool is_below = count_below(block, point) <= place - block.first;
      low = min<Bits>(high, low + segment.reduce(is_below ? 1 : 0, plus) * step);
      high = min(high, low + step);
    }
    if (wanted == slot && segment.rank() == 0)
      scaled.values[slot] =
          estimates ? max(number(low), min(number(high), estimates[slot])) : number(low);
  }

private:
  // Counts the numbers from -4, which is below any value of a scaled block.
  using Bits = __type_pack_element<sizeof(R) == 8, uint32_t, uint64_t>;
  static constexpr Bits zero = __builtin_bit_cast(Bits, R(4));
  __device__ static R number(Bits place) {
    return place >= zero ? __builtin_bit_cast(R, place - zero)
                         : -__builtin_bit_cast(R, zero - place);
  }

  __device__ static Bits bits_of(R x) {
    return x >= 0 ? zero + __builtin_bit_cast(Bits, abs1(x)) : zero - __builtin_bit_cast(Bits, -x);
  }

  // The negative pivots of the block less `point`.
  __device__ Int count_below(const Unreduced<R> &block, R point) const {
    Int count = 0;
    R fill = 0;
#pragma unroll 4
    for (Int i = block.first; i < block.end; ++i) {
      const R pivot = scaled.diagonal[i] - point - fill, e = scaled.off_diagonal[i];
      count += pivot < 0 ? 1 : 0;
      fill = e * (e / (pivot == 0 ? Limits<R>::smallest_normal : pivot)); // e^2 could underflow
    }
    return count;
  }
};

} // namespace mgpu::tridiagonal_eigen_impl
