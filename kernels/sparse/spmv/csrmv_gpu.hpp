// The CSR product on a whole GPU, with no analysis of the matrix. A short row goes to a few lanes,
// and a long one to their whole wave. A very long one is cut into chunks for the waves of a second
// kernel.
#pragma once

#include "kernels/sparse/pattern/wave_work.hpp"
#include "kernels/sparse/spmv/csr_rows.hpp"

namespace mgpu {
namespace spmv_impl {

using sparse_impl::for_each_requesting_lane, sparse_impl::lanes_per_row, sparse_impl::sum_by_wave;

// The work list of the second kernel. Chunk i starts at entry i * length, and belongs to the very
// long row, if any, that holds that entry. A row's first chunk also takes the row's entries before
// it.
template <class T> struct RowChunks {
  struct Claim {
    Int row;           // from 1; 0 if no very long row has the chunk
    uint32_t finished; // in a row's first chunk: how many of its chunks are done
  };

  static constexpr int length = 1024;

  Offset count;
  Claim *claims;
  T *sums;

  constexpr Offset first_from(Offset entry) const { return divide_up<Offset>(entry, length); }
};

// As in CSR-stream, a wave loads the entries of neighbouring rows with coalesced accesses, and
// leaves the products in shared memory. A few lanes then add up each row.
template <class T, class I> struct CsrRowsKernel {
  using Place = typename CsrRows<T, I>::Place;
  static constexpr int threads = 128, loads = sizeof(T) <= 8 ? 8 : 4;
  static constexpr int shared_bytes = sizeof(T) * threads * loads;
  Spmm<T> op;
  RowChunks<T> chunks;
  int lanes;
  Int first_row;

  static constexpr BlockShape shape(Gpu) {
    return {.threads = threads, .shared_bytes = shared_bytes, .least_blocks = 8};
  }

  // The wave streams the entries from `first` to `stop`. Returns this lane's part of the sum over
  // its own row, whose entries lie from `start` to `end`.
  __device__ T short_rows(const Wave &wave, Place first, Place stop, Place start, Place end) const {
    T *terms = static_cast<T *>(target::block_memory<shared_bytes>()) +
               (target::block_rank() - wave.rank()) * loads;
    const int batch = loads * wave.size();
    T sum = T(0);
    for (; first < stop; first += batch) {
      T own[loads];
      CsrRows<T, I>{op}.multiply(first + wave.rank(), stop, wave.size(), own);
#pragma unroll
      for (int e = 0; e < loads; ++e)
        terms[wave.rank() + e * wave.size()] = by_parts(own[e]);
      wave.sync();
      const Place from = max(start, first), to = min(min(end, stop), first + batch);
      if (from < to)
#pragma nounroll
        for (int i = int(from - first) + (wave.rank() & (lanes - 1)); i < int(to - first);
             i += lanes)
          sum = sum + terms[i];
      wave.sync();
    }
    return sum;
  }

  // Sums a long row with the whole wave. For a very long row it claims the chunks for the second
  // kernel instead, and returns 0.
  __device__ T long_row(const Wave &wave, Int row, Place start, Place end) const {
    const CsrRows<T, I> rows{op};
    const Offset end_chunk = chunks.first_from(Offset(end));
    if (end - start <= Place(chunks.length) || end_chunk > chunks.count)
      return wave.reduce(rows.template sum<true, loads>(start + wave.rank(), end, wave.size()),
                         plus);
    for_each_index(wave, chunks.first_from(Offset(start)), end_chunk,
                   [&](Offset chunk) { chunks.claims[chunk].row = row + 1; });
    return T(0);
  }

  template <Gpu> __device__ void run() const {
    const Wave wave = LooseGrid().wave();
    const CsrRows<T, I> rows{op};
    const int rank = target::block_index() * threads + target::block_rank();
    const Unsigned row = Unsigned(first_row) + (rank >> __builtin_ctz(lanes)), m = op.y.rows;
    const bool leads_row = (rank & (lanes - 1)) == 0;
    const Place start = rows.start(min(row, m)), end = rows.start(min(row + 1, m));
    const Place first = wave.read_lane(start, 0);
    bool is_long = leads_row && end - start > Place(wave.size()) * loads;
    T sum = T(0);
    // From the wave's last row to its first: each pass takes the short rows after the last
    // remaining long row, and then that long row.
    for (Place stop = wave.read_lane(end, wave.size() - 1);;) {
      const bool has_long_row = !target::vote_all(!is_long);
      const int owner = has_long_row ? wave.reduce(is_long ? wave.rank() : 0, larger) : 0;
      const Place behind = has_long_row ? wave.read_lane(end, owner) : first;
      sum = sum + short_rows(wave, behind, stop, start, end);
      if (!has_long_row)
        break;
      stop = wave.read_lane(start, owner);
      const T whole = long_row(wave, wave.read_lane(Int(row), owner), stop, behind);
      sum = select(wave.rank() == owner, whole, sum);
      is_long = is_long && wave.rank() != owner;
    }
    sum = wave.reduce_segments(sum, lanes, plus);
    if (row < m && leads_row)
      op.update(op.y.data + row, sum);
  }
};

// A wave sums each chunk. The wave that finishes a row's last chunk adds up the row's chunks in
// order, so that the result is reproducible.
template <class T, class I> struct CsrChunksKernel : LooseGridKernel {
  using Place = typename CsrRows<T, I>::Place;
  Spmm<T> op;
  RowChunks<T> chunks;

  __device__ void add_chunk(const Wave &wave, Offset chunk, Int row) const {
    const CsrRows<T, I> rows{op};
    const Offset start = rows.start(row), end = rows.start(row + 1);
    const Offset first = chunks.first_from(start), count = chunks.first_from(end) - first;
    const Offset from = chunk == first ? start : chunk * chunks.length;
    const Offset to = min(end, (chunk + 1) * chunks.length);
    const T sum = wave.reduce(
        rows.template sum<true, 8>(Place(from + wave.rank()), Place(to), wave.size()), plus);
    uint32_t *finished = &chunks.claims[first].finished, before = 0;
    if (wave.rank() == 0) {
      chunks.sums[chunk] = sum;
      before = target::fetch_add_release(finished, 1);
    }
    if (wave.read_lane(before, 0) + 1 < count)
      return;
    wave.sync();
    target::load_acquire(finished); // which makes the others' sums visible
    const T total = sum_by_wave(wave, chunks.sums + first, count);
    if (wave.rank() == 0)
      op.y.data[row] = multiply_add(op.alpha, total, op.y.data[row]);
  }

  template <Gpu> __device__ void run() const {
    const LooseGrid grid;
    const Wave wave = grid.wave();
    // Each lane inspects one claim. They are strided, so that the chunks of one row go to different
    // waves.
    const Offset waves = grid.size() / wave.size();
    for (Offset first = grid.rank() / wave.size(); first < chunks.count; first += grid.size()) {
      const Offset own = first + wave.rank() * waves;
      const Int row = own < chunks.count ? chunks.claims[own].row : 0;
      for_each_requesting_lane(wave, row > 0, [&](int lane) {
        add_chunk(wave, first + lane * waves, wave.read_lane(row, lane) - 1);
      });
    }
  }
};

template <class I, class T> void plan_rows(Queue &queue, const Spmm<T> &op) {
  using Rows = CsrRowsKernel<T, I>;
  const Pattern &a = op.a.pattern;
  const int wave_size = traits_of(queue.gpu).wave_size;
  int lanes = lanes_per_row(a, wave_size, Rows::loads);
  // A small matrix would leave threads idle, so its rows get more lanes.
  while (lanes < wave_size && Offset(a.rows) * lanes < Offset(queue.processors) * 256)
    lanes *= 2;
  // Up to this length, one wave sums a row in little more time than a second launch costs.
  const bool is_small = min<Offset>(a.cols, a.entries) <= 4096;
  const Offset count = is_small ? 0 : divide_up<Offset>(a.entries, RowChunks<T>::length);
  const Workspace<char> memory(queue, count * (sizeof(T) + sizeof(typename RowChunks<T>::Claim)));
  auto *claims = reinterpret_cast<typename RowChunks<T>::Claim *>(memory.data());
  const RowChunks<T> chunks{count, claims, reinterpret_cast<T *>(claims + count)};
  for (Offset first = 0; first < a.rows;) { // in launches whose ranks fit an int
    const Offset ranks = min<Offset>((a.rows - first) * lanes, 1 << 30);
    queue.launch(Rows{op, chunks, lanes, Int(first)}, divide_up<Offset>(ranks, Rows::threads));
    first += ranks / lanes;
  }
  queue.launch(CsrChunksKernel<T, I>{{}, op, chunks},
               min<Offset>(LooseGrid::blocks_for(count * wave_size), 8 * queue.processors));
}

} // namespace spmv_impl

template <class T> void plan(Queue &queue, const Csrmv<T> &op, Int * /*info*/) {
  if (queue.reference || !op.product.gathers())
    enqueue(queue, op.product);
  else if (op.product.a.pattern.starts.is_wide)
    spmv_impl::plan_rows<int64_t>(queue, op.product);
  else
    spmv_impl::plan_rows<int32_t>(queue, op.product);
}

MGPU_KERNEL(rows, spmv_impl::CsrRowsKernel<Scalar, int32_t>)
MGPU_KERNEL(wide_rows, spmv_impl::CsrRowsKernel<Scalar, int64_t>)
MGPU_KERNEL(chunks, spmv_impl::CsrChunksKernel<Scalar, int32_t>)
MGPU_KERNEL(wide_chunks, spmv_impl::CsrChunksKernel<Scalar, int64_t>)

} // namespace mgpu
