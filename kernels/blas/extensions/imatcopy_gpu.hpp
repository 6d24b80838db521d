// imatcopy on a whole GPU: in place where the matrix keeps its places, and else through workspace.
#pragma once

#include "kernels/auxiliary/lacpy.hpp"
#include "kernels/blas/extensions/imatcopy.hpp"
#include "kernels/groups/grid.hpp"

namespace mgpu {
namespace extensions_impl {

// A block exchanges a tile with its mirror image, through shared memory.
template <class T> struct SwapTilesKernel {
  static constexpr int threads = 256, side = 32, pitch = side + 1, lines_at_once = threads / side;
  static constexpr int shared_bytes = 2 * side * pitch * sizeof(T);
  Imatcopy<T> op;
  unsigned tiles_down;

  static constexpr BlockShape shape(Gpu) { return {threads, shared_bytes}; }

  // Tile column c has its diagonal tile and the half of the others that follow it cyclically.
  constexpr unsigned pairs_in_column() const { return tiles_down / 2 + 1; }

  template <Gpu> __device__ void run() const {
    const unsigned column = target::block_index() / pairs_in_column();
    const unsigned distance = target::block_index() % pairs_in_column();
    if (2 * distance == tiles_down && column >= distance) // the opposite column has this pair
      return;
    const Int corner[] = {Int((column + distance) % tiles_down * side), Int(column * side)};
    T *const tiles = static_cast<T *>(target::block_memory<shared_bytes>());
    for_each_own(corner, [&](T &element, int tile, int i, int j) {
      tiles[(tile * side + j) * pitch + i] = by_parts(element);
    });
    target::block_barrier();
    for_each_own(corner, [&](T &element, int tile, int i, int j) {
      element = op.scaled(by_parts(tiles[((1 - tile) * side + i) * pitch + j]));
    });
  }

private:
  template <class Visit>
  MGPU_EARLY_INLINE __device__ void for_each_own(const Int (&corner)[2], Visit visit) const {
    const int i = target::block_rank() % side;
#pragma unroll
    for (int tile = 0; tile < 2; ++tile)
#pragma unroll
      for (int first = 0; first < side; first += lines_at_once) {
        const int j = first + target::block_rank() / side;
        if (i < op.a.rows - corner[tile] && j < op.a.cols - corner[1 - tile])
          visit(op.a(corner[tile] + i, corner[1 - tile] + j), tile, i, j);
      }
  }
};

} // namespace extensions_impl

template <class T> void plan(Queue &queue, const Imatcopy<T> &op, Int * /*info*/) {
  const Matrix<T> a = op.a, destination = op.destination();
  const auto scale_into = [&](Matrix<T> to) {
    enqueue(queue, Geam<T>{op.alpha, whole(a), T(0), a, to});
  };
  if (a.empty())
    return;
  if (op.alpha == T(0) || (a.col_stride == op.new_ld && !op.transposes))
    return scale_into(destination);
  if (a.col_stride == op.new_ld && a.rows == a.cols) {
    using Kernel = extensions_impl::SwapTilesKernel<T>;
    const Kernel kernel{op, unsigned(divide_up(a.rows, Kernel::side))};
    return queue.launch(kernel, Offset(kernel.tiles_down) * kernel.pairs_in_column());
  }
  const Workspace<T> memory(queue, size_t(a.rows) * a.cols, Contents::any);
  const Matrix<T> copy{memory.data(), a.rows, a.cols, 1, a.rows};
  scale_into(copy);
  enqueue(queue, Lacpy<T>{whole(copy), destination});
}

MGPU_KERNEL(swap_tiles, extensions_impl::SwapTilesKernel<Scalar>)

} // namespace mgpu
