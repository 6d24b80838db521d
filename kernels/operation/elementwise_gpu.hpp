// The whole-GPU kernel of operations that are IsElementwise.
#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/operation/operation.hpp"

namespace mgpu {

// How many numbers an operation loads for each element of a line, which limits those in flight.
template <class Operation> constexpr int loads_of_value = 1;

// It counts in lines, which are the columns or rows that are contiguous in the output. A block's
// threads cover `down` elements of `across` lines, and each repeats that `repeats` times.
template <class Operation> struct ElementwiseKernel {
  using Value = decltype(Operation{}.value(0, 0));
  static constexpr int threads = 256, loaded_bytes = loads_of_value<Operation> * sizeof(Value);
  static constexpr int repeats = loaded_bytes > 32 ? 2 : loaded_bytes > 8 ? 4 : 8;
  Operation op;
  bool lines_are_rows, repeats_down, goes_across; // the last tells the order of the tiles
  unsigned down, across, tiles_in_run, tiles;

  static constexpr BlockShape shape(Gpu) { return {threads, 0, false, 4}; }

  constexpr unsigned tile_length() const { return repeats_down ? down * repeats : down; }
  constexpr unsigned tile_lines() const { return repeats_down ? across : across * repeats; }

  template <Gpu> __device__ void run() const {
    const unsigned thread = target::block_rank(), step = repeats_down ? down : across;
    if (thread >= down * across)
      return;
#pragma nounroll
    for (unsigned tile = target::block_index(); tile < tiles; tile += target::block_count()) {
      const unsigned fast = tile % tiles_in_run, slow = tile / tiles_in_run;
      const Unsigned along = Unsigned(goes_across ? slow : fast) * tile_length() + thread % down;
      const Unsigned line = Unsigned(goes_across ? fast : slow) * tile_lines() + thread / down;
      const Unsigned fixed = repeats_down ? line : along, first = repeats_down ? along : line;
      if (repeats_down == lines_are_rows)
        update<true>(fixed, first, step);
      else
        update<false>(fixed, first, step);
    }
  }

private:
  // Takes every step-th element of one row or column. All loads come before the stores, which the
  // compiler must assume to alias them. An element outside the band computes a neighbour's value in
  // vain, which spares a branch.
  template <bool InRow>
  __device__ void update(Unsigned fixed, Unsigned first, unsigned step) const {
    const auto a = op.a.transposed_if(!InRow);
    if (fixed >= Unsigned(a.rows()))
      return;
    const auto least = Unsigned(a.first_col(fixed)), end = Unsigned(a.end_col(fixed));
    if (max(first, least) >= min<Unsigned>(end, first + repeats * step))
      return;
    Value values[repeats];
    Unsigned others[repeats];
#pragma unroll
    for (int next = 0; next < repeats; ++next) {
      others[next] = max(least, min<Unsigned>(first + next * step, end - 1));
      values[next] = InRow ? op.value(fixed, others[next]) : op.value(others[next], fixed);
    }
#pragma unroll
    for (int next = 0; next < repeats; ++next)
      if (others[next] == first + next * step)
        store_whole(InRow ? &op.place(fixed, others[next]) : &op.place(others[next], fixed),
                    by_parts(values[next]));
  }
};

// `transposes` tells that an input lies across the output's lines. Short runs along both then
// coalesce best.
template <IsElementwise Operation>
void launch_elementwise(Queue &queue, const Operation &op, bool lines_are_rows, bool transposes) {
  if (op.a.empty())
    return;
  using Kernel = ElementwiseKernel<Operation>;
  const auto a = op.a.transposed_if(lines_are_rows);
  const Int length = a.end_row(a.cols() - 1), lines = a.end_col(a.rows() - 1);
  const int widest = transposes && lines >= 16 ? 16 : lines < 16 ? Kernel::threads : 128;
  const auto down = unsigned(length <= widest      ? length
                             : length < 4 * widest ? min(widest, 32)
                                                   : widest);
  const unsigned across = Kernel::threads / down;
  const bool repeats_down = lines < Int(across * Kernel::repeats) && length > Int(down);
  // Tiles that share the cache lines of a transposed input should run at about the same time.
  Kernel kernel{op,
                lines_are_rows,
                repeats_down,
                transposes && lines < min<Int>(length, 512),
                down,
                across,
                0,
                0};
  const auto tiles_down = unsigned(divide_up<Offset>(length, kernel.tile_length()));
  const auto tiles_across = unsigned(divide_up<Offset>(lines, kernel.tile_lines()));
  kernel.tiles_in_run = kernel.goes_across ? tiles_across : tiles_down;
  kernel.tiles = tiles_down * tiles_across;
  queue.launch(kernel, min(kernel.tiles, 1U << 22));
}

template <IsElementwise Operation> void plan(Queue &queue, const Operation &op, Int * /*info*/) {
  launch_elementwise(queue, op, op.a.lies_by_rows(), false);
}

} // namespace mgpu
