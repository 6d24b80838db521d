// A low-precision product by a thread, wave or team. Only the CPU gets batches here.
#pragma once

#include "kernels/groups/groups.hpp"
#include "kernels/matmul/direct.hpp"
#include "kernels/matmul/plain.hpp"

namespace mgpu {
namespace matmul_impl {

// Whether an atom can take the product in a user's kernel.
template <class Atom> __device__ bool suits_atom(const Matmul &op) {
  return !op.has_offsets() && can_emulate<Atom>(op.a.format, op.b.format);
}

// By one of `groups` groups that share the product.
template <MatrixCores Cores, ThreadGroup Group, class... Custom>
MGPU_EARLY_INLINE __device__ void multiply_in_place(const Group &group, Offset index, Offset groups,
                                                    const Matmul &op, Custom... custom) {
  if constexpr (Cores != MatrixCores::none && !is_thread<Group>) {
    using Atom = DenseAtom<Cores>;
    using Tile = WaveTile<Atom, 16, 16>;
    using Source = DirectSource<false>;
    const int waves = group.size() / Atom::lanes, wave = group.rank() / Atom::lanes;
    if (waves > 0 && !group.reference && suits_atom<Atom>(op)) {
      const int lane = int(unsigned(group.rank()) % Atom::lanes);
      const Offset down = divide_up<Offset>(op.c.rows, 16);
      const Offset tiles = wave < waves ? down * divide_up<Offset>(op.c.cols, 16) : 0;
#pragma nounroll
      for (Offset each = index * waves + wave; each < tiles; each += groups * waves) {
        const auto row = Unsigned(each % down * 16), col = Unsigned(each / down * 16);
        Tile tile;
        walk_depth<Tile, Atom::depth>(lane, Source(op.a, row, op.c.rows, 0, op.depth, false),
                                      Source(op.b, col, op.c.cols, 0, op.depth, false), op.depth,
                                      op.a.bytes(), [&](const auto &words) MGPU_EARLY_INLINE {
                                        tile.accumulate_any(op.a.format, op.b.format, words);
                                      });
        tile.finish(op.c, 0, lane, row, col, custom...);
      }
      return;
    }
  }
#pragma nounroll
  for (Offset run = index * group.size() + group.rank(); run < runs_of(op.c);
       run += groups * group.size())
    multiply_run(op, 0, run, custom...);
}

} // namespace matmul_impl

template <ThreadGroup Group> __device__ Int compute(const Group &group, const Matmul &op) {
  if (op.changes_nothing())
    return 0;
  if constexpr (target::register_order > 0)
    matmul_impl::multiply_in_place<own_cores>(group, 0, 1, op);
  else if (op.c.has_integer_sums)
    matmul_impl::multiply_on_cpu<uint32_t>(op, group.rank(), group.size());
  else
    matmul_impl::multiply_on_cpu<float>(op, group.rank(), group.size());
  group.sync();
  return 0;
}

} // namespace mgpu
