// Sparse products in any form, by a thread, wave or team.
#pragma once

#include "kernels/sparse/pattern/row_sums.hpp"
#include "kernels/sparse/spmm/spmm.hpp"

namespace mgpu {
namespace spmm_impl {

using sparse_impl::add_atomically, sparse_impl::lanes_per_row, sparse_impl::sum_rows;

// Splits a task's number into a column of y and a part of that column's work. Where all columns use
// one matrix, consecutive tasks take the same part, and so read the same entries.
struct ColumnTask {
  Offset part, column;

  template <class T> __device__ ColumnTask(const Spmm<T> &op, Offset task, Offset parts) {
    if (op.y.cols == 1) {
      part = task, column = 0;
    } else if (op.a.stride == 0) {
      part = task / op.y.cols, column = task - part * op.y.cols;
    } else {
      column = task / parts, part = task - column * parts;
    }
  }
};

template <class T>
__device__ T stored_value(const SparseMatrix<T> &a, Offset matrix, Offset entry, Int i, Int j) {
  swap_if(a.blocks_by_rows, i, j);
  return a.values[matrix * a.stride + (entry * a.block + j) * a.block + i];
}

template <class T>
__device__ T applied_value(const Spmm<T> &op, Offset matrix, Offset entry, Int i, Int j) {
  const T stored = stored_value(op.a, matrix, entry, i, j);
  return select(op.transpose == Transpose::conjugate, conjugate(stored), stored);
}

// Whether several lanes share a row. With a row-major x they take neighbouring columns instead,
// which coalesces better.
template <class T> constexpr bool splits_rows(const Spmm<T> &op) {
  return op.x.cols == 1 || op.x.col_stride != 1;
}

template <Workers Group, class T> __device__ void gather(const Group &group, const Spmm<T> &op) {
  const Pattern &pattern = op.a.pattern;
  const Int block = op.a.block;
  const int lanes = splits_rows(op) ? lanes_per_row(group, pattern) : 1;
  const auto part = [&](Offset number, int lane) {
    const ColumnTask task(op, number, op.y.rows);
    const Int row = Int(task.part) / block, within = Int(task.part) % block;
    T sum = T(0);
    for (Offset at = pattern.starts[row] + lane, end = pattern.starts[row + 1]; at < end;
         at += lanes)
      for (Int j = 0; j < block; ++j)
        sum = multiply_add(stored_value(op.a, task.column, at, within, j),
                           op.x(pattern.columns[at] * block + j, task.column), sum);
    return sum;
  };
  sum_rows(group, Offset(op.y.rows) * op.y.cols, lanes, part, [&](Offset number, T sum) {
    const ColumnTask task(op, number, op.y.rows);
    op.update(op.y.address(task.part, task.column), sum);
  });
}

template <Workers Group, class T> __device__ void scale_y(const Group &group, const Spmm<T> &op) {
  if (op.beta != T(1))
    for_each_element(group, whole(op.y), [&](Offset i, Offset j) {
      op.y(i, j) = op.beta == T(0) ? T(0) : op.beta * op.y(i, j);
    });
}

// In a scatter, a wave takes this many consecutive entries at a time, whatever their rows.
constexpr int scattered_run = 256;

// y += alpha * op(a) * x
template <Workers Group, class T> __device__ void scatter(const Group &group, const Spmm<T> &op) {
  const Pattern &pattern = op.a.pattern;
  const bool transposes = op.transpose != Transpose::none;
  const auto add_block = [&](Offset at, Offset row, Offset column) {
    for (Int j = 0; j < op.a.block; ++j)
      for (Int i = 0; i < op.a.block; ++i) {
        Offset to = row * op.a.block + i, from = pattern.columns[at] * op.a.block + j;
        swap_if(transposes, to, from);
        const T value = applied_value(op, column, at, i, j);
        const T factor = op.alpha * op.x(from, column);
        if constexpr (is_thread<Group>)
          op.y(to, column) = multiply_add(value, factor, op.y(to, column));
        else
          add_atomically(&op.y(to, column), value * factor);
      }
  };
  const auto wave = group.wave();
  const Offset first = pattern.first_entry(), end = pattern.end_entry();
  const Offset runs = divide_up<Offset>(end - first, scattered_run);
  for (Offset number = group.rank() / target::wave_size(); number < runs * op.y.cols;
       number += divide_up(group.size(), target::wave_size())) {
    const ColumnTask task(op, number, runs);
    const Offset start = first + task.part * scattered_run;
    for (Offset at = start + wave.rank(), row = 0; at < min(end, start + scattered_run);
         at += wave.size())
      add_block(at, row = pattern.row_of(at, row), task.column);
  }
}

} // namespace spmm_impl

template <ThreadGroup Group, class T>
__device__ Int compute(const Group &group, const Spmm<T> &op) {
  if (op.gathers()) {
    spmm_impl::gather(group, op);
  } else {
    spmm_impl::scale_y(group, op);
    group.sync();
    if (op.has_product() && !group.reference)
      spmm_impl::scatter(group, op);
    else if (op.has_product() && group.rank() == 0) // one thread, for a fixed order
      spmm_impl::scatter(Thread{}, op);
  }
  group.sync();
  return 0;
}

} // namespace mgpu
