// Cuts a tridiagonal matrix into unreduced blocks and scales each to a norm near 1, so that a small
// block keeps its digits beside a large one. Each eigenvalue is then found in a slot (a row number)
// of its own block, and a last kernel sorts them all.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/lapack/tridiagonal_eigen/tridiagonal_eigen.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::tridiagonal_eigen_impl {

template <class R> struct Unreduced {
  Int first, end;
  R scale;
};

// By slot.
template <class R> struct ScaledMatrix {
  Int order;
  Unreduced<R> *blocks;
  R *diagonal, *off_diagonal; // which is 0 at the end of a block
  R *values;
};

// For a thread of a LooseGrid: its place in the ascending order of value(first) to value(end - 1).
template <class Value> __device__ Int sorted_place(Int own, Int first, Int end, Value value) {
  const auto mine = value(own);
  Int place = first;
#pragma unroll 4
  for (Int other = first; other < end; ++other) {
    const auto theirs = value(other);
    place += theirs < mine || (theirs == mine && other < own) ? 1 : 0;
  }
  return place;
}

// The values start as those of divide and conquer's leaves, of order 1.
template <class R> struct SplitKernel : LooseGridKernel {
  TridiagonalEigen<R> op;
  ScaledMatrix<R> scaled;

  template <Gpu> __device__ void run() const {
    const Int slot = LooseGrid().rank();
    if (slot >= scaled.order)
      return;
    const R *const d = op.diagonal, *const e = op.off_diagonal;
    Int first = slot, last = slot;
    R size = max(abs1(d[slot]), Limits<R>::smallest_normal);
    for (; first > 0 && is_coupled(first - 1); --first)
      size = max(size, max(abs1(d[first - 1]), abs1(e[first - 1])));
    for (; last + 1 < scaled.order && is_coupled(last); ++last)
      size = max(size, max(abs1(d[last + 1]), abs1(e[last])));
    const R scale = next_power_of_two(size);
    const R before = slot > first ? e[slot - 1] / scale : 0,
            after = slot < last ? e[slot] / scale : 0;
    scaled.blocks[slot] = {first, last + 1, scale};
    scaled.diagonal[slot] = d[slot] / scale;
    scaled.off_diagonal[slot] = after;
    scaled.values[slot] = d[slot] / scale - abs1(before) - abs1(after);
  }

private:
  __device__ bool is_coupled(Int i) const {
    return abs1(op.off_diagonal[i]) > Limits<R>::epsilon / 2 * square_root(abs1(op.diagonal[i])) *
                                          square_root(abs1(op.diagonal[i + 1]));
  }
};

template <class R> struct SortKernel : LooseGridKernel {
  TridiagonalEigen<R> op;
  ScaledMatrix<R> scaled;
  Int *slots; // of the sorted values

  template <Gpu> __device__ void run() const {
    const Int slot = LooseGrid().rank();
    if (slot >= scaled.order)
      return;
    const auto value = [&](Int i) { return scaled.values[i] * scaled.blocks[i].scale; };
    const Int place = sorted_place(slot, 0, scaled.order, value);
    op.values[place] = value(slot) * *op.factor;
    slots[place] = slot;
  }
};

} // namespace mgpu::tridiagonal_eigen_impl
