// Substitution in one launch, for a triangle in any storage. Each block has `order` unknowns of one
// column. It subtracts earlier blocks' unknowns as they arrive, solves its own, and posts them.
#pragma once

#include "kernels/blas/level2/trsv_group.hpp"
#include "kernels/groups/mailbox.hpp"
#include "kernels/numerics/divisor.hpp"

namespace mgpu::level2_impl {

template <class T> struct TrsvChainKernel {
  static constexpr int order = 64, threads = 256, parts = threads / order, each = order / parts;
  Trsv<T> op;
  uint32_t *tickets;
  Mailbox<T> *solved; // for each unknown of each column

  static constexpr int packed(int i, int k) { return k * (2 * order - k - 3) / 2 + i - 1; }
  struct Shared {
    T below_diagonal[order * (order - 1) / 2]; // packed by columns
    T arrived[2][order], sums[parts][order];
    Divisor<T> divisors[order];
  };
  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared)}; }

  template <Gpu On> __device__ void run() const {
    const Block<threads> block;
    Shared &shared = *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
    const Substitution<T> steps{op.a};
    const unsigned ticket = draw_ticket(block, tickets);
    const Int n = op.b.rows, top = Int(ticket / unsigned(op.b.cols)) * order;
    const Vector<T> x = op.b.column(ticket % unsigned(op.b.cols));
    Mailbox<T> *mail = solved + Offset(ticket % unsigned(op.b.cols)) * n;

    // A thread has every fourth element of a row, in the way that coalesces.
    const int thread = block.rank(), i = op.a.lies_by_rows() ? thread / parts : thread % order,
              part = op.a.lies_by_rows() ? thread % parts : thread / order;
    const bool has_row = i < n - top;
    const Int step = top + min<Int>(i, n - top - 1), earliest = max<Int>(0, step - steps.reach());
    const auto exists = [&](Int earlier) {
      return has_row && earliest <= earlier && earlier < step;
    };
    T row[each];
    const auto load = [&](Int left) MGPU_EARLY_INLINE {
#pragma unroll
      for (int e = 0; e < each; ++e) {
        const Int earlier = left + part + e * parts;
        row[e] = exists(earlier) ? by_parts(op.a(steps.row(step), steps.row(earlier))) : T(0);
      }
    };

    T sum = has_row && part == 0 ? by_parts(x[steps.row(step)]) : T(0);
    const T diagonal =
        part == 0 && !op.a.unit ? op.a.value(steps.row(step), steps.row(step)) : T(1);
    load(top);
#pragma unroll
    for (int e = 0; e < each; ++e)
      if (part + e * parts < i)
        shared.below_diagonal[packed(i, part + e * parts)] = op.a.matrix.as_read(row[e]);
    if (part == 0)
      shared.divisors[i] = Divisor<T>::of(diagonal);

#pragma nounroll
    for (Int left = max<Int>(0, top - steps.reach()) / order * order; left < top; left += order) {
      load(left);
      T *arrived = shared.arrived[left / order % 2];
      if (thread < order)
        arrived[thread] = mail[left + thread].await(1);
      block.wait();
#pragma unroll
      for (int e = 0; e < each; ++e) {
        const T unknown = select(exists(left + part + e * parts), arrived[part + e * parts], T(0));
        sum = multiply_add(-op.a.matrix.as_read(row[e]), unknown, sum);
      }
    }
    shared.sums[part][i] = by_parts(sum);
    block.wait();
    if (thread < traits_of(On).wave_size)
      solve_own<traits_of(On).wave_size>(shared, [&](int own, T value) {
        if (own < n - top) {
          mail[top + own].post(1, value);
          x[steps.row(top + own)] = by_parts(value);
        }
      });
  }

private:
  // By one wave, with one or two rows in each lane. It calls store(i, unknown) for each.
  template <int Lanes, class Store> __device__ void solve_own(Shared &shared, Store store) const {
    constexpr int rows = order / Lanes;
    const int lane = target::block_rank(),
              reach = int(min<Int>(order, max(op.a.below, op.a.above)));
    const Wave wave(lane, Lanes);
    T own[rows];
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      own[r] = by_parts(shared.sums[0][r * Lanes + lane]);
#pragma unroll
      for (int part = 1; part < parts; ++part)
        own[r] = own[r] + shared.sums[part][r * Lanes + lane];
    }
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      const Divisor<T> divisor = shared.divisors[r * Lanes + lane];
      const auto finished = [&] { return select(op.a.unit, own[r], divisor(own[r])); };
#pragma unroll 8
      for (int source = 0; source < Lanes; ++source) {
        const int k = r * Lanes + source;
        const T unknown = wave.read_lane(finished(), source);
#pragma unroll
        for (int later = r; later < rows; ++later) {
          const int i = later * Lanes + lane;
          const bool exists = k < i && i - k <= reach;
          const T element = by_parts(shared.below_diagonal[exists ? packed(i, k) : 0]);
          own[later] = select(exists, multiply_add(-element, unknown, own[later]), own[later]);
        }
      }
      store(r * Lanes + lane, finished());
    }
  }
};

template <class T> void launch_chains(Queue &queue, const Trsv<T> &op) {
  using Kernel = TrsvChainKernel<T>;
  const Int n = op.b.rows, at_once = max<Int>(8, (1 << 24) / n); // which bounds the workspace
  for (Int first = 0, count = 0; first < op.b.cols; first += count) {
    count = min(at_once, op.b.cols - first);
    const Workspace<Mailbox<T>> memory(queue, 1 + size_t(count) * n);
    queue.launch(Kernel{{op.a, op.b.block(0, first, n, count)},
                        reinterpret_cast<uint32_t *>(memory.data()),
                        memory.data() + 1},
                 Offset(divide_up(n, Kernel::order)) * count);
  }
}

} // namespace mgpu::level2_impl
