// trsm, trmm and Cholesky in one launch. A block has a tile of b. It takes in the other tiles of
// its strip of columns by gemm's main loop, and does the diagonal in shared memory. A solve waits
// only for the tiles that it needs next, so the products overlap the chain of substitutions. No
// block of the triangle is inverted, so the accuracy is that of substitution.
#pragma once

#include "kernels/blas/gemm/gemm_schedule.hpp"
#include "kernels/blas/gemm/tiles/gemm_block.hpp"
#include "kernels/blas/triangular/diagonal_tile.hpp"
#include "kernels/blas/triangular/narrow_triangle.hpp"
#include "kernels/blas/triangular/shared_triangle.hpp"
#include "kernels/groups/mailbox.hpp"
#include "kernels/operation/batch_launch.hpp"

namespace mgpu {
namespace triangular_impl {

using gemm_impl::Adjacent;

template <class T> constexpr GemmTiles square_tiles(Gpu gpu) {
  GemmTiles tiles = gemm_impl::tiles_of<T>(gpu, gemm_impl::TileSize::small);
  tiles.rows = tiles.cols = min(tiles.rows, tiles.cols);
  tiles.spares_registers = true;
  return tiles;
}

// What a tile tells those that wait for it. In a product it is done once it has read all of b.
enum TileState : uint32_t { pending, done, failed };

template <class T> struct TileLaunch {
  TriangleTiles<T> model;
  BatchSlice slice;
  bool is_batch; // or else the model has real addresses
  unsigned strips;
  uint32_t *words; // the counter of tickets, and then each one's TileState; null if none waits
};

template <class T, Gpu On, Adjacent AlongA, Adjacent AlongB> class TileOfTriangle {
public:
  static constexpr GemmTiles tiles = square_tiles<T>(On);
  static constexpr int order = tiles.rows,
                       threads = tiles.waves_down * tiles.waves_across * traits_of(On).wave_size;
  using Diagonal = DiagonalTile<T, order, threads>;
  static constexpr int shared_bytes =
      max<int>(sizeof(typename Diagonal::Shared), gemm_impl::slab_bytes<T>(tiles, AlongA, AlongB));

  // Tickets run through the rows of tiles in the order of the work, so a tile waits only for lower
  // ones. `turn` is the place of its row in that order.
  __device__ TileOfTriangle(const TileLaunch<T> &launch, unsigned ticket)
      : launch_(launch), in_turn_(launch.strips * unsigned(launch.slice.problems.count)),
        turn_(ticket / in_turn_), problem_(ticket % in_turn_ / launch.strips),
        strip_(ticket % launch.strips),
        op_(launch.is_batch ? launch.slice.of(launch.model, problem_) : launch.model),
        last_(int(divide_up(op_.b.rows, order)) - 1),
        earlier_(op_.work == TileWork::multiply ? last_ - int(turn_) : int(turn_)),
        top_(Int(op_.a.is_lower() ? earlier_ : last_ - earlier_) * order),
        rows_(int(min<Int>(order, op_.b.rows - top_))),
        cols_(int(min<Int>(order, op_.b.cols - Int(strip_) * order))) {}

  __device__ void run() const {
    const bool multiplies = op_.work == TileWork::multiply, is_unit = op_.a.unit;
    if (op_.work == TileWork::factor && strip_ < turn_)
      return;
    if (!block_.broadcast(int(launch_.slice.has(problem_)), 0))
      return announce(failed);
    const Diagonal diagonal(shared(), rows_, cols_);
    const auto load_triangle = [&] {
      const Matrix<const T> corner = op_.a.matrix.block(top_, top_, rows_, rows_);
      diagonal.template load_triangle<AlongA == Adjacent::span>(
          op_.a.is_lower() ? corner : corner.reversed(), is_unit, !multiplies && !is_unit);
    };
    load_tile();
    if (multiplies) {
      load_triangle();
      diagonal.multiply(is_unit);
    }
    if (earlier_ > 0 && !take_in_earlier_tiles())
      return announce(failed);

    int good = rows_;
    if (multiplies) {
      announce(done);
      for (unsigned turn = block_.rank(); turn < turn_; turn += threads)
        await(turn, strip_);
      block_.wait();
    } else if (is_pivot_tile()) {
      good = diagonal.factor();
    } else if (op_.work == TileWork::factor && !await_together(turn_, turn_, turn_)) {
      return announce(failed);
    } else {
      load_triangle();
      diagonal.solve(is_unit);
    }
    store_tile(good);
    if (good < rows_ && block_.rank() == 0)
      launch_.slice.report(problem_, op_.info_offset + top_ + good + 1);
    if (!multiplies)
      announce(good < rows_ ? failed : done);
  }

private:
  __device__ static auto &shared() {
    return *static_cast<typename Diagonal::Shared *>(target::block_memory<shared_bytes>());
  }
  __device__ bool is_pivot_tile() const { return op_.work == TileWork::factor && strip_ == turn_; }

  __device__ uint32_t *state_of(unsigned turn, unsigned strip) const {
    return launch_.words + 1 + (turn * in_turn_ + problem_ * launch_.strips + strip);
  }
  __device__ void announce(TileState state) const {
    block_.wait();
    if (launch_.words && block_.rank() == 0)
      target::fetch_add_release(state_of(turn_, strip_), state);
  }
  __device__ uint32_t await(unsigned turn, unsigned strip) const {
    uint32_t state = pending;
    while (state == pending)
      state = target::load_acquire(state_of(turn, strip));
    return state;
  }
  // Returns false if either tile failed.
  __device__ bool await_together(unsigned turn, unsigned strip, unsigned other_strip) const {
    uint32_t state = done;
    if (block_.rank() == 0)
      state = max(await(turn, strip), other_strip == strip ? 0 : await(turn, other_strip));
    return block_.broadcast(state, 0) == done;
  }

  // The tile of b, with its rows reversed for an upper triangle, which makes that a lower one.
  __device__ Matrix<T> in_order(Matrix<T> tile) const {
    return op_.a.is_lower() ? tile : tile.upside_down();
  }
  __device__ Matrix<T> stored_tile() const {
    return in_order(op_.b.block(top_, Int(strip_) * order, rows_, cols_));
  }
  using Copy = TileCopy<order, threads, AlongB == Adjacent::depth>;
  __device__ bool exists(int i, int j) const {
    return i < rows_ && j < cols_ && (i <= j || !is_pivot_tile());
  }
  __device__ T scaled(T x, bool is_due) const {
    return select(is_due && op_.alpha != T(1), op_.alpha * x, x);
  }

  __device__ void load_tile() const {
    Copy::load(
        stored_tile(), rows_, cols_, [&](int i, int j) { return exists(i, j); },
        [&](int i, int j, T x) { shared().b[i][j] = scaled(x, op_.work == TileWork::solve); });
    block_.wait();
  }

  // After a bad pivot, only the rows before it and that pivot are stored.
  __device__ void store_tile(int good) const {
    Copy::for_each(stored_tile(), rows_, cols_, [&](int i, int j, T *place) {
      if (exists(i, j) && (i < good || (i == good && j == good)))
        *place = scaled(shared().b[i][j], op_.work == TileWork::multiply);
    });
  }

  // Adds their product with the triangle's row of tiles, or subtracts it. A solve takes them in
  // runs that shrink towards the latest. The runs do not depend on what has arrived, so neither do
  // the bits. Returns false if one of the tiles failed.
  __device__ bool take_in_earlier_tiles() const {
    const bool adds = op_.work == TileWork::multiply;
    gemm_impl::WaveTile<gemm_impl::BlockAtom<T, traits_of(On).wave_size, tiles>, tiles> sums(
        block_.rank());
    using Sum = typename decltype(sums)::T;
    const auto signed_value = [&](auto x) { return select(adds, x, decltype(x)(0) - x); };
    const Matrix<T> own =
        in_order({&shared().b[0][0], rows_, order, Diagonal::pitch, 1})
            .block(sums.corner.row, sums.corner.col, rows_ - sums.corner.row, order);
    sums.for_each(sums.lane, own, [&](int i, int j, Sum &sum) {
      sum = convert<Sum>(signed_value(by_parts(own(i, j))));
    });
    block_.wait();

#pragma nounroll
    for (int from = 0, to = 0; from < earlier_; from = to) {
      to = adds || from + 1 == earlier_ ? earlier_ : earlier_ - max(1, (earlier_ - from) / 3);
      if (!adds && !await_together(to - 1, strip_, op_.work == TileWork::factor ? turn_ : strip_))
        return false;
      const Int first = Int(op_.a.is_lower() ? from : last_ + 1 - to) * order;
      const Int depth = min<Int>(Int(to - from) * order, op_.b.rows - first);
      gemm_impl::multiply_block<AlongA, AlongB>(
          block_, static_cast<T *>(target::block_memory<shared_bytes>()),
          op_.a.matrix.block(top_, first, rows_, depth),
          Matrix<const T>(op_.b.block(first, Int(strip_) * order, depth, cols_)), sums);
      block_.wait();
    }

    sums.for_each(sums.lane, own,
                  [&](int i, int j, Sum &sum) { own(i, j) = signed_value(convert<T>(sum)); });
    block_.wait();
    return true;
  }

  Block<threads> block_;
  const TileLaunch<T> &launch_;
  unsigned in_turn_, turn_, problem_, strip_;
  TriangleTiles<T> op_;
  int last_, earlier_; // rows of tiles: the last one's number, and those that this one takes in
  Int top_;
  int rows_, cols_;
};

template <class T, Adjacent AlongA, Adjacent AlongB> struct TriangleTilesKernel : TileLaunch<T> {
  static constexpr BlockShape shape(Gpu gpu) {
    const GemmTiles tiles = square_tiles<T>(gpu);
    const size_t diagonal = tiles.rows == 64 ? sizeof(typename DiagonalTile<T, 64, 64>::Shared)
                                             : sizeof(typename DiagonalTile<T, 32, 64>::Shared);
    return {tiles.waves_down * tiles.waves_across * traits_of(gpu).wave_size,
            max(int(diagonal), gemm_impl::slab_bytes<T>(tiles, AlongA, AlongB)), false, 3};
  }

  template <Gpu On> __device__ void run() const {
    using Tile = TileOfTriangle<T, On, AlongA, AlongB>;
    static_assert(Tile::shared_bytes == shape(On).shared_bytes);
    Tile(*this,
         this->words ? draw_ticket(Block<Tile::threads>(), this->words) : target::block_index())
        .run();
  }
};

template <class T> Offset tile_count(const Queue &queue, Int size) {
  return divide_up(size, square_tiles<T>(queue.gpu).rows);
}

// A failed pivot sets the info while the kernel runs. So a block does not test skip_if thread by
// thread as other kernels do, but as a whole, through its slice.
template <class T>
void launch_tiles(Queue &queue, const TriangleTiles<T> &op, const BatchSlice &slice,
                  bool is_batch) {
  using enum Adjacent;
  const Offset strips = tile_count<T>(queue, op.b.cols),
               blocks = tile_count<T>(queue, op.b.rows) * strips * slice.problems.count;
  const bool waits =
      tile_count<T>(queue, op.b.rows) > 1 || (op.work == TileWork::factor && strips > 1);
  const Workspace<uint32_t> words(queue, waits ? 1 + blocks : 0);
  const TileLaunch<T> launch{op, slice, is_batch, unsigned(strips), words.data()};
  const Int *const condition = queue.skip_if;
  queue.skip_if = is_batch ? condition : nullptr;
  const bool a_by_span = op.a.matrix.row_stride == 1, b_by_span = op.b.col_stride == 1;
  if (a_by_span && b_by_span)
    queue.launch(TriangleTilesKernel<T, span, span>{launch}, blocks);
  else if (a_by_span)
    queue.launch(TriangleTilesKernel<T, span, depth>{launch}, blocks);
  else if (b_by_span)
    queue.launch(TriangleTilesKernel<T, depth, span>{launch}, blocks);
  else
    queue.launch(TriangleTilesKernel<T, depth, depth>{launch}, blocks);
  queue.skip_if = condition;
}

} // namespace triangular_impl

// Each of a and b must have a row or column stride of 1.
template <class T> void plan(Queue &queue, const TriangleTiles<T> &op, Int *info) {
  using Narrow = triangular_impl::NarrowTriangleKernel<T, 16>;
  using Wider = triangular_impl::WiderTriangleKernel<T>;
  if (op.b.empty())
    return;
  if (op.work != TileWork::factor && op.b.rows <= Narrow::order)
    queue.launch(Narrow{op}, divide_up(op.b.cols, Narrow::threads));
  else if (op.work != TileWork::factor && op.b.rows <= Wider::order &&
           op.b.cols >= 64 * queue.processors)
    queue.launch(Wider{op}, divide_up(op.b.cols, Wider::threads));
  else if (op.work == TileWork::solve && op.b.rows <= op.order_in_shared_memory)
    triangular_impl::solve_in_shared_memory(queue, op);
  else
    triangular_impl::launch_tiles(queue, op, {{{}, 1, queue.skip_if}, info}, false);
}

template <class T> void plan(Queue &queue, const TriangleTilesBatch<T> &batch, Int *infos) {
  const Matrix<T> b = batch.model.b;
  const Offset tiles =
      triangular_impl::tile_count<T>(queue, b.rows) * triangular_impl::tile_count<T>(queue, b.cols);
  if (tiles > 0)
    for_each_slice(batch, infos, tiles * 256, [&](const BatchSlice &slice) {
      triangular_impl::launch_tiles(queue, batch.model, slice, true);
    });
}

MGPU_KERNEL(narrow, triangular_impl::NarrowTriangleKernel<Scalar, 16>)
MGPU_KERNEL(wider, triangular_impl::WiderTriangleKernel<Scalar>)
MGPU_KERNEL(shared, triangular_impl::SharedTriangleKernel<Scalar>)
MGPU_KERNEL(nn, triangular_impl::TriangleTilesKernel<Scalar, triangular_impl::Adjacent::span,
                                                     triangular_impl::Adjacent::depth>)
MGPU_KERNEL(nt, triangular_impl::TriangleTilesKernel<Scalar, triangular_impl::Adjacent::span,
                                                     triangular_impl::Adjacent::span>)
MGPU_KERNEL(tn, triangular_impl::TriangleTilesKernel<Scalar, triangular_impl::Adjacent::depth,
                                                     triangular_impl::Adjacent::depth>)
MGPU_KERNEL(tt, triangular_impl::TriangleTilesKernel<Scalar, triangular_impl::Adjacent::depth,
                                                     triangular_impl::Adjacent::span>)

} // namespace mgpu
