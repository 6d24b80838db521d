// Runs a long recurrence in parallel, with the serial algorithm's own arithmetic.
//
// The steps are cut into chunks. A scan of the chunks' linear maps predicts the state at the start
// of each. Every chunk is then tried from there, and the predictions stand only if each chunk ends
// where the next starts, within rounding. Until then Newton's method corrects them, as in multiple
// shooting. If that fails too, the seams are repaired in turn, which at worst is the serial
// algorithm. So the result has the serial backward error, plus a few roundings at the seams.
//
// A value of the state is stored by the step that uses it. A seam's error then falls on the
// equation that made the value, whose terms bound it even if they cancel.
//
// A Recurrence has `steps` and `cols`, and
//   start(col)                            the first state
//   start_at(k)                           of a factorisation: the state if row k were the first
//   load(col, k)                          the inputs of step k
//   step(state, inputs, col, k, stores)   which may overwrite the inputs of steps k - 1 and k
//   finish(state, col, stores)            which stores what the last state holds
//   map_of(inputs)                        the step as a StepMap
//   predict(map, start, k)                the state before step k, from the product of the maps
#pragma once

#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"
#include "kernels/lapack/tridiagonal/step_map.hpp"

namespace mgpu::tridiagonal_impl {

template <class T> struct RecurrenceState {
  T a, b;
  Real<T> size_of_a = 0,
          size_of_b = 0; // of the terms whose sums they are, which bound their rounding
  T gain =
      T(1); // the derivative of `a` by its value at the chunk's start, or 0 if that is not known
  // For a `b` that the chunk before has stored: the size at which it would outweigh the other terms
  // of this chunk's first step. Otherwise negative.
  Real<T> room_for_b = -1;
  Int info = 0;
  // The most that cancellation has shrunk a pivot within the chunk, as a ratio to its terms.
  Real<T> least_pivot = 1;
};

template <class T> struct RecurrenceChunk {
  RecurrenceState<T> first, last;

  __device__ bool follows(const RecurrenceState<T> &end, Real<T> tolerance) const {
    const bool lacks_room = last.room_for_b >= 0 && last.room_for_b < end.size_of_b;
    return end.info == first.info && is_near(end.a, first.a, tolerance, end.size_of_a) &&
           is_near(end.b, first.b, tolerance, lacks_room ? last.room_for_b : end.size_of_b);
  }
};

// A thread has one chunk, whose states stay in its registers. A block has consecutive chunks of
// `across` columns, which share their loads of the matrix.
template <class T, class Recurrence> struct RecurrenceKernel {
  static constexpr int threads = 256, most_trials = 32;
  using State = RecurrenceState<T>;
  using Inputs = decltype(Recurrence{}.load(0, 0));
  using Map = decltype(Recurrence{}.map_of(Inputs{}));
  static constexpr bool is_light = sizeof(T) == 4 && !Recurrence::is_factorisation;
  static constexpr int ahead = is_light ? 8 : sizeof(Inputs) <= 40 ? 4 : 2;
  using Chunk = RecurrenceChunk<T>;
  struct Shared {
    union {
      Map maps[threads];
      State ends[threads];
    };
    Inputs last_inputs[threads]; // which the next chunk overwrites
  };

  Recurrence recurrence;
  Int length;      // of a chunk
  unsigned chunks; // of a column
  int across;      // a power of two
  unsigned blocks_each;
  Chunk *memory; // for the chunks that end a block, and for all in a repair
  Map *products; // of each block's maps, by column
  GridBarrier *barrier;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, sizeof(Shared), true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    const Real<T> tolerance =
        8 * square_root(Real<T>(max<Int>(length, 16))) * Limits<Real<T>>::epsilon;
    // A pivot below this may be an exact zero of the serial algorithm. It has to stay one, so the
    // seams must then agree to the bit, as those of a recurrence that forgets its past soon do.
    const Real<T> doubtful = 4 * min(Real<T>(chunks) * tolerance, square_root(tolerance));
    Place at = place();
    Chunk own = {};
    State before = {}; // the end of the chunk before
    bool is_settled = chunks == 1;
    unsigned misses = 0;
#pragma nounroll
    for (int trial = 0;; ++trial) {
      // The maps of a nearly singular matrix lose so many digits that Newton's method may go
      // astray. From the diagonal itself it falls steadily towards the pivots of a definite one.
      if (Recurrence::is_factorisation && !is_settled && trial == 2 && misses > chunks / 2)
        start_cold(at, own);
      else if (!is_settled)
        predict(grid, at, trial > 0, before, own);
      own.last = before = {}; // which frees their registers
      if (at.exists)
        own.last = run_chunk(at.chunk > 0 ? own.first : recurrence.start(at.col), at.col, at.chunk,
                             is_settled);
      if (is_settled) {
        if (at.exists && at.chunk + 1 == chunks && own.last.info != 0)
          *info = own.last.info;
        // Columns that are not cut may outnumber the threads.
        if (chunks > 1 || at.col >= recurrence.cols - grid.size())
          return;
        at.col += grid.size();
        continue;
      }
      const Real<T> least_pivot = pass_on_ends(grid, at, own.last, before);
      const Real<T> allowed = least_pivot > doubtful ? tolerance : 0;
      misses =
          grid.reduce(unsigned(at.exists && at.chunk > 0 && !own.follows(before, allowed)), plus);
      is_settled = misses == 0;
      if (!is_settled && trial + 1 == most_trials) {
        if (at.exists)
          stored(at.col, at.chunk) = own;
        grid.sync();
        repair(grid.block(), Recurrence::is_factorisation ? 0 : tolerance);
        grid.sync();
        if (at.exists)
          own.first = stored(at.col, at.chunk).first;
        is_settled = true;
      }
    }
  }

private:
  struct Place {
    Int col;
    unsigned chunk;
    bool exists;
  };
  __device__ int down() const { return threads >> __builtin_ctz(across); }
  __device__ int row() const { return target::block_rank() >> __builtin_ctz(across); }
  __device__ unsigned blocks_before() const { return target::block_index() % blocks_each; }
  __device__ Place place() const {
    const auto col =
        Int(target::block_index() / blocks_each * across + (target::block_rank() & (across - 1)));
    const unsigned chunk = blocks_before() * down() + row();
    return {col, chunk, col < recurrence.cols && chunk < chunks};
  }
  __device__ Chunk &stored(Int col, unsigned chunk) const {
    return memory[Offset(col) * chunks + chunk];
  }
  __device__ static Shared &shared() {
    return *static_cast<Shared *>(target::block_memory<sizeof(Shared)>());
  }

