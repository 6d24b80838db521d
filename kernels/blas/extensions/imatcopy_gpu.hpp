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

template <class T> void scale_into(Queue &queue, T alpha, Matrix<T> from, Matrix<T> to) {
  enqueue(queue, Geam<T>{alpha, whole(from), T(0), from, to});
}

// The result is written in strips of a's rows. Before each, only the columns that it overwrites are
// saved, and of those only the rows still needed. With four strips, 3/8 of a skips the workspace.
template <class T> void move_in_strips(Queue &queue, const Imatcopy<T> &op) {
  constexpr int most_strips = 4;
  const Matrix<T> a = op.a, destination = op.destination();
  const bool is_large =
      op.transposes && Offset(a.rows) * a.cols * 3 / 8 > queue.cached_elements<T>();
  const Int height = is_large ? max<Int>(32, divide_up(a.rows, 8 * most_strips) * 8) : a.rows;
  const auto strips = int(divide_up(a.rows, height));
  Matrix<T> saved[most_strips];
  size_t elements = 0;
  for (Int strip = 0, left = 0; strip < strips; left += saved[strip++].cols) {
    const Offset overwritten = divide_up(Offset(strip + 1) * height * op.new_ld, a.col_stride);
    const Int right = strip + 1 == strips ? a.cols : Int(min<Offset>(a.cols, overwritten));
    const Int rows = a.rows - strip * height;
    saved[strip] = {nullptr, rows, right - left, 1, rows};
    elements += size_t(rows) * (right - left);
  }
  const Workspace<T> memory(queue, elements, Contents::any);
  T *vacant = memory.data();
  for (int strip = 0; strip < strips; ++strip) {
    const Int top = strip * height, rows = min(height, a.rows - top);
    saved[strip].data = vacant;
    vacant += Offset(saved[strip].rows) * saved[strip].cols;
    Int left = 0;
    for (int earlier = 0; earlier < strip; ++earlier)
      left += saved[earlier].cols;
    scale_into(queue, op.alpha, a.block(top, left, a.rows - top, saved[strip].cols), saved[strip]);
    left = 0;
    for (int part = 0; part <= strip; left += saved[part++].cols)
      enqueue(queue,
              Lacpy<T>{whole(saved[part].block(top - part * height, 0, rows, saved[part].cols)),
                       destination.block(top, left, rows, saved[part].cols)});
    scale_into(queue, op.alpha, a.block(top, left, rows, a.cols - left),
               destination.block(top, left, rows, a.cols - left));
  }
}

} // namespace extensions_impl

template <class T> void plan(Queue &queue, const Imatcopy<T> &op, Int * /*info*/) {
  const Matrix<T> a = op.a;
  if (a.empty())
    return;
  if (op.alpha == T(0) || (a.col_stride == op.new_ld && !op.transposes))
    return extensions_impl::scale_into(queue, op.alpha, a, op.destination());
  if (a.col_stride == op.new_ld && a.rows == a.cols) {
    using Kernel = extensions_impl::SwapTilesKernel<T>;
    const Kernel kernel{op, unsigned(divide_up(a.rows, Kernel::side))};
    return queue.launch(kernel, Offset(kernel.tiles_down) * kernel.pairs_in_column());
  }
  extensions_impl::move_in_strips(queue, op);
}

MGPU_KERNEL(swap_tiles, extensions_impl::SwapTilesKernel<Scalar>)

} // namespace mgpu
