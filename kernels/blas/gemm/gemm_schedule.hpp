// The schedule of a whole-GPU gemm: the tile size, the order of the tiles, and split-K.
#pragma once

#include "backends/core/tiles.hpp"
#include "backends/launch/queue.hpp"
#include "kernels/blas/gemm/gemm_trapezoid.hpp"

namespace mgpu::gemm_impl {

// A thin tile has half the columns of a small one, and most have twice the rows.
enum class TileSize : uint8_t { thin, small, large };

// Where it keeps the rows, it also serves to spread a small product over more processors.
template <class T> constexpr bool is_thin_tile_smallest(Gpu gpu) {
  return gpu == Gpu::sm_90 && !is_complex<T>;
}

template <class T> constexpr GemmTiles tiles_of(Gpu gpu, TileSize size) {
  const GpuTraits traits = traits_of(gpu);
  const TileChoice choice = is_complex<T>    ? traits.complex
                            : sizeof(T) == 8 ? traits.real_double
                                             : traits.real_single;
  GemmTiles tiles = size == TileSize::large ? choice.large : choice.small;
  if (size == TileSize::thin && is_thin_tile_smallest<T>(gpu)) {
    tiles.cols /= 2;
  } else if (size == TileSize::thin) {
    tiles.rows *= 2;
    tiles.waves_down *= 2;
    tiles.cols /= 2;
    tiles.waves_across /= 2;
    if ((gpu == Gpu::gfx900 || gpu == Gpu::gfx908) &&
        sizeof(T) == 16) // or a SIMD has registers for only one wave
      tiles.depth /= 2;
  }
  if (gpu == Gpu::gfx900 && is_complex<T> && sizeof(T) == 8) // or it spills
    tiles.depth /= 2;
  return tiles;
}

struct Corner {
  Int row, col;
};

template <class T> constexpr bool is_thin(Gpu gpu, const TrapezoidGemm<T> &product) {
  const GemmTiles thin = tiles_of<T>(gpu, TileSize::thin);
  return product.op.c.cols <= thin.cols && product.op.c.rows > thin.rows / 2;
}

// Whether every other line of complex doubles starts in the middle of a 32-byte sector. Their
// copies then move half as much again through L2, which already limits the small tiles.
template <class T> constexpr bool straddles_sectors(Matrix<const T> a) {
  return sizeof(T) == 16 && (a.row_stride == 1 ? a.col_stride : a.row_stride) % 2 != 0;
}

// The block swizzle: numbers the tiles of C column by column within horizontal bands, so that tiles
// that run at the same time share A and B in L2. In a trapezoid, a band has only the columns that
// reach the stored half.
class TileOrder {
public:
  template <class T>
  constexpr TileOrder(const TrapezoidGemm<T> &product, GemmTiles tiles)
      : rows_(tiles.rows), cols_(tiles.cols), down_(unsigned(divide_up(product.op.c.rows, rows_))),
        across_(unsigned(divide_up(product.op.c.cols, cols_))), half_(product.half),
        band_height_(half_ != Half::both && down_ <= 32 ? 1 : 12) {}

  constexpr Offset count() const {
    if (half_ == Half::both)
      return Offset(down_) * across_;
    Offset total = 0;
    for (unsigned top = 0; top < down_; top += band_height_)
      total += tiles_in_band(top);
    return total;
  }

  constexpr Corner operator[](unsigned tile) const {
    unsigned top = 0;
    if (half_ == Half::both) {
      top = tile / across_ / band_height_ * band_height_;
      tile -= top * across_;
    } else {
      for (; tile >= tiles_in_band(top); top += band_height_)
        tile -= tiles_in_band(top);
    }
    return {Int(top + tile % height(top)) * rows_, Int(first(top) + tile / height(top)) * cols_};
  }

private:
  constexpr unsigned height(unsigned top) const { return min(band_height_, down_ - top); }
  constexpr unsigned first(unsigned top) const {
    return half_ == Half::upper ? min<unsigned>(across_, top * rows_ / cols_) : 0;
  }
  constexpr unsigned end(unsigned top) const {
    return half_ == Half::lower
               ? min(across_, divide_up<unsigned>((top + height(top)) * rows_, cols_))
               : across_;
  }
  constexpr unsigned tiles_in_band(unsigned top) const {
    return height(top) * (end(top) - first(top));
  }

  int rows_, cols_;
  unsigned down_, across_;
  Half half_;
  unsigned band_height_; // 1 in a small trapezoid, so that it has no empty tiles
};

// The first `whole_tiles` tiles have a block each. The `split_tiles` of the last round, which would
// leave SMs or CUs idle, use split-K: each has `parts` blocks, and a second kernel adds the parts
// in order.
struct GemmSchedule {
  TileSize size;
  Offset whole_tiles, split_tiles;
  int parts;
  Int part_depth;

