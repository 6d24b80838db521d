// The CSR product by a thread, wave or team.
#pragma once

#include "kernels/sparse/csrmv_reference.hpp"

namespace mgpu {

template <class Group, class T> __device__ Int compute(const Group &group, const Csrmv<T> &op) {
  if (group.plain)
    return compute_plainly(group, op);
  const int dividing_size = min(group.size() & -group.size(), target::wave_size());
  const RowShare share{group.rank(), group.size(), lanes_per_row(op.a, dividing_size)};
  if (op.gathers()) {
    gather_rows(group.wave(), op, share);
  } else {
    scale_y(op, group.rank(), group.size());
    group.sync();
    if (op.a.entries > 0)
      scatter_rows<is_thread<Group>>(op, share);
  }
  group.sync();
  return 0;
}

} // namespace mgpu
