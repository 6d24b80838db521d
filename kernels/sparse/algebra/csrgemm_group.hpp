#pragma once

#include "kernels/sparse/algebra/csrgemm.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu {

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const ProductValues<T> &op) {
  for_each_index(group, 0, op.c.entries > 0 ? op.c.rows : 0, [&](Offset i) {
    const Entries row = op.c.row(i), left = op.has_products() ? op.factors.left(Int(i)) : Entries{};
    for (Offset at = row.first; at < row.end(); ++at)
      op.values[at] = T(0);
    for (Offset in_a = left.first; in_a < left.end(); ++in_a) {
      const Entries right = op.factors.right(in_a);
      for (Offset in_b = right.first; in_b < right.end(); ++in_b)
        op.template add<sparse_impl::OneThread>(op.alpha * op.a_values[in_a], in_b, row.first,
                                                Unsigned(row.count));
    }
  });
  group.sync();
  return 0;
}

} // namespace mgpu
