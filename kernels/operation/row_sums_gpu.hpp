// Reduces each row of a band on a whole GPU, for gemv and the norms.
//
// Its Terms have the band `a`, load(i, j), add(sum, loaded), combine(a, b) and finish(i, sum). A
// loaded zero must change nothing.
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu {

// A block has `rows` rows, and each is split among its other threads. Neighbouring threads read
// neighbouring addresses in either layout. Rows that are few and long are also cut into `pieces`,
// whose sums a second launch adds.
template <class Terms> struct RowSumsKernel {
  using Sum = typename Terms::Sum;
  static constexpr int threads = 256, ahead = sizeof(Terms{}.load(0, 0)) > 8 ? 8 : 16;
  Terms terms;
  int rows; // a power of two
  // So many neighbouring rows of a band walk the same columns together, and so coalesce.
  int aligned_rows;
  unsigned row_blocks;
  Int piece_length;
  Sum *piece_sums; // column-major, or null if rows are not cut

  static constexpr BlockShape shape(Gpu) {
    return {threads, threads * sizeof(Sum), false, sizeof(Terms{}.load(0, 0)) > 16 ? 2 : 4};
  }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size;
    const auto &a = terms.a;
    const int thread = target::block_rank(), parts = threads >> __builtin_ctz(rows);
    // The parts of a row are `spacing` threads apart.
    const int spacing = a.lies_by_rows() ? 1 : rows;
    const int row = a.lies_by_rows() ? thread >> __builtin_ctz(parts) : thread & (rows - 1);
    const int part = thread >> __builtin_ctz(spacing) & (parts - 1);
    const unsigned piece = unsigned(target::block_index()) / row_blocks;
    const Offset i = Offset(unsigned(target::block_index()) % row_blocks) * rows + row;

    const auto first = Unsigned(a.first_col(i));
    const Unsigned start = a.first_col(i & -aligned_rows) + piece * piece_length;
    const Unsigned end = i < a.rows() ? min<Unsigned>(a.end_col(i), start + piece_length) : 0;
    Sum sum = {};
    read_ahead<ahead, Unsigned>(
        start + part, end, parts,
        [&](Unsigned j) { return j >= first ? terms.load(i, j) : decltype(terms.load(i, j)){}; },
        [&](Unsigned /*j*/, const auto &loaded) { sum = terms.add(sum, loaded); });

    sum = butterfly_reduce<Butterfly::near_first>(sum, min(spacing * parts, lanes), lanes,
                                                  [&](Sum own, Sum other, int distance) {
                                                    if (distance >= spacing)
                                                      own = Terms::combine(own, other);
                                                    return own;
                                                  });
    if (spacing * parts > lanes) {
      Sum *sums = static_cast<Sum *>(target::block_memory<threads * sizeof(Sum)>());
      sums[thread] = sum;
      target::block_barrier();
      const int step = max(spacing, lanes);
      for (int other = step; part == 0 && other < spacing * parts; other += step)
        sum = Terms::combine(sum, sums[thread + other]);
    }
    if (part != 0 || i >= a.rows())
      return;
    if (piece_sums)
      piece_sums[Offset(piece) * a.rows() + i] = sum;
    else
      terms.finish(i, sum);
  }
};

// The Terms that add up partial sums, and finish as `whole` does.
template <class Terms> struct PartialSums {
  using Sum = typename Terms::Sum;
  Band<const Sum> a;
  Terms whole;

  __device__ Sum load(Offset i, Offset j) const { return a.matrix.data[i + j * a.rows()]; }
  __device__ Sum add(Sum sum, Sum part) const { return combine(sum, part); }
  __device__ static Sum combine(Sum a, Sum b) { return Terms::combine(a, b); }
  __device__ void finish(Offset i, Sum sum) const { whole.finish(i, sum); }
};

template <class Terms> RowSumsKernel<Terms> uncut_row_sums(const Queue &queue, const Terms &terms) {
  using Kernel = RowSumsKernel<Terms>;
  const auto &a = terms.a;
  constexpr int in_sector = max<int>(1, 32 / sizeof(*a.matrix.data));
  const Int length = a.row_length();
  // More rows in a block give each thread more terms, and by columns longer contiguous reads. They
  // double as long as every SM or CU keeps a few blocks, or threads have almost nothing to do.
  int rows = a.lies_by_rows() ? 1 : power_of_two_for(a.rows(), 2 * in_sector);
  const int most_rows =
      Kernel::threads / (a.lies_by_rows() ? power_of_two_for(length / 16, in_sector) : 1);
  const auto terms_each = [&] { return Offset(length) * rows / Kernel::threads; };
  while (rows < most_rows && rows < a.rows() &&
         (terms_each() < 2 ||
          (a.rows() / (2 * rows) >= (a.lies_by_rows() ? 4 : 3) * queue.processors &&
           terms_each() < (a.lies_by_rows() ? 2 * Kernel::ahead : 2048))))
    rows *= 2;
  const bool is_ragged = a.above != unbounded || a.below != unbounded;
  const int aligned_rows =
      a.lies_by_rows() || !is_ragged ? 1 : power_of_two_for(length / 8, min(rows, 32));
  return {terms,
          rows,
          aligned_rows,
          unsigned(divide_up(a.rows(), rows)),
          Int(min<Offset>(a.cols(), Offset(length) + aligned_rows)),
          nullptr};
}

// `sums` is column-major, with a row for each of the band's.
template <class Terms>
void add_partial_sums(Queue &queue, const Terms &terms, const typename Terms::Sum *sums, Int cols) {
  const Int rows = terms.a.rows();
  const auto kernel =
      uncut_row_sums(queue, PartialSums<Terms>{{{sums, rows, cols, 1, rows}}, terms});
  queue.launch(kernel, kernel.row_blocks);
}

template <class Terms> void launch_row_sums(Queue &queue, const Terms &terms) {
  auto kernel = uncut_row_sums(queue, terms);
  const auto &a = terms.a;
  using T = __remove_cvref(decltype(*a.matrix.data));
  // Past the cache, longer runs of each column repay a second launch.
  const bool streams = !a.lies_by_rows() && min(a.above, a.below) == unbounded &&
                       Offset(a.rows()) * a.cols() >= 2 * Offset(queue.cached_elements<T>());
  if (streams) {
    kernel.rows = max(kernel.rows, power_of_two_for(a.rows(), 64));
    kernel.row_blocks = unsigned(divide_up(a.rows(), kernel.rows));
  }
  const Offset in_two_rounds = 2 * kernel.ahead * kernel.threads / kernel.rows;
  const Offset blocks = kernel.row_blocks, resident = 4 * queue.processors;
  // Several rounds of smaller pieces even out the processors' loads.
  const bool fills_one_round = resident / blocks * blocks >= resident * 5 / 6;
  const Offset wanted = streams && !fills_one_round ? 4 * resident : resident;
  const auto pieces = Int(min(wanted / blocks, kernel.piece_length / in_two_rounds));
  if (pieces < (streams ? 2 : 3))
    return queue.launch(kernel, blocks);
  const Workspace<typename Terms::Sum> sums(queue, size_t(pieces) * a.rows(), Contents::any);
  kernel.piece_length = divide_up(divide_up(kernel.piece_length, pieces), 32) * 32;
  kernel.piece_sums = sums.data();
  queue.launch(kernel, blocks * pieces);
  add_partial_sums(queue, terms, sums.data(), pieces);
}

} // namespace mgpu
