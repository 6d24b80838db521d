// Products that gather, on a whole GPU: CSR times columns, and BSR times a vector. A row has
// `across` lanes for its outputs, times `along` neighbours that share its terms. A long row is cut
// into chunks, which a second kernel takes as the first takes rows. The sums have a fixed order.
//
// Terms have outputs(), the `count` of those that a lane sums, terms(entries), add(), and y().
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/sparse/pattern/quotient.hpp"
#include "kernels/sparse/spmm/spmm.hpp"
#include "kernels/sparse/walks/row_groups.hpp"

namespace mgpu::spmm_impl {

using namespace sparse_impl;

// A lane's outputs are `first`, first + across and so on. It takes every along-th term from `term`
// on.
struct LaneShare {
  Int first;
  int across, term, along;
};

template <class T, int Count> struct ColumnTerms {
  using Value = T;
  static constexpr int count = Count, ahead = min<int>(4, 128 / (Count * sizeof(T)));
  static constexpr int least_blocks = Count * sizeof(T) <= 16   ? 10
                                      : Count * sizeof(T) <= 32 ? 7
                                                                : 5;
  Spmm<T> op; // the bytes between x's rows fit an Unsigned

  constexpr Int outputs() const { return op.y.cols; }
  constexpr Offset terms(Offset entries) const { return entries; }
  constexpr T *y(Int row, Int output) const { return op.y.address(row, output); }

  __device__ void add(Offset first, unsigned entries, LaneShare share, T (&sums)[Count]) const {
    const NarrowIndices columns = op.a.pattern.columns.from(first);
    const T *const values = op.a.values + first;
    const auto row_bytes = Unsigned(op.x.row_stride * sizeof(T));
    const char *xs[Count];
#pragma unroll
    for (int c = 0; c < Count; ++c)
      xs[c] = reinterpret_cast<const char *>(
          op.x.address(0, min<Int>(share.first + c * share.across, outputs() - 1)));
#pragma nounroll
    for (unsigned i = share.term; i < entries; i += ahead * share.along) {
      Unsigned rows[ahead];
      T factors[ahead], known[ahead][Count];
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        const unsigned own = min(i + e * share.along, entries - 1);
        rows[e] = columns[own];
        factors[e] = by_parts(values[own]);
      }
#pragma unroll
      for (int e = 0; e < ahead; ++e)
#pragma unroll
        for (int c = 0; c < Count; ++c)
          known[e][c] =
              by_parts(*reinterpret_cast<const T *>(xs[c] + uint64_t(rows[e]) * row_bytes));
#pragma unroll
      for (int e = 0; e < ahead; ++e)
#pragma unroll
        for (int c = 0; c < Count; ++c)
          sums[c] = select(e == 0 || i + e * share.along < entries,
                           multiply_add(factors[e], known[e][c], sums[c]), sums[c]);
    }
  }
};

// An output is a row within the blocks, and a term one of their columns.
template <class T> struct BlockTerms {
  using Value = T;
  static constexpr int count = 1, ahead = 4, least_blocks = sizeof(T) <= 8 ? 12 : 8;
  static constexpr Int largest_block = 256; // for which the divisor is exact within a chunk
  Spmm<T> op;
  SmallDivisor order;

  constexpr Int outputs() const { return op.a.block; }
  constexpr Offset terms(Offset entries) const { return entries * op.a.block; }
  constexpr T *y(Int row, Int output) const { return op.y.data + (row * op.a.block + output); }

  __device__ void add(Offset first, unsigned entries, LaneShare share, T (&sums)[1]) const {
    const unsigned b = order.divisor, end = entries * b;
    const unsigned step_of_i = op.a.blocks_by_rows ? b : 1, step_of_j = b + 1 - step_of_i;
    const NarrowIndices columns = op.a.pattern.columns.from(first);
    const T *const row = op.a.values + first * b * b + min(share.first, outputs() - 1) * step_of_i;
#pragma nounroll
    for (unsigned term = share.term; term < end; term += ahead * share.along) {
      Unsigned places[ahead];
      T values[ahead];
#pragma unroll
      for (int e = 0; e < ahead; ++e) {
        const unsigned own = min(term + e * share.along, end - 1);
        const unsigned block = order.quotient(own), j = order.remainder(own);
        places[e] = columns[block] * b + j;
        values[e] = by_parts(row[block * b * b + j * step_of_j]);
      }
#pragma unroll
      for (int e = 0; e < ahead; ++e)
        sums[0] = select(term + e * share.along < end,
                         multiply_add(values[e], by_parts(op.x.data[places[e]]), sums[0]), sums[0]);
    }
  }
};