  constexpr Offset blocks() const { return whole_tiles + split_tiles * parts; }

  // Without all sizes, the tiles are small.
  template <class T>
  static GemmSchedule best(const Queue &queue, const TrapezoidGemm<T> &product,
                           bool has_all_sizes = true) {
    const Int depth = product.op.depth();
    const bool straddles = straddles_sectors(product.op.a) || straddles_sectors(product.op.b);
    const bool needs_thin = has_all_sizes && is_thin(queue.gpu, product);
    GemmSchedule best = {};
    double least_time = __builtin_inf();
    const auto consider = [&](const GemmSchedule &schedule) {
      double time = schedule.time<T>(queue, depth, straddles);
      if (schedule.size == TileSize::thin && !needs_thin)
        time = max(time, schedule.time_in_l2<T>(queue, depth));
      if (time < least_time) {
        least_time = time;
        best = schedule;
      }
    };
    const auto consider_tiles = [&](TileSize size, int blocks_per_processor) {
      const int least_part_depth = queue.tuned<T>(Knob::split_depth, 128);
      const GemmTiles tiles = tiles_of<T>(queue.gpu, size);
      const Offset count = TileOrder(product, tiles).count();
      consider({size, count, 0, 1, depth});
      const Offset at_once = queue.processors * blocks_per_processor, rest = count % at_once;
      // Several rounds of parts even out the processors' loads, where their sums are cheap to
      // store, or the parts stay deep. Those sums must fit the workspace that a GPU keeps.
      const int round_bytes = blocks_per_processor * tiles.rows * tiles.cols * sizeof(T);
      for (int rounds = 1; rounds <= 8 && rounds * round_bytes <= 384 << 10; ++rounds) {
        const Int least = rounds <= (size == TileSize::thin ? 4 : 1) ? least_part_depth : 1024;
        if (const Offset parts =
                min<Offset>(rounds * at_once / max<Offset>(rest, 1), depth / least);
            parts > 1) {
          const Int part_depth = divide_up(divide_up(depth, Int(parts)), tiles.depth) * tiles.depth;
          consider({size, count - rest, rest, int(divide_up(depth, part_depth)), part_depth});
        }
      }
    };
    if (has_all_sizes && is_thin_tile_smallest<T>(queue.gpu))
      consider_tiles(TileSize::thin, 3);
    else if (needs_thin)
      consider_tiles(TileSize::thin, is_complex<T> ? 4 : 2);
    if (!needs_thin)
      consider_tiles(TileSize::small, is_complex<T> ? 4 : 3);
    if (!needs_thin && has_all_sizes)
      consider_tiles(TileSize::large, 1);
    return best;
  }

  // A bound on time(), by the slabs that all blocks copy. L2 gives an SM a byte for each five
  // multiply-adds.
  template <class T> double time_in_l2(const Queue &queue, Int depth) const {
    const GemmTiles tiles = tiles_of<T>(queue.gpu, size);
    const auto bytes =
        double(whole_tiles + split_tiles) * double(depth) * (tiles.rows + tiles.cols) * sizeof(T);
    return 5 * bytes / queue.processors + adding_time<T>();
  }

  template <class T> double adding_time() const {
    return parts == 1 ? 0 : (size == TileSize::thin ? 1.5e6 : 3e6) / (is_complex<T> ? 4 : 1);
  }

  // The cost model, in multiply-adds of one SM or CU. Large tiles load less, but have no other
  // block to hide their prologue and epilogue behind. One small tile alone does not keep an SM
  // busy.
  template <class T> double time(const Queue &queue, Int depth, bool straddles) const {
    const bool is_large = size == TileSize::large;
    double efficiency = is_large ? 1 : queue.tuned<T>(Knob::small_tile_speed, 80) / 100.0;
    if (size == TileSize::thin && is_thin_tile_smallest<T>(queue.gpu))
      efficiency *= 0.87;
    if (size == TileSize::small && straddles)
      efficiency *= 0.9;
    const double overhead_depth = is_large ? 96 : 16;
    const auto depth_of = [&](Offset blocks, Int each) {
      const auto rounds = double(divide_up<Offset>(blocks, queue.processors));
      return (rounds == 1 && !is_large ? 1.5 : rounds) * (double(each) + overhead_depth);
    };
    const GemmTiles tiles = tiles_of<T>(queue.gpu, size);
    // The first round's sums stay in the cache.
    const auto later_rounds =
        double(max<Offset>(0, split_tiles * parts / queue.processors - (is_large ? 1 : 4)));
    const double total_depth = depth_of(whole_tiles, depth) +
                               depth_of(split_tiles * parts, part_depth) +
                               (size == TileSize::thin ? 0 : 128 * later_rounds);
    return total_depth * tiles.rows * tiles.cols / efficiency + adding_time<T>();
  }
};

} // namespace mgpu::gemm_impl
