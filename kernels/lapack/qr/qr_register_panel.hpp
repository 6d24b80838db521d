// The cooperative kernel that factors a panel of a whole-GPU QR in its threads' registers.
#pragma once

#include "kernels/groups/mailbox.hpp"
#include "kernels/lapack/panels.hpp"
#include "kernels/lapack/qr/qr.hpp"
#include "kernels/numerics/reflector.hpp"
#include "kernels/numerics/register_row.hpp"

namespace mgpu::qr_impl {

// A column takes one exchange between the blocks: that of its tail's products with all columns,
// itself included, which give both the reflector and its effect. Where those products leave the
// safe range, the exchange is repeated with the tail scaled.
template <class T, int RowsEach> struct QrRegisterPanelKernel {
  static constexpr int width = panel_width_for<T>(RowsEach), block_rows = RowsEach * panel_threads;
  static constexpr int most_rounds = 3 * panel_width<T>;
  Geqrf<T> op;
  uint32_t first_round;
  Mailbox<T> *mail; // two sets that take turns, with `width` for each block and for the top row

  struct Shared {
    T of_waves[2][panel_threads / 32][width], top[2][width];
    T of_blocks[panel_threads / 32][width];
    alignas(16) T effect[panel_threads / 32][width];
  };
  static constexpr BlockShape shape(Gpu) { return {panel_threads, sizeof(Shared), true}; }

  template <Gpu On> __device__ void run() const {
    using R = Real<T>;
    constexpr int lanes = traits_of(On).wave_size;
    const int thread = target::block_rank(), own = thread % width, count = int(op.a.cols);
    const int top = target::block_index() * block_rows + thread;
    const Wave wave(thread % lanes, lanes);
    Rows rows;
#pragma unroll
    for (int r = 0; r < RowsEach; ++r)
#pragma unroll
      for (int j = 0; j < width; ++j) {
        const int i = top + r * panel_threads;
        rows[r].at[j] = i < op.a.rows && j < count ? by_parts(op.a(i, j)) : T(0);
      }

    uint32_t round = first_round;
#pragma nounroll
    for (int k = 0; k < count; ++k) {
      Column column;
      R coarse = 1, fine = 1, squares = 0;
#pragma nounroll
      for (int attempt = 0;; ++attempt) {
        column = exchange<lanes>(++round, rows, k, coarse, fine);
        if (attempt == 2)
          break;
        constexpr R least = 1 / (BlueThresholds<R>::bound * BlueThresholds<R>::bound);
        squares = wave.read_lane(real_part(column.product), 0);
        if (attempt == 0 && !(least <= squares && squares <= 1 / least)) {
          coarse = squares < least ? BlueThresholds<R>::factor : 1 / BlueThresholds<R>::factor;
          continue;
        }
        const R size = abs1(column.product);
        const bool may_have_underflowed =
            size < Limits<R>::smallest_normal / Limits<R>::epsilon && squares < 1;
        if (squares == 0 ||
            target::vote_all(own >= count - k || (is_finite(size) && !may_have_underflowed)))
          break;
        fine = 1 / square_root(squares);
        attempt = 1;
      }

      const SumOfSquares<R> tail{coarse > 1 ? squares : 0, coarse == 1 ? squares : 0,
                                 coarse < 1 ? squares : 0};
      const T first = wave.read_lane(column.top, 0);
      const bool is_needed = Householder<T>::is_needed(first, tail);
      const Householder<T> householder(first, tail);
      const T projection = multiply_add(conjugate(householder.of_scaled(1 / fine, 1 / coarse)),
                                        select(squares == 0, T(0), column.product), column.top);
      const T effect = select(is_needed, conjugate(householder.tau) * projection, T(0));
      T *effects = shared().effect[thread / lanes];
      if (wave.rank() < width)
        effects[own] = by_parts(effect);
      wave.sync();
      T *stored = op.a.address(top, k);
#pragma unroll
      for (int r = 0; r < RowsEach; ++r) {
        const int i = top + r * panel_threads;
        const T v = select(is_needed && i > k, householder(rows[r].at[0]), T(0));
        rows[r].eliminate_and_shift(v, [&](int j) { return effects[j]; });
        if (i > k && i < op.a.rows)
          *stored = by_parts(v);
        stored += panel_threads * op.a.row_stride;
      }
      if (top < count - k)
        op.a(k, k + top) = select(top == 0 && is_needed, householder.beta, column.top - effect);
      if (top == 0)
        op.taus.set_value(k, select(is_needed, householder.tau, T(0)));
    }
  }

private:
  using Rows = RegisterRow<T, width>[RowsEach];
  // What thread t learns of column k + t % width: its element in row k, and the product of the
  // scaled tail with its rows below. The tail's product with itself is scaled twice.
  struct Column {
    T top, product;
  };

  __device__ static Shared &shared() {
    return *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
  }

  template <int Lanes> __device__ static T sum_of_waves(const T (*of_waves)[width], int column) {
    T sum = by_parts(of_waves[0][column]);
#pragma unroll
    for (int wave = 1; wave < panel_threads / Lanes; ++wave)
      sum = sum + of_waves[wave][column];
    return sum;
  }

  template <int Lanes>
  MGPU_EARLY_INLINE __device__ Column exchange(uint32_t round, const Rows &rows, int k,
                                               Real<T> coarse, Real<T> fine) const {
    const int thread = target::block_rank(), own = thread % width, blocks = target::block_count();
    const int top = target::block_index() * block_rows + thread;
    T products[width] = {};
#pragma unroll
    for (int r = 0; r < RowsEach; ++r)
      if (const int i = top + r * panel_threads; i > k && i < op.a.rows) {
        const T x = rows[r].at[0] * coarse * fine;
#pragma unroll
        for (int j = 0; j < width; ++j)
          products[j] = multiply_add(conjugate(x), select(j == 0, x, rows[r].at[j]), products[j]);
      }
    const T of_wave = sum_columns(products, thread % Lanes);
    if (thread % Lanes < width)
      shared().of_waves[round % 2][thread / Lanes][own] = by_parts(of_wave);
    T *top_row = shared().top[round % 2];
    if (top == k)
#pragma unroll
      for (int j = 0; j < width; ++j)
        top_row[j] = by_parts(rows[0].at[j]);
    target::block_barrier();
    const T of_block = sum_of_waves<Lanes>(shared().of_waves[round % 2], own);
    if (blocks == 1)
      return {by_parts(top_row[own]), of_block};

    Mailbox<T> *posted = mail + round % 2 * (blocks + 1) * width + own;
    if (thread < width)
      posted[target::block_index() * width].post(round, of_block);
    else if (top < 2 * width)
      posted[blocks * width].post(round, top_row[own]);
    constexpr int groups = panel_threads / width, at_once = 4;
    T sum = T(0);
#pragma nounroll
    for (int first = thread / width; first <= blocks; first += at_once * groups) {
      T values[at_once];
      for (bool has_all = false; !has_all;) {
        has_all = true;
#pragma unroll
        for (int next = 0; next < at_once; ++next)
          has_all &=
              posted[(first + next * groups <= blocks ? first + next * groups : first) * width]
                  .peek(round, values[next]);
      }
#pragma unroll
      for (int next = 0; next < at_once; ++next)
        if (const int block = first + next * groups; block < blocks)
          sum = sum + values[next];
        else if (block == blocks && target::block_index() > 0)
          top_row[own] = by_parts(values[next]);
    }
    sum = butterfly_reduce<Butterfly::near_first>(sum, Lanes, Lanes, [](T a, T b, int distance) {
      return select(distance >= width, a + b, a);
    });
    if (thread % Lanes < width)
      shared().of_blocks[thread / Lanes][own] = by_parts(sum);
    target::block_barrier();
    return {by_parts(top_row[own]), sum_of_waves<Lanes>(shared().of_blocks, own)};
  }
};

} // namespace mgpu::qr_impl