template <class Terms> struct Gather {
  using T = typename Terms::Value;
  static constexpr int threads = 128, count = Terms::count;
  static constexpr Offset longest_chunk = 4096;

  Terms terms;
  SmallDivisor across;
  int along;
  unsigned passes;            // over the outputs
  int chunk_shift;            // a row of more than 2 to this power entries is cut
  Unsigned first_item, items; // the rows or chunks of this launch

  // Chunk i starts at entry i << chunk_shift, and belongs to the long row, if any, that holds that
  // entry. A row's first chunk also takes the row's entries before it. All three are null if no row
  // is cut.
  Int *claims;        // by chunk: the row from 1, or 0
  uint32_t *finished; // by a row's first chunk and lane: how many of its chunks are done
  T *partials;        // by chunk and output

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, Terms::least_blocks}; }
  constexpr unsigned items_of_block() const {
    return across.quotient(threads >> __builtin_ctz(along));
  }
  constexpr unsigned lanes() const { return passes * across.divisor; }
  constexpr Offset first_chunk_from(Offset entry) const {
    return (entry + (1 << chunk_shift) - 1) >> chunk_shift;
  }
  constexpr const Pattern &pattern() const { return terms.op.a.pattern; }

  struct Place {
    Unsigned item; // a valid one, even where the thread has none
    bool is_mine;
    unsigned lane; // among those for the outputs
    LaneShare share;
  };

  __device__ Place place() const {
    const unsigned block = passes > 1 ? target::block_index() / passes : target::block_index();
    const unsigned pass = target::block_index() - block * passes;
    const unsigned run = target::block_rank() >> __builtin_ctz(along), local = across.quotient(run);
    const Unsigned item = Unsigned(block) * items_of_block() + local;
    return {first_item + min(item, items - 1),
            item < items && local < items_of_block(),
            pass * across.divisor + across.remainder(run),
            {Int(pass * across.divisor * count + across.remainder(run)), int(across.divisor),
             target::block_rank() & (along - 1), along}};
  }

  // Adds up the sums of `along` lanes. The first of them calls finish(output, sum), if it `writes`.
  template <class Finish>
  __device__ void combine(T (&sums)[count], LaneShare share, bool writes, Finish finish) const {
#pragma nounroll
    for (int distance = 1; distance < along; distance *= 2)
#pragma unroll
      for (int c = 0; c < count; ++c)
        sums[c] = sums[c] + from_lane(by_parts(sums[c]), LooseGrid().wave().rank() ^ distance);
    if (writes && share.term == 0)
#pragma unroll
      for (int c = 0; c < count; ++c)
        if (const Int output = share.first + c * share.across; output < terms.outputs())
          finish(output, by_parts(sums[c]));
  }
};

template <class Terms> struct GatherRowsKernel : Gather<Terms> {
  using T = typename Terms::Value;

  template <Gpu> __device__ void run() const {
    const auto [row, is_mine, lane, share] = this->place();
    const Entries entries = this->pattern().row(row);
    const bool is_cut = this->claims && entries.count > (1 << this->chunk_shift);
    if (const Offset first = this->first_chunk_from(entries.first),
        end = this->first_chunk_from(entries.end());
        this->claims && is_mine && first < end) {
#pragma nounroll
      for (Offset chunk = first + lane * share.along + share.term; chunk < end;
           chunk += this->lanes() * share.along)
        this->claims[chunk] = is_cut ? Int(row + 1) : 0;
      if (is_cut && share.term == 0)
        this->finished[first * this->lanes() + lane] = 0;
    }
    T sums[Terms::count] = {};
#pragma nounroll
    for (Entries rest{entries.first, is_mine && !is_cut ? entries.count : 0}; rest.count > 0;
         rest = rest.from(this->longest_chunk))
      this->terms.add(rest.first, unsigned(min(rest.count, this->longest_chunk)), share, sums);
    this->combine(sums, share, is_mine && !is_cut, [&, row = Int(row)](Int output, T sum) {
      this->terms.op.update(this->terms.y(row, output), sum);
    });
  }
};

