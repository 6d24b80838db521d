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
    if (team.size() == 128 && !team.reference && suits_atom<Atom>(op) &&
        op.a.is_in_chunks(op.c.rows, op.depth) && op.b.is_in_chunks(op.c.cols, op.depth)) {
      char *const memory = static_cast<char *>(target::team_memory<Product::shared_bytes>());
      // The shorter side comes first, so that neighbours share their part of the larger factor.
      const Offset down = divide_up<Offset>(op.c.rows, 128),
                   across = divide_up<Offset>(op.c.cols, 64);
      const Offset shorter = min(down, across);
#pragma nounroll
      for (Offset tile = target::team_index(); tile < down * across; tile += target::team_count()) {
        const auto slow = Unsigned(tile / shorter), fast = Unsigned(tile % shorter);
        const Item item = {(down >= across ? slow : fast) * 128,
                           (down >= across ? fast : slow) * 64,
                           0,
                           op.depth,
                           0,
                           0};
        Product::template multiply<true>(team, memory, op, item, custom);
      }
      return;
    }
  }
  multiply_in_place<Cores>(team, target::team_index(), target::team_count(), op, custom);
}

} // namespace mgpu
