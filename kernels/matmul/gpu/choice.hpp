// Which method takes a product: by rules of thumb, or on Hopper by a model.
#pragma once

#include "backends/core/matrix_cores.hpp"
#include "kernels/matmul/gpu/hopper_model.hpp"
#include "kernels/matmul/gpu/staged.hpp"

namespace mgpu::matmul_impl {

// Split-K fills a GPU that has room for more items, if it saves more than its second kernel takes.
constexpr Method with_parts(Method method, const Matmul &op, Offset room) {
  if (const Offset slabs = slabs_in(op.depth, op.a.format); slabs >= 8)
    method.parts = max<Offset>(1, min(room / method.schedule(op).items(), slabs / 2));
  return method;
}

inline Method by_waves(const Queue &queue, const Matmul &op) {
  using enum TiledProduct::Tile;
  const Int side = max(op.c.rows, op.c.cols);
  const bool is_small_batch = op.count > 1 && side <= 64 && op.depth <= 256 && op.a.bytes() < 4;
  if (is_small_batch && Staging(op, side <= 16 ? 16 : 32, 1).problems > 0)
    return {Method::By::tiles, side <= 16 ? staged_16 : staged_32};
  return with_parts({Method::By::tiles, wave_32}, op, Offset(16) * queue.processors);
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
  return with_parts(method, op, Offset(method.tile == block_128 ? 2 : 4) * queue.processors);
}

inline Method method_for(const Queue &queue, MatrixCores cores, const Matmul &op) {
  const Int rows = op.c.rows, cols = op.c.cols;
  const bool is_dense = !op.a.is_compressed() && !op.b.is_compressed();
  const auto takes = [&](const Method &method) {
    return method.takes(op.a, rows, op.depth) && method.takes(op.b, cols, op.depth);
  };
  if (cores == MatrixCores::none)
    return by_blocks(queue, cores, op);
  if (is_dense && max(rows, cols) <= 32)
    return by_waves(queue, op);
  // The copy engine's coordinates have 32 bits.
  const bool has_warpgroups =
      cores == MatrixCores::hopper && Offset(max(max(rows, cols), op.depth)) < 0x7fff0000;
  // A small batch is staged as it is, and never copied.
  const bool is_small_batch = is_dense && op.count > 1 && max(rows, cols) <= 64;
  if (has_warpgroups)
    if (const Method fastest = fastest_on_hopper(queue, op, !is_dense || is_small_batch);
        !is_small_batch || takes(fastest))
      return fastest;
  // A copy repays itself if its elements are used often, and the product outlasts a launch.
  const Method blocks = by_blocks(queue, cores, op);
  const bool may_copy = !is_small_batch && double(rows) * cols * op.depth * op.count >= 0x1p25;
  if (!is_dense || ((blocks.takes(op.a, rows, op.depth) || (may_copy && cols > 64)) &&
                    (blocks.takes(op.b, cols, op.depth) || (may_copy && rows > 64))))
    return blocks;
  if (is_small_batch || min(rows, cols) <= 16)
    return by_waves(queue, op);
  return with_parts({Method::By::tiles, TiledProduct::Tile::unaligned_64}, op,
                    Offset(3) * queue.processors);
}

} // namespace mgpu::matmul_impl