// The lanes that finish a row's last chunk add up the row's chunks in order.
template <class Terms> struct GatherChunksKernel : Gather<Terms> {
  using T = typename Terms::Value;

  template <Gpu> __device__ void run() const {
    const auto [item, is_mine, lane, share] = this->place();
    const Pattern &a = this->pattern();
    const Offset chunk = item, start = chunk << this->chunk_shift;
    const bool is_of_a_row = is_mine && start >= a.first_entry() && start < a.end_entry();
    const Int row = is_of_a_row ? this->claims[chunk] - 1 : -1, outputs = this->terms.outputs();
    if (target::vote_all(row < 0))
      return;
    const Entries all = row < 0 ? Entries{} : a.row(row);
    const Offset first = this->first_chunk_from(all.first), end = this->first_chunk_from(all.end());
    const Offset from = chunk == first ? all.first : start;
    T sums[Terms::count] = {};
    if (row >= 0)
      this->terms.add(from, unsigned(min(all.end(), start + (1 << this->chunk_shift)) - from),
                      share, sums);
    this->combine(sums, share, row >= 0, [&](Int output, T sum) {
      this->partials[chunk * outputs + output] = by_parts(sum);
    });
    uint32_t *const finished = this->finished + first * this->lanes() + lane;
    const uint32_t before =
        row >= 0 && share.term == 0 ? target::fetch_add_release(finished, 1) : 0;
    const bool is_last =
        from_lane(before, LooseGrid().wave().rank() - share.term) + 1 == end - first;
    if (target::vote_all(!is_last))
      return;
    LooseGrid().wave().sync();
    T totals[Terms::count] = {};
    if (is_last) {
      target::load_acquire(finished); // which makes the others' sums visible
#pragma unroll 2
      for (Offset other = first + share.term; other < end; other += share.along)
#pragma unroll
        for (int c = 0, across = share.across; c < Terms::count; ++c)
          totals[c] =
              totals[c] +
              this->partials[other * outputs + min<Int>(share.first + c * across, outputs - 1)];
    }
    this->combine(totals, share, is_last, [&](Int output, T sum) {
      this->terms.op.update(this->terms.y(row, output), sum);
    });
  }
};

// A row has up to `most_across` lanes for its outputs in one pass, and a lane about `terms_each`
// terms.
template <class Terms>
void launch_gather(Queue &queue, const Terms &terms, int most_across, int terms_each) {
  using Kernels = Gather<Terms>;
  const Pattern &a = terms.op.a.pattern;
  const Offset lanes = divide_up<Offset>(terms.outputs(), Terms::count);
  const Offset passes = divide_up<Offset>(lanes, most_across), across = divide_up(lanes, passes);
  const Offset average = terms.terms(a.average_row());
  const int most_along = min(32, power_of_two_for(Kernels::threads / across + 1, 256) / 2);
  // A small matrix would leave threads idle, so its rows get more lanes.
  const Offset to_fill_gpu = Offset(queue.processors) * 512 / (a.rows * lanes);
  int along = power_of_two_for(
      max(divide_up<Offset>(average, terms_each), min(average / 2, to_fill_gpu)), most_along);
  // A block takes whole rows, which must not leave many of its threads over.
  while (along > max<Offset>(1, to_fill_gpu) &&
         Kernels::threads % (along * across) > Kernels::threads / 6)
    along /= 2;
  // This balances the time for one chunk against that for the sum of the longest row's.
  int shift = 6;
  while ((1 << shift) < Kernels::longest_chunk &&
         ((Offset(64) << 2 * shift) < a.entries || (1 << shift) < 4 * a.average_row()))
    ++shift;
  const bool cuts_rows = terms.terms(min<Offset>(a.cols, a.entries)) > 512;
  const Offset chunks = cuts_rows ? divide_up<Offset>(a.entries, 1 << shift) : 0;
  const Workspace<Int> claims(queue, chunks, Contents::any);
  const Workspace<uint32_t> finished(queue, chunks * passes * across, Contents::any);
  const Workspace<typename Terms::Value> partials(queue, chunks * terms.outputs(), Contents::any);
  Kernels gather{
      terms,         SmallDivisor(Int(across)), along,          unsigned(passes), shift, 0, 0,
      claims.data(), finished.data(),           partials.data()};
  const auto launch = [&]<class Kernel>(Offset items) { // in grids that AMD's GPUs allow
    const Offset most = (Offset(1) << 24) / passes * gather.items_of_block();
    for (Offset first = 0; first < items; first += most) {
      gather.first_item = Unsigned(first);
      gather.items = Unsigned(min(most, items - first));
      queue.launch(Kernel{gather},
                   divide_up<Offset>(gather.items, gather.items_of_block()) * passes);
    }
  };
  launch.template operator()<GatherRowsKernel<Terms>>(a.rows);
  gather.along = min(max(along, across == 1 ? 32 : 8), most_along);
  launch.template operator()<GatherChunksKernel<Terms>>(chunks);
}

} // namespace mgpu::spmm_impl
