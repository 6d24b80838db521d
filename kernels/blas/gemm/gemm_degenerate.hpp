// Whole-GPU products of which a block's tile would be almost empty, since K is tiny, or M and N
// are.
#pragma once

#include "backends/device/streaming.hpp"
#include "kernels/blas/gemm/gemm_group.hpp"
#include "kernels/blas/gemm/gemm_schedule.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/operation/row_sums_gpu.hpp"

namespace mgpu::gemm_impl {

// An update of low rank, which is bound by its pass over C. A thread keeps its row of A in
// registers, and its block keeps `width` columns of B in shared memory. C lies by columns.
template <class T> struct ShallowProductKernel {
  static constexpr int threads = 128, narrowest = 16, widest = 64, ahead = sizeof(T) == 16 ? 4 : 8;
  static constexpr int deepest = sizeof(T) == 16 ? 16 : 24, run_depth = is_complex<T> ? 2 : 4;
  TrapezoidGemm<T> product;
  unsigned down;
  int width; // a multiple of `ahead`

  // Past a depth of 16, tiles are faster until C is far larger than the cache.
  static bool suits(const Queue &queue, const Gemm<T> &op) {
    const bool is_large = Offset(op.c.rows) * op.c.cols / 5 >= queue.cached_elements<double>();
    return 0 < op.depth() && op.depth() <= (is_large ? deepest : 16) && op.c.rows >= threads / 2;
  }
  static constexpr BlockShape shape(Gpu) {
    return {threads, widest * deepest * sizeof(T), false, 4};
  }

  template <Gpu On> __device__ void run() const {
    const Gemm<T> &op = product.op;
    const Offset top = Offset(target::block_index() % down) * threads;
    const Offset left = Offset(target::block_index() / down) * width;
    if (!product.changes(top + threads - 1, left) && !product.changes(top, left + width - 1))
      return;
    const int thread = target::block_rank(), depth = int(op.a.cols);
    const int cols = int(min<Offset>(width, op.c.cols - left));
    const Offset i = min<Offset>(top + thread, op.c.rows - 1);
    T a[deepest];
#pragma unroll
    for (int p = 0; p < deepest; ++p)
      a[p] = p < depth ? by_parts(op.a(i, p)) : T(0);
    T *const b = static_cast<T *>(
        __builtin_assume_aligned(target::block_memory<shape(On).shared_bytes>(), 16));
    read_ahead<4, int>(
        thread, width * deepest, threads,
        [&](int e) {
          const int p = e % deepest, j = e / deepest;
          return p < depth && j < cols ? by_parts(op.b(p, left + j)) : T(0);
        },
        [&](int e, T value) {
          if (e < width * deepest)
            b[e] = op.b.as_read(value);
        });
    target::block_barrier();
    if (top + thread >= op.c.rows)
      return;
#pragma unroll
    for (T &each : a)
      each = op.a.as_read(each);

    // The thread changes the block's columns from `least` to `end`.
    const auto diagonal = int(max<Offset>(-1, min<Offset>(cols, i - left)));
    const int least = product.half == Half::upper ? diagonal : 0;
    const int end = product.half == Half::lower ? min(cols, diagonal + 1) : cols;
#pragma nounroll
    for (int first = 0; first < cols; first += ahead) {
      T *const c = op.c.data + (i + (left + first) * op.c.col_stride);
      T old[ahead] = {}, sums[ahead] = {};
#pragma unroll
      for (int j = 0; j < ahead; ++j)
        if (op.beta != T(0) && least <= first + j && first + j < end)
          old[j] = by_parts(c[j * op.c.col_stride]);
#pragma unroll
      for (int start = 0; start < deepest; start += run_depth)
        if (start < depth)
#pragma unroll
          for (int j = 0; j < ahead; ++j)
#pragma unroll
            for (int p = start; p < start + run_depth; ++p)
              sums[j] = multiply_add(a[p], by_parts(b[(first + j) * deepest + p]), sums[j]);
#pragma unroll
      for (int j = 0; j < ahead; ++j)
        if (least <= first + j && first + j < end)
          store_whole(c + j * op.c.col_stride, scale_and_add(op.beta, old[j], op.alpha * sums[j]));
    }
  }
};

template <class T> void launch_shallow_product(Queue &queue, const TrapezoidGemm<T> &product) {
  using Kernel = ShallowProductKernel<T>;
  const Matrix<T> c = product.op.c;
  const Offset down = divide_up(c.rows, Kernel::threads);
  const Offset to_fill_gpu = down * c.cols / (32 * queue.processors);
  const int width = max(Kernel::narrowest, power_of_two_for(to_fill_gpu, Kernel::widest));
  queue.launch(Kernel{product, unsigned(down), width}, down * divide_up(c.cols, width));
}

// Split-K for a small C, such as the Gram matrix of a few long vectors. Each wave takes a piece of
// K for one tile, straight from global memory, and a block adds up its waves' sums.
template <class T> struct DeepProductKernel {
  static constexpr int side = 16, area = side * side, threads = area;
  Gemm<T> op;
  unsigned down, tiles;
  Int piece_depth;
  T *partial_sums; // the tiles of the first blocks, then those of the next, and so on

  static constexpr bool suits(const Gemm<T> &op) {
    return op.depth() >= 4096 && Offset(op.c.rows) + op.c.cols <= 3 * side;
  }
  static constexpr int waves(Gpu gpu) { return threads / traits_of(gpu).wave_size; }
  static constexpr BlockShape shape(Gpu gpu) {
    return {threads, waves(gpu) * area * int(sizeof(T))};
  }

  template <Gpu On> __device__ void run() const {
    constexpr int lanes = traits_of(On).wave_size;
    using Atom = BlockAtom<T, lanes, tiles_of<T>(On, TileSize::small)>;
    T *const of_waves = static_cast<T *>(target::block_memory<shape(On).shared_bytes>());
    const int thread = target::block_rank(), wave = thread / lanes, lane = thread % lanes;
    const unsigned block = target::block_index(), tile = block % tiles;
    const Offset start = (Offset(block / tiles) * waves(On) + wave) * piece_depth;
    const auto first = Int(min<Offset>(start, op.a.cols));
    const Int depth = min(piece_depth, op.a.cols - first);
    const Gemm<T> piece{T(1), op.a.block(0, first, op.a.rows, depth),
                        op.b.block(first, 0, depth, op.b.cols), T(0), op.c};
    multiply_tile<Tile<Atom, side, side>, steps_ahead<Atom>>(
        piece, lane, Int(tile % down * side), Int(tile / down * side),
        [&](const auto &sums, Matrix<T> /*c*/) {
          sums.write(lane, T(1), T(0), Matrix<T>{of_waves + wave * area, side, side, 1, side});
        });
    target::block_barrier();
    T sum = by_parts(of_waves[thread]);
#pragma unroll
    for (int other = 1; other < waves(On); ++other)
      sum = sum + of_waves[other * area + thread];
    partial_sums[Offset(block) * area + thread] = by_parts(sum);
  }
};

// Finishes the sums of that kernel's tiles. `a` has only their number of elements.
template <class T> struct DeepProductTerms {
  using Sum = T;
  Band<const T> a;
  TrapezoidGemm<T> product;
  unsigned down;

  static constexpr T combine(T a, T b) { return a + b; }
  __device__ void finish(Offset element, T sum) const {
    constexpr unsigned side = DeepProductKernel<T>::side;
    const unsigned tile = unsigned(element) / (side * side), within = element % (side * side);
    const Offset i = tile % down * side + within % side, j = tile / down * side + within / side;
    if (product.has_element(i, j))
      product.finish(i, j, sum);
  }
};

template <class T> void launch_deep_product(Queue &queue, const TrapezoidGemm<T> &product) {
  using Kernel = DeepProductKernel<T>;
  const Gemm<T> &op = product.op;
  const auto down = unsigned(divide_up(op.c.rows, Kernel::side));
  const auto tiles = down * unsigned(divide_up(op.c.cols, Kernel::side));
  const int waves = Kernel::waves(queue.gpu);
  const auto wanted = Int(divide_up(4 * unsigned(queue.processors), tiles) * waves);
  const Int piece_depth = divide_up(divide_up(op.depth(), wanted), 32) * 32;
  const Int parts = divide_up(divide_up(op.depth(), piece_depth), waves);
  const auto elements = Int(tiles * Kernel::area);
  const Workspace<T> sums(queue, size_t(parts) * elements, Contents::any);
  queue.launch(Kernel{op, down, tiles, piece_depth, sums.data()}, parts * tiles);
  add_partial_sums(queue, DeepProductTerms<T>{{{nullptr, elements, 0, 1, 0}}, product, down},
                   sums.data(), parts);
}

} // namespace mgpu::gemm_impl
