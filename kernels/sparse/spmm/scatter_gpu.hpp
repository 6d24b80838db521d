// Products that scatter, on a whole GPU: those with a transposed matrix, or one in COO form.
#pragma once

#include "kernels/sparse/pattern/quotient.hpp"
#include "kernels/sparse/spmm/scatter.hpp"
#include "kernels/sparse/spmm/spmm_group.hpp"
#include "kernels/sparse/walks/by_entries.hpp"

namespace mgpu {
namespace spmm_impl {

using namespace sparse_impl;

// A lane adds up a few consecutive entries while their row stays, and the wave then adds up the
// lanes' last sums. So sorted entries need few atomics.
template <class T> struct CooKernel {
  static constexpr int threads = 256, each = 2;
  Spmm<T> op;
  Offset start;

  static constexpr BlockShape shape(Gpu) { return {threads, 0}; }

  template <Gpu> __device__ void run() const {
    const Pattern &a = op.a.pattern;
    const Offset first = start + Offset(target::block_index()) * threads * each;
    const int count = int(min<Offset>(threads * each, a.entries - first));
    const bool transposes = op.transpose != Transpose::none;
    const NarrowIndices one = a.starts.from(first), other = a.columns.from(first);
    const NarrowIndices of_y{transposes ? other.first : one.first, one.spacing, one.base},
        of_x{transposes ? one.first : other.first, one.spacing, one.base};
    Int rows[each], columns[each];
    T terms[each];
#pragma unroll
    for (int e = 0; e < each; ++e) {
      const int i = min(target::block_rank() * each + e, count - 1);
      rows[e] = of_y[i];
      columns[e] = of_x[i];
      terms[e] = by_parts(op.a.values[first + i]);
    }
#pragma unroll
    for (int e = 0; e < each; ++e)
      terms[e] =
          select(target::block_rank() * each + e < count,
                 select(op.transpose == Transpose::conjugate, conjugate(terms[e]), terms[e]) *
                     by_parts(op.x.data[columns[e]]),
                 T(0));
    // The atomics of a very long row would all wait for one address.
    if (of_y[0] == of_y[count - 1]) {
      T shared = T(0);
      bool are_others = false;
#pragma unroll
      for (int e = 0; e < each; ++e)
        if (rows[e] == of_y[0])
          shared = shared + terms[e], terms[e] = T(0);
        else
          are_others = true;
      shared = RowBlock<threads>().reduce(shared, plus);
      if (target::block_rank() == 0)
        add_atomically(op.y.data + of_y[0], op.alpha * shared);
      if (target::vote_all(!are_others))
        return;
    }
    T sum = by_parts(terms[0]);
#pragma unroll
    for (int e = 1; e < each; ++e) {
      if (rows[e] != rows[e - 1])
        add_atomically(op.y.data + rows[e - 1], op.alpha * sum);
      sum = select(rows[e] == rows[e - 1], sum + terms[e], terms[e]);
    }
    const LaneRun run(rows[each - 1]);
    const int lane = LooseGrid().wave().rank();
#pragma nounroll
    for (int distance = 1; !target::vote_all(lane + distance >= run.end); distance *= 2) {
      const T later = from_lane(sum, min(lane + distance, run.end - 1));
      sum = select(lane + distance < run.end, sum + later, sum);
    }
    if (lane == run.first && target::block_rank() * each < count)
      add_atomically(op.y.data + rows[each - 1], op.alpha * sum);
  }
};

// For a transposed CSR matrix, and a y with one column.
template <class T> struct ScatterVector : EntryWork {
  static constexpr int ahead = sizeof(T) > 8 ? 2 : 4;
  Spmm<T> op;

  constexpr const Pattern &pattern() const { return op.a.pattern; }
  __device__ T fetch(const Entry &entry) const {
    const T stored = by_parts(op.a.values[entry.at]);
    return select(op.transpose == Transpose::conjugate, conjugate(stored), stored) *
           op.x(entry.row, 0);
  }
  __device__ void use(const Entry &entry, const T &term) const {
    add_by_wave(entry.is_mine ? op.y.address(entry.column, 0) : nullptr, op.alpha * term);
  }
};

// For a column-major y, or a batch. Each lane takes its entry through the columns.
template <class T> struct ScatterColumns : EntryWork {
  static constexpr int ahead = 1, batch = 4;
  Spmm<T> op;

  constexpr const Pattern &pattern() const { return op.a.pattern; }
  __device__ int fetch(const Entry & /*entry*/) const { return 0; }

  __device__ void use(const Entry &entry, int /*fetched*/) const {
    const T *value = op.a.values + entry.at, *x = op.x.address(entry.row, 0);
    T *y = op.y.address(entry.column, 0);
#pragma nounroll
    for (Int left = op.y.cols; left > 0; left -= batch) {
      T values[batch] = {}, xs[batch] = {};
#pragma unroll
      for (int e = 0; e < batch; ++e, value += op.a.stride, x += op.x.col_stride)
        if (e < left)
          values[e] = by_parts(*value), xs[e] = by_parts(*x);
#pragma unroll
      for (int e = 0; e < batch; ++e, y += op.y.col_stride)
        if (e < left)
          add_by_wave(entry.is_mine ? y : nullptr, select(op.transpose == Transpose::conjugate,
                                                          conjugate(values[e]), values[e]) *
                                                       (op.alpha * xs[e]));
    }
  }
};

// For a row-major y, or for blocks. The wave shares out the outputs of its entries.
template <class T, bool HasBlocks> struct ScatterRows : EntryWork {
  static constexpr int ahead = 1, batch = HasBlocks ? 1 : 4;
  static constexpr Int most_outputs = 4096; // for which the divisor is exact
  Spmm<T> op;
  SmallDivisor outputs;
  Int first_output;

  constexpr const Pattern &pattern() const { return op.a.pattern; }
  __device__ T fetch(const Entry &entry) const {
    return HasBlocks ? T(0) : op.alpha * applied_value(op, 0, entry.at, 0, 0);
  }

  __device__ T term(Offset at, Int row, Int j, T factor) const {
    if (!HasBlocks)
      return factor * by_parts(op.x.data[Offset(row) * Int(op.x.row_stride) + j]);
    T sum = T(0);
#pragma unroll 2
    for (Int i = 0; i < op.a.block; ++i)
      sum = multiply_add(applied_value(op, 0, at, i, j), by_parts(op.x.data[row * op.a.block + i]),
                         sum);
    return op.alpha * sum;
  }

  __device__ void use(const Entry &own, const T &factor) const {
    const RowLanes wave(target::wave_size());
    const unsigned count = wave.count(own.is_mine).total * outputs.divisor;
    const Offset start = from_lane(own.at, 0);
    const Int spacing = HasBlocks ? op.a.block : Int(op.y.row_stride);
#pragma nounroll
    for (unsigned first = 0; first < count; first += batch * wave.size()) {
      T terms[batch], *places[batch];
#pragma unroll
      for (int e = 0; e < batch; ++e) {
        const unsigned i = min(first + e * wave.size() + wave.rank(), count - 1);
        const auto lane = int(outputs.quotient(i));
        const Int j = first_output + Int(outputs.remainder(i));
        terms[e] =
            term(start + lane, from_lane(own.row, lane), j, from_lane(by_parts(factor), lane));
        places[e] = op.y.data + (Offset(from_lane(own.column, lane)) * spacing + j);
      }
#pragma unroll
      for (int e = 0; e < batch; ++e)
        add_by_wave(first + e * wave.size() + wave.rank() < count ? places[e] : nullptr,
                    by_parts(terms[e]));
    }
  }
};

template <bool HasBlocks, class T> void scatter_rows(Queue &queue, const Spmm<T> &op, Int outputs) {
  using Work = ScatterRows<T, HasBlocks>;
  for (Offset first = 0; first < outputs; first += Work::most_outputs) {
    const auto count = Int(min<Offset>(Work::most_outputs, outputs - first));
    launch_by_entries(queue, Work{{}, op, SmallDivisor(count), Int(first)},
                      Offset(count) * op.a.block);
  }
}

// In panels, so that the rows of y in use stay in the cache.
template <class T> void scatter_columns(Queue &queue, const Spmm<T> &given) {
  const Int panel = given.a.pattern.entries < 1 << 18 ? given.y.cols : 8;
  for (Offset first = 0; first < given.y.cols; first += panel) {
    const auto width = Int(min<Offset>(panel, given.y.cols - first));
    Spmm<T> op = given;
    op.a.values += first * op.a.stride;
    op.x = given.x.block(0, Int(first), given.x.rows, width);
    op.y = given.y.block(0, Int(first), given.y.rows, width);
    launch_by_entries(queue, ScatterColumns<T>{{}, op}, min<Int>(width, 4));
  }
}

} // namespace spmm_impl

template <class T> void plan(Queue &queue, const Scatter<T> &scatter, Int * /*info*/) {
  using namespace spmm_impl;
  const Spmm<T> &op = scatter.product;
  constexpr Offset most = Offset(1) << 32, tile = CooKernel<T>::threads * CooKernel<T>::each;
  if (const Pattern &a = op.a.pattern; a.is_coo)
    for (Offset start = 0; start < a.entries; start += most)
      queue.launch(CooKernel<T>{op, start}, divide_up(min(most, a.entries - start), tile));
  else if (op.a.block > 1)
    scatter_rows<true>(queue, op, op.a.block);
  else if (op.y.cols == 1)
    launch_by_entries(queue, ScatterVector<T>{{}, op});
  else if (op.a.stride == 0 && op.x.col_stride == 1 && op.y.col_stride == 1)
    scatter_rows<false>(queue, op, op.y.cols);
  else
    scatter_columns(queue, op);
}

MGPU_KERNEL(coo, spmm_impl::CooKernel<Scalar>)
MGPU_KERNEL(vector, sparse_impl::EntriesKernel<spmm_impl::ScatterVector<Scalar>>)
MGPU_KERNEL(columns, sparse_impl::EntriesKernel<spmm_impl::ScatterColumns<Scalar>>)
MGPU_KERNEL(rows, sparse_impl::EntriesKernel<spmm_impl::ScatterRows<Scalar, false>>)
MGPU_KERNEL(blocks, sparse_impl::EntriesKernel<spmm_impl::ScatterRows<Scalar, true>>)

} // namespace mgpu
