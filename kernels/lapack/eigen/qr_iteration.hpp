// The implicit QR iteration, on a real symmetric tridiagonal or upper bidiagonal matrix.
#pragma once

#include "kernels/lapack/eigen/rotation_chain.hpp"
#include "kernels/numerics/scaling.hpp"

namespace mgpu::eigen_impl {

// The last row from 1 on that passes the test, or 0. Each wave searches alone, with no barrier.
template <ThreadGroup Group, class Test>
__device__ Int find_last(const Group &group, Int rows, Test test) {
  Int k = rows - 1;
  if constexpr (GroupOfLanes<Group>)
    if (const FullWaves waves(group); waves.has_caller())
      for (;; k -= target::wave_size()) {
        const Int own = k - waves.wave().rank();
        if (const uint64_t found = target::ballot(own <= 0 || test(own)))
          return k - __builtin_ctzll(found);
      }
#pragma nounroll
  while (k > 0 && !test(k))
    --k;
  return k;
}

// Wilkinson's shift is the eigenvalue of a symmetric 2 x 2 matrix that is nearer to its last
// diagonal element. This returns that element minus the shift, which stays accurate in a cluster of
// eigenvalues.
template <class R> __device__ R wilkinson_offset(R first_minus_last, R coupling) {
  const R half_gap = first_minus_last / 2;
  return coupling * (coupling / (half_gap + direction(half_gap) * length(half_gap, coupling)));
}

// A tridiagonal or bidiagonal matrix, with its diagonal d and off-diagonal e, and the left and
// right vectors that accumulate its rotations. Vectors that are not wanted have no rows.
template <class T> struct CondensedForm {
  using R = Real<T>;
  Vector<R> d, e;
  Matrix<T> left, right;

  __device__ CondensedForm part(Int first, Int order) const {
    return {d.part(first, order), e.part(first, order - 1), left.block(0, first, left.rows, order),
            right.block(0, first, right.rows, order)};
  }
  __device__ CondensedForm reversed() const {
    return {d.reversed(), e.reversed(), left.backwards(), right.backwards()};
  }

  template <ThreadGroup Group> __device__ R largest(const Group &group) const {
    const auto wave = group.wave();
    R size = abs1(d[0]);
    for_each_index(wave, 1, d.size,
                   [&](Offset k) { size = larger(size, larger(abs1(d[k]), abs1(e[k - 1]))); });
    return wave.reduce(size, larger);
  }

  // Scales d and e. It starts and ends with a barrier.
  template <ThreadGroup Group> __device__ void multiply(const Group &group, R factor) const {
    group.sync();
    for_each_index(group, 0, d.size, [&](Offset k) {
      d[k] *= factor;
      if (k > 0)
        e[k - 1] *= factor;
    });
    group.sync();
  }
};

// Deflation by absolute size: the row after the last e that is below the underflow threshold, or 0.
// `stalls` counts the sweeps since the last deflation.
template <ThreadGroup Group, class T>
__device__ Int find_last_tiny(const Group &group, const CondensedForm<T> &block, Offset stalls) {
  using R = Real<T>;
  R floor = Limits<R>::smallest_normal;
  // After many stalls the threshold rises to epsilon times the block's norm. That sacrifices the
  // relative accuracy of this block's small values, but of no other block's.
  if (stalls > 30 + Offset(4) * block.d.size)
    floor = max(floor, 8 * Limits<R>::epsilon * block.largest(group));
  return find_last(group, block.d.size, [&](Int k) { return !(abs1(block.e[k - 1]) > floor); });
}

// Runs QR sweeps on unreduced blocks until e is 0, and returns how many elements of e did not
// converge. If the matrix is not finite, d becomes NaN. A Method has
//   find_split(group, a)  the row after the last e that is negligible beside its neighbours, or 0
//   sweep(group, block, upwards)
template <ThreadGroup Group, class T, class Method>
__device__ Int qr_iterate(const Group &group, const CondensedForm<T> &a, Method method) {
  using R = Real<T>;
  const Int n = a.d.size;
  bound_registers<T>(group, n);
  const R size = a.largest(group);
  const bool has_nan_or_inf = n > 1 && !is_finite(size);
  // Scaling up is exact, and leaves the smallest blocks room to converge before they underflow.
  const Scale<R> scale = scale_into_range(min(size, SafeRange<R>::high), SafeRange<R>::high);
  a.multiply(group, has_nan_or_inf ? R(__builtin_nanf("")) : scale.in);
  Int end = n, last_begin = n, last_end = n;
  bool upwards = false;
  for (Offset sweeps = 0, stalls = 0; !has_nan_or_inf && end > 1;) {
    const Int split = method.find_split(group, a.part(0, end));
    const Int begin = split + find_last_tiny(group, a.part(split, end - split), stalls);
    stalls = begin == last_begin && end == last_end ? stalls + 1 : 0;
    if (begin == end - 1) {
      --end;
      continue;
    }
    if (++sweeps > Offset(30) * n)
      break;
    if (end <= last_begin) // chase towards a new block's smaller end
      upwards = abs1(a.d[begin]) < abs1(a.d[end - 1]);
    last_begin = begin;
    last_end = end;
    method.sweep(group, a.part(begin, end - begin), upwards);
    if (group.rank() == 0 && begin > 0)
      a.e[begin - 1] = 0;
    group.sync();
  }
  Int unconverged = 0;
  for (Int k = 0; k + 1 < end; ++k)
    unconverged += a.e[k] == 0 ? 0 : 1;
  a.multiply(group, scale.out);
  for_each_index(group, end - 1, n - 1, [&](Offset k) { a.e[k] = 0; });
  group.sync();
  return unconverged;
}

// A selection sort of d by `before`, which moves the vectors along.
template <ThreadGroup Group, class T, class Before>
__device__ void sort(const Group &group, const CondensedForm<T> &a, Before before) {
  for (Int k = 0; k + 1 < a.d.size; ++k) {
    Int best = k;
    for (Int other = k + 1; other < a.d.size; ++other)
      best = before(a.d[other], a.d[best]) ? other : best;
    if (best == k)
      continue;
    group.sync();
    if (group.rank() == 0)
      swap(a.d[k], a.d[best]);
    for_each_index(group, 0, a.left.rows, [&](Offset i) { swap(a.left(i, k), a.left(i, best)); });
    for_each_index(group, 0, a.right.rows,
                   [&](Offset i) { swap(a.right(i, k), a.right(i, best)); });
    group.sync();
  }
  group.sync();
}

} // namespace mgpu::eigen_impl
