// Rank-k updates by a group: element by element, or on a GPU by the tiles of gemm.
#pragma once

#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/level3/syrk.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const SyrkDiagonal<T> &blocks) {
  const Syrk<T> &op = blocks.update;
  Band<T> near_diagonal = op.c;
  near_diagonal.below = min(op.c.below, blocks.block);
  near_diagonal.above = min(op.c.above, blocks.block);
  for_each_element(group, near_diagonal, [&](Offset i, Offset j) {
    if ((i ^ j) >= blocks.block && blocks.block != unbounded)
      return;
    const bool is_real = op.symmetry == Symmetry::hermitian && i == j;
    T value = op.beta == T(0) ? T(0) : by_parts(op.c(i, j));
    value = select(is_real, T(real_part(value)), value);
    // Unrolled, a thread's constant sizes and strides fold in each term.
    constexpr int unrolled = is_thread<Group> ? 2 : 1;
#pragma unroll unrolled
    for (int which = 0; which < op.terms(); ++which) {
      const Gemm<T> term = op.term(which, {Int(i), 1}, {Int(j), 1});
      constexpr int ahead = is_thread<Group> ? 1 : 32 / sizeof(T);
      const T sum = walk_range<ahead>({0, 1}, 0, op.depth(), T(0), [&](T total, Offset p) {
        return multiply_add(term.a.value(0, p), term.b.value(p, 0), total);
      });
      value = scale_and_add(term.beta, value, term.alpha * sum);
    }
    op.c(i, j) = select(is_real, T(real_part(value)), value);
  });
  group.sync();
  return 0;
}

namespace level3_impl {

// Deals out the tiles that meet the triangle. One wave has a tile for both terms, so they need no
// barrier.
template <class Atom, class T>
__device__ void update_by_tiles(const Syrk<T> &op, int lane, Int wave, Int waves) {
  constexpr int side = 16;
  const Span all{0, op.c.rows()};
  const Int tiles = divide_up(all.count, side);
  const bool is_lower = op.c.is_lower();
  // Tile `far` of line `near` lies that far from the diagonal.
  for (Int near = 0, far = wave;; far += waves) {
    for (; near < tiles && far >= tiles - near; ++near)
      far -= tiles - near;
    if (near >= tiles)
      return;
    const Int row = (is_lower ? near + far : near) * side, col = (2 * near + far) * side - row;
#pragma nounroll
    for (int which = 0; which < op.terms(); ++which) {
      const Gemm<T> term = op.term(which, all, all);
      gemm_impl::multiply_tile<gemm_impl::Tile<Atom, side, side>, gemm_impl::steps_ahead<Atom>>(
          term, lane, row, col, [&](const auto &sums, Matrix<T> c) {
            sums.write(lane, term.alpha, term.beta, c,
                       [&](int i, int j) { return far > 0 || (is_lower ? i >= j : i <= j); });
          });
    }
  }
}

} // namespace level3_impl

// One thread, and a team on a CPU, take the operation's steps.
template <ThreadGroup Group, class T>
  requires(!is_thread<Group> && register_order<T> > 0)
__device__ Int compute(const Group &group, const Syrk<T> &op) {
  if (op.c.empty() || (op.depth() == 0 && op.beta == T(1)))
    return 0;
  using Atom = gemm_impl::AtomFor<T, 32>;
  const int waves = group.size() / Atom::lanes;
  if (group.reference || waves == 0 || op.c.rows() < 8)
    return run(group, SyrkDiagonal<T>{op, unbounded});
  bound_registers<T>(group, op.c.rows());
  const Span all{0, op.c.rows()};
  gemm_impl::prefetch_operands(group, op.term(0, all, all));
  const auto make_diagonal_real = [&] {
    if (!is_complex<T> || op.symmetry != Symmetry::hermitian)
      return;
    for_each_index(group, 0, op.c.rows(),
                   [&](Offset i) { op.c.matrix(i, i) = T(real_part(op.c.matrix(i, i))); });
    group.sync();
  };
  if (op.beta != T(0)) // a NaN in an imaginary part must not reach the real part
    make_diagonal_real();
  if (const int wave = group.rank() / Atom::lanes; wave < waves)
    level3_impl::update_by_tiles<Atom>(op, group.rank() % Atom::lanes, wave, waves);
  group.sync();
  make_diagonal_real();
  return 0;
}

} // namespace mgpu
