// The CSR product on a whole GPU, in one kernel and with no analysis of the matrix. A short row
// goes to a few lanes, and a long one to their whole wave. The first blocks take the very long
// ones, in chunks.
#pragma once

#include "kernels/sparse/spmv/row_chunks.hpp"

namespace mgpu {
namespace spmv_impl {

// As in CSR-stream, a wave loads the entries of neighbouring rows with coalesced accesses, and
// leaves the products in shared memory. A few lanes then add up each row.
template <class T, class I> struct CsrRowsKernel {
  using Place = typename CsrRows<T, I>::Place;
  static constexpr int threads = 128, loads = sizeof(T) <= 8 ? 8 : 4;
  static constexpr int shared_bytes = sizeof(T) * threads * loads;
  Spmm<T> op;
  RowChunks<T, I> chunks;
  int chunk_blocks, lanes;
  Int first_row;

  static constexpr BlockShape shape(Gpu) {
    return {
        .threads = threads, .shared_bytes = shared_bytes, .least_blocks = sizeof(T) == 4 ? 10 : 8};
  }

  // A row that is much longer than the others would keep them waiting for its few lanes. So the
  // whole wave adds its `count` terms to its first lane's sum.
  __device__ T with_uneven_rows(const Wave &wave, const T *terms, int first, int count,
                                T sum) const {
    for (uint64_t left = target::ballot(count > 0 && (wave.rank() & (lanes - 1)) == 0); left != 0;
         left &= left - 1) {
      const int owner = __builtin_ctzll(left), end = wave.read_lane(first + count, owner);
      T part = T(0);
#pragma nounroll
      for (int i = wave.read_lane(first, owner) + wave.rank(); i < end; i += wave.size())
        part = part + terms[i];
      sum = select(wave.rank() == owner, sum + wave.reduce(part, plus), sum);
    }
    return sum;
  }

  // The wave streams the entries from `first` to `stop`. Returns this lane's part of the sum over
  // its own row, whose entries lie from `start` to `end`.
  template <class Rows>
  __device__ T short_rows(const Wave &wave, Rows rows, Place first, Place stop, Place start,
                          Place end) const {
    T *terms = static_cast<T *>(target::block_memory<shared_bytes>()) +
               (target::block_rank() - wave.rank()) * loads;
    const int batch = loads * wave.size();
    T sum = T(0);
    for (; first < stop; first += batch) {
      T own[loads];
      rows.multiply(first + wave.rank(), stop, wave.size(), own);
#pragma unroll
      for (int e = 0; e < loads; ++e)
        terms[wave.rank() + e * wave.size()] = by_parts(own[e]);
      wave.sync();
      const Place from = max(start, first), to = min(min(end, stop), first + batch);
      const int count = from < to ? int(to - from) : 0;
      const bool is_uneven = count > 32 * lanes;
      sum = with_uneven_rows(wave, terms, int(from - first), is_uneven ? count : 0, sum);
      if (from < to && !is_uneven)
#pragma unroll sizeof(T) <= 8 ? 1 : 4
        for (int i = int(from - first) + (wave.rank() & (lanes - 1)); i < int(to - first);
             i += lanes)
          sum = sum + terms[i];
      wave.sync();
    }
    return sum;
  }

  template <class Rows> __device__ void take_rows(Rows rows, int rank) const {
    const Wave wave = LooseGrid().wave();
    const Unsigned row = Unsigned(first_row) + (rank >> __builtin_ctz(lanes)), m = op.y.rows;
    const bool leads_row = (rank & (lanes - 1)) == 0;
    const Place start = rows.start(min(row, m)), end = rows.start(min(row + 1, m));
    const Place first = wave.read_lane(start, 0);
    uint64_t long_rows = target::ballot(leads_row && end - start > Place(wave.size()) * loads);
    T sum = T(0);
    // From the wave's last row to its first: each pass takes the short rows after the last
    // remaining long row, and then that long row.
    for (Place stop = wave.read_lane(end, wave.size() - 1);;) {
      const int owner = 63 - __builtin_clzll(long_rows | 1);
      const Place behind = long_rows != 0 ? wave.read_lane(end, owner) : first;
      sum = sum + short_rows(wave, rows, behind, stop, start, end);
      if (long_rows == 0)
        break;
      stop = wave.read_lane(start, owner);
      if (!chunks.cuts(stop, behind)) {
        const T part = rows.template sum<true, loads>(stop + wave.rank(), behind, wave.size());
        sum = select(wave.rank() == owner, wave.reduce(part, plus), sum);
      }
      long_rows ^= uint64_t(1) << owner;
    }
    sum = wave.reduce_segments(sum, lanes, plus);
    if (row < m && leads_row && !chunks.cuts(start, end))
      op.update(op.y.data + row, sum);
  }

  template <class Rows> __device__ void take(Rows rows) const {
    const int rank = target::block_index() * threads + target::block_rank();
    if (target::block_index() >= chunk_blocks)
      return take_rows(rows, rank - chunk_blocks * threads);
    chunks.take(rows, rank / target::wave_size());
  }

  template <Gpu On> __device__ void run() const {
    // AMD's wide loads need no alignment.
    if constexpr (is_complex<T> && !is_amd(On))
      if ((uintptr_t(op.a.values) | uintptr_t(op.x.data)) % sizeof(T) == 0)
        return take(CsrRows<T, I, true>{op});
    take(CsrRows<T, I>{op});
  }
};

template <class I, class T> void plan_rows(Queue &queue, const Spmm<T> &op, const Int *plan) {
  using Kernel = CsrRowsKernel<T, I>;
  using Chunks = RowChunks<T, I>;
  const Pattern &a = op.a.pattern;
  const int wave_size = traits_of(queue.gpu).wave_size,
            waves_of_block = Kernel::threads / wave_size;
  // Several rounds of loads for each wave share the wait for row_ptr, and fill the rounds better.
  int lanes = sparse_impl::lanes_per_row(a, wave_size, a.average_row() > 16 ? 16 : 8);
  // A small matrix would leave threads idle, so its rows get more lanes.
  while (lanes < wave_size && Offset(a.rows) * lanes < Offset(queue.processors) * 1024)
    lanes *= 2;
  // A wave gets through a shorter row in about the time that the search for it takes.
  const bool has_long_rows = min<Offset>(a.cols, a.entries) > 8 * Chunks::length;
  const Offset count = has_long_rows ? divide_up<Offset>(a.entries, Chunks::length) : 0;
  // Where few rows are long, the search for them should not hold up the others.
  const int blocks_for_few = a.entries > 1 << 23 ? 6 : plan ? 4 : 2;
  const int blocks_each = a.average_row() > Chunks::length / 4 ? 8 : blocks_for_few;
  const auto blocks =
      int(min(divide_up<Offset>(count, waves_of_block), Offset(blocks_each) * queue.processors));
  const int waves = blocks * waves_of_block;
  const Workspace<uint32_t> finished(queue, count);
  const Workspace<T> sums(queue, count, Contents::any);
  const int lanes_each =
      wave_size / power_of_two_for(divide_up<Offset>(count, max(waves, 1)), wave_size);
  Kernel kernel{op,
                {Unsigned(count), waves, lanes_each, plan, finished.data(), sums.data()},
                blocks,
                lanes,
                0};
  for (Offset left = a.rows; left > 0;
       kernel.chunk_blocks = 0) { // in launches whose ranks fit an int
    const Offset ranks = min<Offset>(left * lanes, 1 << 30);
    kernel.first_row = Int(a.rows - left);
    queue.launch(kernel, kernel.chunk_blocks + divide_up<Offset>(ranks, Kernel::threads));
    left -= ranks / lanes;
  }
}

} // namespace spmv_impl

template <class T> void plan(Queue &queue, const Csrmv<T> &op, Int * /*info*/) {
  if (queue.reference || !op.product.gathers())
    enqueue(queue, op.product);
  else if (op.product.a.pattern.starts.is_wide)
    spmv_impl::plan_rows<int64_t>(queue, op.product, op.plan);
  else
    spmv_impl::plan_rows<int32_t>(queue, op.product, op.plan);
}

MGPU_KERNEL(rows, spmv_impl::CsrRowsKernel<Scalar, int32_t>)
MGPU_KERNEL(wide_rows, spmv_impl::CsrRowsKernel<Scalar, int64_t>)

} // namespace mgpu