  // Calls use(k, inputs). The loads for the next steps are in flight meanwhile.
  template <class Use>
  MGPU_EARLY_INLINE __device__ void for_each_step(Int col, unsigned chunk, Use use) const {
    const Int first = Int(chunk) * length, end = first + min(length, recurrence.steps - first);
    if (first >= end)
      return;
    Inputs waiting[ahead];
#pragma unroll
    for (int next = 0; next < ahead; ++next)
      waiting[next] = recurrence.load(col, min(first + next, end - 1));
#pragma nounroll
    for (Int k = first; k < end; k += ahead) {
      // All at once, since a wait for one load is a wait for those after it too.
      Inputs arrived[ahead];
#pragma unroll
      for (int next = 0; next < ahead; ++next)
        arrived[next] = waiting[next];
      if (k + ahead < end) {
#pragma unroll
        for (int next = 0; next < ahead; ++next)
          waiting[next] = recurrence.load(col, min(k + next + ahead, end - 1));
      }
#pragma unroll
      for (int next = 0; next < ahead; ++next)
        if (k + next < end)
          use(k + next, arrived[next]);
    }
  }

  __device__ State run_chunk(State state, Int col, unsigned chunk, bool stores) const {
    const bool has_next = chunk + 1 < chunks;
    state.least_pivot = 1;
    state.gain = T(1);
    state.room_for_b = -1;
    for_each_step(col, chunk, [&](Int k, const Inputs &inputs) {
      Inputs valid = inputs;
      if (stores && has_next && k + 1 == Int(chunk + 1) * length)
        valid = shared().last_inputs[target::block_rank()];
      recurrence.step(state, valid, col, k, stores);
    });
    if (!has_next)
      recurrence.finish(state, col, stores);
    return state;
  }

