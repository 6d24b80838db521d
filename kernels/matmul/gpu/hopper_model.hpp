// How long each method takes on Hopper, in clocks. The constants are fitted to the times of all
// methods for 813 drawn products on an H100.
#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/matmul/gpu/method.hpp"

namespace mgpu::matmul_impl {

// Of two things that mostly overlap.
constexpr double overlapped(double a, double b) { return max(a, b) + 0.2 * min(a, b); }

// The copy engine takes longer over rows or columns that straddle cache lines.
constexpr bool straddles(const Factor &x) {
  return (__builtin_bit_cast(uintptr_t, x.data) | x.ld) % slab_bytes != 0;
}

// Of the product's own kernel.
struct KernelModel {
  const Matmul &op; // as the kernel sees it
  const Method &method;
  double slabs, turns; // of an item, and the items of a processor

  // A slab takes as long as its wgmmas or its copies. Lines past the matrix cost too.
  constexpr double of_warpgroups(bool is_aligned_output) const {
    const WarpgroupTile tile = method.warpgroup_tile;
    const auto copy = [&](const Factor &x, Int lines, int span, int shares) {
      const double used = double(lines) / double(divide_up<Offset>(lines, span * shares) * shares);
      const bool is_slow = straddles(x) && method.takes(x, lines, op.depth);
      return used * (x.is_compressed() ? 0.8 : is_slow ? 1.95 : 1.35) + (span - used) * 1.45;
    };
    const bool is_cluster = method.cluster > 1;
    const double area = tile.rows * tile.cols;
    const double copies = 96 + copy(op.a, op.c.rows, tile.rows, method.cluster) +
                          copy(op.b, op.c.cols, tile.cols, 1) * (is_cluster ? 0.78 : 1);
    const double results = 0.16 + (is_aligned_output ? 0 : method.is_transposed ? 0.18 : 0.36);
    return turns *
               (slabs * overlapped(area / (tile.is_sparse ? 75 : 43), copies) + area * results) +
           (is_cluster ? 270 : 0);
  }

  // A slab takes its instructions' time, or its latency if too few items share a processor.
  constexpr double of_tiles() const {
    struct Costs {
      int resident, instructions, latency;
    };
    using enum TiledProduct::Tile;
    const Costs own = method.tile == wave_32        ? Costs{16, 420, 4930}
                      : method.tile == unaligned_64 ? Costs{3, 1020, 2400}
                                                    : Costs{4, 530, 1590};
    const auto rounds = double(divide_up<Offset>(Offset(turns), own.resident));
    return slabs * overlapped(turns * own.instructions, rounds * own.latency);
  }
};

// With the copies of factors, split-K's second kernel, and the host's time for the launches.
constexpr double clocks_of(const Queue &queue, const Matmul &given, const Matmul &op,
                           const Method &method) {
  const Schedule schedule = method.schedule(op);
  const KernelModel kernel{
      op, method, double(slabs_in(schedule.part_depth(), op.a.format)),
      double(divide_up<Offset>(schedule.items() * method.cluster, queue.processors))};
  const bool is_split = schedule.parts() > 1;
  int launches = 1 + is_split;
  double bytes = 0, others = 0;
  for (int side = 0; side < 2; ++side) {
    const Factor &x = side == 0 ? op.a : op.b;
    const Int lines = side == 0 ? op.c.rows : op.c.cols;
    const double own = double(lines) * op.depth * x.bytes() * (x.batch_stride ? op.count : 1);
    bytes += own;
    if (!method.takes(x, lines, op.depth))
      ++launches, others += 4500 + own / 720;
  }
  if (is_split)
    others += 7900 + double(schedule.parts()) * op.c.rows * op.c.cols * op.count / 270;
  const bool is_aligned_output = is_split || given.c.cols == 1 || given.c.col_stride % 16 == 0;
  const double product = method.by == Method::By::warpgroups
                             ? kernel.of_warpgroups(is_aligned_output)
                             : kernel.of_tiles();
  return overlapped(4100 + overlapped(product, bytes / 1660) + others, 5300 + 6900 * launches);
}

inline Method search_methods(const Queue &queue, const Matmul &op, bool needs_warpgroups) {
  Method best = {};
  double least = __builtin_inf();
  const auto consider = [&](const Matmul &own, Method method, int resident) {
    const Offset room =
        Offset(resident) * queue.processors / (method.schedule(own).items() * method.cluster);
    const Offset most = slabs_in(op.depth, op.a.format) / 2;
    for (const Offset parts[] = {1, room / 2, room, 2 * room}; const Offset each : parts) {
      method.parts = each;
      if (each == 1 || (each > 1 && each <= most))
        if (const double clocks = clocks_of(queue, op, own, method); clocks < least)
          least = clocks, best = method;
    }
  };
  // Such a factor is not transposed first. A few lines of it are a few cache lines, which all
  // blocks wait for.
  const auto is_across = [](const Factor &x) {
    return x.packing == Packing::by_span && x.bytes() == 2;
  };
  const auto is_contended = [&](const Factor &x, Int lines) { return is_across(x) && lines <= 8; };
  for (int side = 0; side < 2; ++side) {
    const Matmul own = side == 1 ? op.transposed() : op;
    for (const WarpgroupTile &tile : warpgroup_tiles) {
      if (own.b.is_compressed() || tile.is_sparse != own.a.is_compressed() ||
          (tile.cols < 64 && (own.c.cols > 32 || is_across(own.b))) ||
          (tile.rows == 64 && (is_contended(own.a, own.c.rows) || is_contended(own.b, own.c.cols))))
        continue;
      for (int cluster = 1; cluster <= (tile.cols >= 128 && own.c.rows > 128 ? 2 : 1); ++cluster)
        consider(own, {Method::By::warpgroups, {}, tile, cluster, side == 1}, 1);
    }
  }
  if (!needs_warpgroups) {
    consider(op, {Method::By::tiles, TiledProduct::Tile::wave_32}, 16);
    consider(op, {Method::By::tiles, TiledProduct::Tile::unaligned_64}, 3);
    consider(op, {Method::By::tiles, TiledProduct::Tile::block_64}, 4);
  }
  return best;
}

// The search takes as long as a launch, so each thread remembers its last answers. A product that
// copies both factors asks three times.
inline Method fastest_on_hopper(const Queue &queue, const Matmul &op, bool needs_warpgroups) {
  struct Question {
    Int rows, cols, depth, count;
    int processors, bytes, a, b;
    bool is_aligned_output, needs_warpgroups;

    bool operator==(const Question &) const = default;
  };
  struct Remembered {
    Question question;
    Method answer;
  };
  constexpr unsigned capacity = 8;
  static constinit thread_local Remembered remembered[capacity] = {};
  static constinit thread_local unsigned asked = 0;
  const auto kind_of = [&](const Factor &x, Int lines) {
    return int(x.packing) << 4 | x.is_aligned() << 3 | x.is_in_chunks(lines, op.depth) << 2 |
           straddles(x) << 1 | (x.batch_stride != 0);
  };
  const Question own = {op.c.rows,
                        op.c.cols,
                        op.depth,
                        op.count,
                        queue.processors,
                        op.a.bytes(),
                        kind_of(op.a, op.c.rows),
                        kind_of(op.b, op.c.cols),
                        op.c.col_stride % 16 == 0,
                        needs_warpgroups};
  for (const Remembered &each : remembered)
    if (each.question == own)
      return each.answer;
  return (remembered[asked++ % capacity] = {own, search_methods(queue, op, needs_warpgroups)})
      .answer;
}

} // namespace mgpu::matmul_impl
