#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/operation/grid_kernel.hpp"
#include "kernels/operation/steps.hpp"
#include "kernels/sparse/forms/dense_group.hpp"
#include "kernels/sparse/walks/by_entries.hpp"
#include "kernels/sparse/walks/by_rows.hpp"

namespace mgpu {
namespace forms_impl {

template <class T> struct AddToDense : sparse_impl::EntryWork {
  ToDense<T> op;

  constexpr const Pattern &pattern() const { return op.a; }
  __device__ T fetch(const sparse_impl::Entry &entry) const {
    return by_parts(op.values[entry.at]);
  }
  __device__ void use(const sparse_impl::Entry &entry, const T &value) const {
    if (entry.is_mine)
      sparse_impl::add_atomically(op.result.address(entry.row, entry.column), by_parts(value));
  }
};

} // namespace forms_impl

template <class T> void plan(Queue &queue, const ToDense<T> &op, Int *info) {
  if (queue.reference)
    return launch_as_grid(queue, op, info);
  enqueue(queue, Laset<T>{whole(op.result), T(0), T(0)});
  sparse_impl::launch_by_entries(queue, forms_impl::AddToDense<T>{{}, op});
}

template <class T> void plan(Queue &queue, const KeepNonzeros<T> &op, Int * /*info*/) {
  using Work = forms_impl::NonzerosOfRow<T>;
  // By columns, the rows of a wave should fill a sector of 32 bytes between them, unless that would
  // leave the GPU short of threads.
  const int wave_size = traits_of(queue.gpu).wave_size;
  const int to_fill_gpu =
      power_of_two_for(Offset(queue.processors) * 512 / max<Int>(op.a.rows, 1), wave_size);
  const int most =
      op.a.col_stride == 1 ? wave_size : max(to_fill_gpu, wave_size * int(sizeof(T)) / 32);
  const int width = power_of_two_for(divide_up<Offset>(op.a.cols, Work::ahead), most);
  const bool has_long_rows = op.a.cols > Offset(wave_size) * Work::per_lane;
  const sparse_impl::ByRows<Work> done(queue, {{}, op}, width, has_long_rows ? -1 : 0);
}

MGPU_KERNEL(reference, GridKernel<ToDense<Scalar>>)
MGPU_KERNEL(add, sparse_impl::EntriesKernel<forms_impl::AddToDense<Scalar>>)
MGPU_ROW_KERNELS(nonzeros, forms_impl::NonzerosOfRow<Scalar>)

} // namespace mgpu