  // Gives each chunk the end of the one before, and returns the least pivot of all.
  __device__ Real<T> pass_on_ends(const Grid<threads> &grid, Place at, const State &last,
                                  State &before) const {
    shared().ends[target::block_rank()] = last;
    if (at.exists && row() + 1 == down())
      stored(at.col, at.chunk).last = last;
    Real<T> least_pivot = 1;
    if constexpr (Recurrence::is_factorisation)
      least_pivot =
          grid.reduce(at.exists ? last.least_pivot : 1, [](auto a, auto b) { return min(a, b); });
    if (!Recurrence::is_factorisation && blocks_each > 1)
      grid.sync();
    grid.block().sync();
    if (row() > 0)
      before = shared().ends[target::block_rank() - across];
    else if (at.exists && at.chunk > 0)
      before = stored(at.col, at.chunk - 1).last;
    return least_pivot;
  }

  __device__ void start_cold(Place at, Chunk &own) const {
    if constexpr (Recurrence::is_factorisation)
      if (at.exists)
        own.first = recurrence.start_at(Int(at.chunk) * length);
  }

  // Sets the chunk's first state: from the steps' maps, or from the last trial. A correction is
  // what the chunk before would add to its end, once its own start is corrected.
  __device__ void predict(const Grid<threads> &grid, Place at, bool corrects, const State &before,
                          Chunk &own) const {
    Map map = Map::identity();
    if (at.exists && corrects) {
      map = Map::affine(own.last.gain,
                        select(at.chunk > 0, own.last.gain * (before.a - own.first.a), T(0)));
    } else if (at.exists) {
      for_each_step(at.col, at.chunk, [&](Int k, const Inputs &inputs) {
        map = recurrence.map_of(inputs).after(map, true);
        if (k + 1 == Int(at.chunk + 1) * length)
          shared().last_inputs[target::block_rank()] = inputs;
      });
    }
    map = product_before(grid, map, !corrects);
    if (!at.exists || at.chunk == 0)
      return;
    if (corrects) {
      State corrected = before;
      corrected.a = select(is_finite(abs1(map.offset())), before.a + map.offset(), before.a);
      own.first = corrected;
    } else {
      own.first = recurrence.predict(map, recurrence.start(at.col), Int(at.chunk) * length);
    }
  }

  // The product of the maps of a column's earlier chunks. A second scan in each block multiplies
  // those of the blocks before it.
  __device__ Map product_before(const Grid<threads> &grid, Map map, bool scales) const {
    Map *const scanned = shared().maps;
    const int thread = target::block_rank(), col = thread & (across - 1);
    Map *const of_blocks = products + (target::block_index() - blocks_before()) * across + col;
    Map earlier = Map::identity();
#pragma nounroll
    for (bool is_of_blocks = false;; is_of_blocks = true) {
      const int rows = is_of_blocks ? min<int>(down(), blocks_before()) : down();
      grid.block().sync();
      scanned[thread] = map;
#pragma nounroll
      for (int distance = 1; distance < rows; distance *= 2) {
        grid.block().sync();
        if (row() >= distance)
          map = map.after(scanned[thread - distance * across], scales);
        grid.block().sync();
        scanned[thread] = map;
      }
      grid.block().sync();
      if (is_of_blocks && rows > 0)
        earlier = earlier.after(scanned[(rows - 1) * across + col], scales);
      else if (!is_of_blocks && row() > 0)
        earlier = scanned[thread - across];
      if (is_of_blocks || blocks_each == 1)
        break;
      if (row() + 1 == down())
        of_blocks[blocks_before() * across] = map;
      grid.sync();
      const unsigned each = divide_up<unsigned>(blocks_before(), down());
      map = Map::identity();
#pragma nounroll
      for (unsigned block = row() * each; block < min((row() + 1) * each, blocks_before()); ++block)
        map = of_blocks[block * across].after(map, scales);
    }
    grid.block().sync();
    return earlier;
  }

