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

template <MatrixCores Cores>
MGPU_EARLY_INLINE inline void multiply_by_grid(const Team &team, const Matmul &op,
                                               CustomStep custom) {
  using namespace matmul_impl;
  if constexpr (target::register_order > 0) {
    using Atom = DenseAtom<Cores, true>;
    using Product = BlockProduct<Atom, 128, 64, 128>;
    const Offset down = divide_up<Offset>(op.c.rows, 128),
                 across = divide_up<Offset>(op.c.cols, 64);
    if (team.size() == 128 && !team.reference && op.depth > 0 && down * across < 1 << 30 &&
        suits_atom<Atom>(op) && op.a.is_in_chunks(op.c.rows, op.depth) &&
        op.b.is_in_chunks(op.c.cols, op.depth)) {
      // The shorter side comes first, so that neighbours share their part of the larger factor.
      const auto item_at = [&](Offset tile) -> Item {
        if (tile >= down * across)
          return {};
        const auto shorter = unsigned(min(down, across));
        const Unsigned slow = unsigned(tile) / shorter, fast = unsigned(tile) % shorter;
        return {(down >= across ? slow : fast) * 128,
                (down >= across ? fast : slow) * 64,
                0,
                op.depth,
                0,
                0};
      };
      Offset tile = target::team_index();
      Item item = item_at(tile);
      Product product(team.rank(),
                      static_cast<char *>(target::team_memory<Product::shared_bytes>()), op, item);
#pragma nounroll
      while (item.depth > 0) {
        const Item next = item_at(tile += target::team_count());
        product.multiply_any(team, item, next, custom);
        item = next;
      }
      return;
    }
  }
  multiply_in_place<Cores>(team, target::team_index(), target::team_count(), op, custom);
}

} // namespace mgpu
