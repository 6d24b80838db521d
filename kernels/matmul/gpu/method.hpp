// Which kernel takes a product whose formats the cores take, and what it asks of the factors.
#pragma once

#include "backends/core/matrix_cores.hpp"
#include "backends/launch/queue.hpp"
#include "kernels/matmul/gpu/staged.hpp"
#include "kernels/matmul/gpu/tiles.hpp"
#include "kernels/matmul/gpu/warpgroups.hpp"

namespace mgpu::matmul_impl {

struct Method {
  enum class By : uint8_t { plain_blocks, tiles, warpgroups };

  By by;
  TiledProduct::Tile tile = TiledProduct::Tile::block_64;
  WarpgroupTile warpgroup_tile = {};
  int cluster = 1;
  bool is_transposed = false; // the kernel computes the transposed product
  Offset parts = 1;

  constexpr Schedule schedule(const Matmul &oriented) const {
    if (by == By::warpgroups)
      return {oriented, warpgroup_tile.rows * cluster, warpgroup_tile.cols, parts};
    return {oriented, TiledProduct::side_of(tile), TiledProduct::side_of(tile), parts};
  }

  constexpr bool needs_transposed(const Factor &x) const {
    return by == By::warpgroups && x.packing == Packing::by_span && x.bytes() != 2;
  }
  constexpr bool takes(const Factor &x, Int lines, Int depth) const {
    if (by == By::warpgroups)
      return x.is_aligned() && !needs_transposed(x);
    return tile <= TiledProduct::Tile::wave_32 || x.is_in_chunks(lines, depth);
  }
};

constexpr Offset slabs_of(const Matmul &op) {
  return divide_up<Offset>(Offset(op.depth) * op.a.bytes(), 128);
}

// Split-K fills a GPU that has room for more items, if it saves more than its second kernel takes.
constexpr Method with_parts(Method method, const Matmul &op, Offset room, Offset least_slabs) {
  if (slabs_of(op) >= 4 * least_slabs)
    method.parts =
        max<Offset>(1, min(room / method.schedule(op).items(), slabs_of(op) / least_slabs));
  return method;
}

inline Method by_waves(const Queue &queue, const Matmul &op) {
  using enum TiledProduct::Tile;
  const Int side = max(op.c.rows, op.c.cols);
  const bool is_small_batch = op.count > 1 && side <= 64 && op.depth <= 256 && op.a.bytes() < 4;
  if (is_small_batch && Staging(op, side <= 16 ? 16 : 32, 1).problems > 0)
    return {Method::By::tiles, side <= 16 ? staged_16 : staged_32};
  return with_parts({Method::By::tiles, wave_32}, op, Offset(16) * queue.processors, 2);
}

// A SparseAtom has its compressed factor on the side of the rows on AMD, and else of the columns.
inline Method by_blocks(const Queue &queue, MatrixCores cores, const Matmul &op) {
  using enum TiledProduct::Tile;
  Method method = {cores == MatrixCores::none ? Method::By::plain_blocks : Method::By::tiles};
  const bool fills_large_tiles =
      min(op.c.rows, op.c.cols) > 64 && Schedule(op, 128, 128).items() >= queue.processors;
  if (op.a.is_compressed() || op.b.is_compressed() ||
      (fills_large_tiles && method.by == Method::By::tiles))
    method.tile = block_128;
  method.is_transposed = is_nvidias(cores) ? op.a.is_compressed() : op.b.is_compressed();
  return with_parts(method, op, Offset(method.tile == block_128 ? 2 : 4) * queue.processors, 2);
}

// In clocks, fitted to timings on Hopper. A slab takes as long as its wgmmas or its copies. It
// leaves out what all methods take alike.
inline double clocks_of(const Queue &queue, const Matmul &op, const Method &method) {
  const WarpgroupTile tile = method.warpgroup_tile;
  const Schedule schedule = method.schedule(op);
  const double area = tile.rows * tile.cols, rows = op.c.rows, cols = op.c.cols;
  const double lines = min<double>(rows, tile.rows) * (tile.is_sparse ? 0.6 : 1) +
                       min<double>(cols, tile.cols) * (method.cluster > 1 ? 0.6 : 1);
  const double copies = 10 + 2.2 * lines + 0.6 * (tile.rows + tile.cols);
  const double slab = max(area / (tile.is_sparse ? 56 : 32), copies) + 0.05 * copies;
  const auto slabs = double(divide_up<Offset>(Offset(schedule.part_depth()) * op.a.bytes(), 128));
  const auto turns = double(divide_up<Offset>(schedule.items() * method.cluster, queue.processors));
  const double split_k = 11000 + schedule.parts() * rows * cols * op.count / 500;
  return turns * (slabs * slab + area / (op.c.is_by_columns() ? 15 : 18)) +
         (schedule.parts() > 1 ? split_k : 0) + (method.cluster > 1 ? 1400 : 0);
}

inline Method fastest_warpgroups(const Queue &queue, const Matmul &op) {
  Method best = {};
  double least = __builtin_inf();
  for (int side = 0; side < 2; ++side) {
    const Matmul own = side == 1 ? op.transposed() : op;
    for (const WarpgroupTile &tile : warpgroup_tiles) {
      if (own.b.is_compressed() || tile.is_sparse != own.a.is_compressed() ||
          (tile.cols < 64 && own.b.packing == Packing::by_span && own.b.bytes() == 2))
        continue;
      for (int cluster = 1; cluster <= (tile.cols >= 128 && own.c.rows > 128 ? 2 : 1); ++cluster) {
        Method method = {Method::By::warpgroups, {}, tile, cluster, side == 1};
        const Offset room = queue.processors / (method.schedule(own).items() * cluster);
        for (const Offset parts[] = {1, room}; const Offset each : parts) {
          method.parts = max<Offset>(1, each);
          if (const double clocks = clocks_of(queue, own, method); clocks < least)
            least = clocks, best = method;
        }
      }
    }
  }
  return best;
}

// The search takes as long as a launch, so each thread remembers its last answer.
inline Method by_warpgroups(const Queue &queue, const Matmul &op) {
  struct Question {
    Int rows, cols, depth, count;
    int processors, bytes;
    Packing a, b;

    bool operator==(const Question &) const = default;
  };
  static constinit thread_local Question last = {};
  static constinit thread_local Method answer = {};
  const Question own = {op.c.rows,        op.c.cols,    op.depth,     op.count,
                        queue.processors, op.a.bytes(), op.a.packing, op.b.packing};
  if (own != last)
    last = own, answer = fastest_warpgroups(queue, op);
  return answer;
}

inline Method method_for(const Queue &queue, MatrixCores cores, const Matmul &op) {
  const Int rows = op.c.rows, cols = op.c.cols;
  const bool is_dense = !op.a.is_compressed() && !op.b.is_compressed();
  if (cores == MatrixCores::none)
    return by_blocks(queue, cores, op);
  if (is_dense && max(rows, cols) <= 32)
    return by_waves(queue, op);
  // The copy engine's coordinates have 32 bits.
  const bool has_warpgroups =
      cores == MatrixCores::hopper && Offset(max(max(rows, cols), op.depth)) < 0x7fff0000;
  const Method fastest = has_warpgroups ? by_warpgroups(queue, op) : by_blocks(queue, cores, op);
  if (!is_dense)
    return fastest;
  // A copy repays itself if its elements are used often, and the product outlasts a launch.
  const double terms = double(rows) * cols * op.depth * op.count;
  const Int few = op.count > 1 ? 64 : 32; // a small batch is staged as it is
  const auto suits = [&](const Method &method, bool may_copy) {
    return (method.takes(op.a, rows, op.depth) || (may_copy && cols > few)) &&
           (method.takes(op.b, cols, op.depth) || (may_copy && rows > few));
  };
  const Method blocks = by_blocks(queue, cores, op);
  if (suits(fastest, terms >= (suits(blocks, false) ? 0x1p27 : 0x1p25)))
    return fastest;
  return suits(blocks, terms >= 0x1p25) ? blocks : by_waves(queue, op);
}

} // namespace mgpu::matmul_impl
