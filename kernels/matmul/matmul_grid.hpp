// A low-precision product by all teams of the user's kernel, with the user's epilogue fused in. No
// team waits for another.
#pragma once

#include "kernels/matmul/block.hpp"
#include "kernels/matmul/matmul_group.hpp"

namespace mgpu {

// The pointer is a constant in the user's link, which inlines the function.
struct CustomStep {
  void (*function)(float *value, Int row, Int col, void *context);
  void *context;
  bool is_transposed = false; // the product is the transpose of the user's

  constexpr explicit operator bool() const { return function != nullptr; }
  MGPU_EARLY_INLINE void operator()(float &value, Int row, Int col) const {
    float own = value; // so that no other value's address is taken
    function(&own, is_transposed ? col : row, is_transposed ? row : col, context);
    value = own;
  }
};

namespace matmul_impl {

// Through shared memory, if the teams have that many threads and the factors suit it.
template <class Atom, int Threads>
MGPU_EARLY_INLINE inline bool multiply_by_slabs(const Team &team, const Matmul &op,
                                                CustomStep custom) {
  // On CDNA, a kernel with no launch bounds has 128 registers, so a lane gets 32 sums and not 64.
  constexpr bool is_cdna = Atom::lanes == 64;
  constexpr int rows = is_cdna ? Threads / 2 : 128, cols = is_cdna ? 64 : Threads / 2;
  using Product = BlockProduct<Atom, rows, cols, Threads>;
  const Offset down = divide_up<Offset>(op.c.rows, rows),
               across = divide_up<Offset>(op.c.cols, cols);
  if (team.size() != Threads || team.reference || op.depth == 0 || down * across >= 1 << 30 ||
      op.has_offsets() || !Atom::takes(op.a.format, op.b.format) ||
      !op.a.is_in_chunks(op.c.rows, op.depth) || !op.b.is_in_chunks(op.c.cols, op.depth))
    return false;
  // The shorter side comes first, so that neighbours share their part of the larger factor.
  const auto item_at = [&](Offset tile) -> Item {
    if (tile >= down * across)
      return {};
    const auto shorter = unsigned(min(down, across));
    const Unsigned slow = unsigned(tile) / shorter, fast = unsigned(tile) % shorter;
    const Unsigned row = down >= across ? slow : fast, col = down >= across ? fast : slow;
    return {row * rows, col * cols, 0, op.depth, 0, 0};
  };
  // One size for every number of threads, so that they share it.
  constexpr int bytes = BlockProduct<Atom, 128, 128, 256>::shared_bytes;
  char *const memory = static_cast<char *>(target::team_memory<bytes>());
  Offset tile = target::team_index();
  Item item = item_at(tile);
  Product product(team.rank(), memory, op, item);
#pragma nounroll
  while (item.depth > 0) {
    const Item next = item_at(tile += target::team_count());
    product.multiply(team, item, next, custom);
    item = next;
  }
  return true;
}

} // namespace matmul_impl

template <MatrixCores Cores>
MGPU_EARLY_INLINE inline void multiply_by_grid(const Team &team, const Matmul &op,
                                               CustomStep custom) {
  using namespace matmul_impl;
  if constexpr (target::register_order > 0) {
    using Atom = DenseAtom<Cores, true>;
    // The slabs and epilogues of all formats together take more registers than a thread has.
    const auto is_known = [](Format format)
                              MGPU_EARLY_INLINE { return target::is_known_size(Int(format)); };
    if (is_known(op.a.format) && is_known(op.b.format) && is_known(op.c.format) &&
        (multiply_by_slabs<Atom, 128>(team, op, custom) ||
         multiply_by_slabs<Atom, 256>(team, op, custom)))
      return;
  }
  multiply_in_place<Cores>(team, target::team_index(), target::team_count(), op, custom);
}

} // namespace mgpu
