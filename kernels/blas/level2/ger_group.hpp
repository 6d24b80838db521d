#pragma once

#include "kernels/blas/level2/ger.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/numerics/register_matrix.hpp"

namespace mgpu {

// All loads come before the stores, which may alias them.
template <int Order, class T> __device__ void update_in_registers(const Ger<T> &op) {
  const auto is_stored = [&](int i, int j) { return op.a.contains(i, j); };
  RegisterMatrix<T, Order, Order> a;
  a.load(op.a.matrix, is_stored);
  a.for_each([&](int i, int j) {
    a.at[i][j] = op.updated(min(i, op.a.rows() - 1), min(j, op.a.cols() - 1), a.at[i][j], op.twice);
  });
  a.store(op.a.matrix, is_stored);
}

// For a whole matrix. A thread keeps its row, and loads several columns before it stores the first.
template <ThreadGroup Group, class T>
__device__ void update_rectangle(const Group &group, const Ger<T> &op) {
  const bool flips = op.a.lies_by_rows();
  const Matrix<T> a = op.a.transposed_if(flips).matrix;
  const Int down = min(a.rows, group.size()), across = group.size() / down;
  if (group.rank() >= down * across)
    return;
  for (Offset i = group.rank() % down; i < a.rows; i += down)
    read_ahead<64 / sizeof(T), Offset>(
        group.rank() / down, a.cols, across, [&](Offset j) { return by_parts(a(i, j)); },
        [&](Offset j, T old) {
          if (j < a.cols)
            a(i, j) = op.updated(flips ? j : i, flips ? i : j, old, false);
        });
}

template <ThreadGroup Group, class T> __device__ Int compute(const Group &group, const Ger<T> &op) {
  if (op.alpha == T(0) || op.a.empty())
    return 0;
  if constexpr (is_thread<Group> && register_order<T> > 0)
    if (is_known_to_fit_registers<T>(max(op.a.rows(), op.a.cols())) && !op.a.is_packed())
      return update_in_registers<register_order<T>>(op), 0;
  if (!is_thread<Group> && min(op.a.below, op.a.above) == unbounded &&
      Offset(op.a.rows()) * op.a.cols() > 4 * group.size())
    update_rectangle(group, op);
  else
    for_each_element(group, op.a, [&](Offset i, Offset j) {
      op.a(i, j) = op.updated(i, j, by_parts(op.a(i, j)), op.twice);
    });
  group.sync();
  return 0;
}

} // namespace mgpu