  // The block finds the next chunk that does not start where the last ended. One thread goes on
  // from there, until it meets a prediction again.
  __device__ void repair(const Block<threads> &block, Real<T> tolerance) const {
    for (Int col = target::block_index(); col < recurrence.cols; col += target::block_count()) {
      const auto misses = [&](unsigned chunk) {
        return chunk < chunks &&
               !stored(col, chunk).follows(stored(col, chunk - 1).last, tolerance);
      };
#pragma nounroll
      for (unsigned next = 1; next < chunks;) {
        const unsigned own = next + block.rank();
        next = block.reduce(misses(own) ? own : next + threads,
                            [](unsigned a, unsigned b) { return min(a, b); });
#pragma nounroll
        for (; block.rank() == 0 && misses(next); ++next) {
          Chunk &chunk = stored(col, next);
          chunk.first = stored(col, next - 1).last;
          chunk.last = run_chunk(chunk.first, col, next, false);
        }
        next = block.broadcast(next, 0);
      }
    }
  }
};

template <class T, class Recurrence>
void launch_recurrence(Queue &queue, const Recurrence &recurrence, Int *info) {
  using Kernel = RecurrenceKernel<T, Recurrence>;
  const Int resident = min(queue.resident_blocks, GridBarrier::max_blocks);
  // A factorisation needs longer chunks, in which to forget a prediction's rounding.
  constexpr Int shortest = Recurrence::is_factorisation ? 8 : 4;
  const Int wanted = recurrence.steps < 4 * shortest ? 1 : divide_up(recurrence.steps, shortest);
  int side_by_side = 1;
  if constexpr (!Recurrence::is_factorisation)
    side_by_side = recurrence.x.col_stride == 1 ? 16 : 4;
  int across = max(power_of_two_for(recurrence.cols, side_by_side),
                   Kernel::threads / power_of_two_for(wanted, Kernel::threads));
  while (across < Kernel::threads && divide_up<Int>(recurrence.cols, across) > resident)
    across *= 2;
  if (4 * across > Kernel::threads) // so few chunks do not repay the three passes
    across = Kernel::threads;
  const Int down = Kernel::threads / across, groups = divide_up<Int>(recurrence.cols, across);
  // Chunks of twice the length take less time than barriers across the grid.
  const Int most_blocks = down == 1 || wanted <= 2 * down ? 1 : resident / groups;
  const Int length = max(shortest, divide_up(recurrence.steps, min(wanted, most_blocks * down)));
  const Int chunks = max<Int>(1, divide_up(recurrence.steps, length));
  const Int blocks_each = divide_up(chunks, down), blocks = min(groups * blocks_each, resident);
  const Workspace<GridBarrier> barrier(queue, blocks > 1 && chunks > 1 ? 1 : 0);
  const Workspace<typename Kernel::Chunk> memory(queue, chunks > 1 ? chunks * recurrence.cols : 0,
                                                 Contents::any);
  const Workspace<typename Kernel::Map> products(queue, blocks_each > 1 ? blocks * across : 0,
                                                 Contents::any);
  queue.launch(Kernel{recurrence, length, unsigned(chunks), across, unsigned(blocks_each),
                      memory.data(), products.data(), barrier.data(), info},
               blocks);
}

} // namespace mgpu::tridiagonal_impl
