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

// By slot. The slots of a batch go on from one matrix to the next.
template <class R> struct ScaledMatrix {
  Int order, slots;
  Unreduced<R> *blocks;
  R *diagonal, *off_diagonal; // which is 0 at the end of a block
  R *values;

  constexpr Int first_of_matrix(Int slot) const { return slot - slot % order; }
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

// A wave for each slot. The values start as those of divide and conquer's leaves, of order 1.
template <class R> struct SplitKernel : LooseGridKernel {
  TridiagonalEigen<R> op;
  ScaledMatrix<R> scaled;

  template <Gpu> __device__ void run() const {
    const Wave wave = LooseGrid().wave();
    const Int slot = LooseGrid().rank() / target::wave_size();
    if (slot >= scaled.slots)
      return;
    const R *const d = op.diagonal, *const e = op.off_diagonal;
    Int first = scaled.first_of_matrix(slot), last = first + scaled.order - 1;
#pragma unroll 4
    for (Int i = first + wave.rank(), end = last; i < end; i += wave.size())
      if (!is_coupled(i)) {
        first = i < slot ? i + 1 : first;
        last = i < slot ? last : min(last, i);
      }
    first = wave.reduce(first, larger);
    last = -wave.reduce(-last, larger);
    R size = max(abs1(d[last]), Limits<R>::smallest_normal);
#pragma unroll 4
    for (Int i = first + wave.rank(); i < last; i += wave.size())
      size = max(size, max(abs1(d[i]), abs1(e[i])));
    size = wave.reduce(size, larger);
    if (wave.rank() != 0)
      return;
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
    constexpr R tolerance = Limits<R>::epsilon / 2;
    const R size = abs1(op.off_diagonal[i]), before = abs1(op.diagonal[i]),
            after = abs1(op.diagonal[i + 1]);
    return size > tolerance * max(before, after) ||
           size > tolerance * square_root(before) * square_root(after);
  }
};

template <class R> struct SortKernel : LooseGridKernel {
  TridiagonalEigen<R> op;
  ScaledMatrix<R> scaled;
  Int *slots; // of the sorted values

  template <Gpu> __device__ void run() const {
    const Int slot = LooseGrid().rank();
    if (slot >= scaled.slots)
      return;
    const auto value = [&](Int i) { return scaled.values[i] * scaled.blocks[i].scale; };
    const Int first = scaled.first_of_matrix(slot);
    const Int place = sorted_place(slot, first, first + scaled.order, value);
    op.values[place] = value(slot) * op.factor[slot / scaled.order];
    slots[place] = slot;
  }
};

} // namespace mgpu::tridiagonal_eigen_impl
