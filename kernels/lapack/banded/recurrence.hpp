// Runs a long recurrence in parallel, with the serial algorithm's own arithmetic.
//
// The steps are cut into chunks. A scan of the chunks' linear maps predicts the state at the start
// of each. Every chunk is then tried from there, and the predictions stand only if each chunk ends
// where the next starts, within rounding. Until then Newton's method corrects them, as in multiple
// shooting. If that fails too, the seams are repaired in turn, which at worst is the serial
// algorithm. So the result has the serial backward error, plus a few roundings at the seams.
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
#include "kernels/groups/segment.hpp"
#include "kernels/lapack/banded/step_map.hpp"

namespace mgpu::banded_impl {

template <class T> struct RecurrenceState {
  T a, b;
  Real<T> size_of_a = 0,
          size_of_b = 0; // of the terms whose sums they are, which bound their rounding
  T gain =
      T(1); // the derivative of `a` by its value at the chunk's start, or 0 if that is not known
  Int info = 0;
  // The most that cancellation has shrunk a pivot within the chunk, as a ratio to its terms.
  Real<T> least_pivot = 1;

  __device__ bool leads_to(const RecurrenceState &next, Real<T> tolerance) const {
    const auto is_near = [&](T x, T y, Real<T> size) {
      return x == y || (is_finite(size) && abs1(x - y) <= tolerance * size) ||
             (__builtin_isnan(abs1(x)) && __builtin_isnan(abs1(y)));
    };
    return info == next.info && is_near(a, next.a, size_of_a) && is_near(b, next.b, size_of_b);
  }
};

template <class T, class Recurrence> struct RecurrenceKernel {
  static constexpr int threads = 256, ahead = sizeof(T) == 16 ? 4 : 8;
  static constexpr unsigned run_length = Segment::widest; // the chunks whose maps shuffles scan
  static constexpr int most_trials = 32;
  using State = RecurrenceState<T>;
  using Map = StepMap<T>;
  using Inputs = decltype(Recurrence{}.load(0, 0));
  struct Chunk {
    Map before; // the product of the earlier chunks of its run
    // At first its own map. Then, in a run's last chunk, the run's product, and after the scan that
    // of all earlier runs.
    Map of_run;
    State first, last;
    Inputs last_inputs; // which the next chunk overwrites
  };

  Recurrence recurrence;
  Int length;      // of a chunk
  unsigned chunks; // of a column
  Chunk *memory;
  GridBarrier *barrier;
  Int *info;

  static constexpr BlockShape shape(Gpu) { return {threads, threads * sizeof(Map), true}; }

  template <Gpu> __device__ void run() const {
    const Grid<threads> grid(barrier);
    const Real<T> tolerance =
        8 * square_root(Real<T>(max<Int>(length, 16))) * Limits<Real<T>>::epsilon;
    // A pivot below this may be an exact zero of the serial algorithm. It has to stay one, so the
    // seams must then agree to the bit, as those of a recurrence that forgets its past soon do.
    const Real<T> doubtful = 4 * min(Real<T>(chunks) * tolerance, square_root(tolerance));
    bool is_settled = chunks == 1;
    Offset misses = 0;
#pragma nounroll
    for (int trial = 0;; ++trial) {
      // The maps of a nearly singular matrix lose so many digits that Newton's method may go
      // astray. From the diagonal itself it falls steadily towards the pivots of a definite one.
      if (Recurrence::is_factorisation && !is_settled && trial == 2 && misses > chunks / 2)
        start_cold(grid);
      else if (!is_settled)
        predict(grid, trial > 0);
      Real<T> least_pivot = run_chunks(grid, is_settled);
      if (is_settled)
        return;
      if constexpr (Recurrence::is_factorisation) {
        least_pivot = grid.reduce(least_pivot, [](auto a, auto b) { return min(a, b); });
      } else {
        grid.sync();
      }
      const Real<T> allowed = least_pivot > doubtful ? tolerance : 0;
      misses = 0;
      for_each_chunk(grid, [&](Offset own, Int /*col*/, unsigned chunk) {
        misses += int(chunk > 0 && !memory[own - 1].last.leads_to(memory[own].first, allowed));
      });
      misses = grid.reduce(misses, plus);
      is_settled = misses == 0;
      if (!is_settled && trial + 1 == most_trials) {
        repair(grid.block(), Recurrence::is_factorisation ? 0 : tolerance);
        grid.sync();
        is_settled = true;
      }
    }
  }

private:
  // A column's chunks are padded to whole runs.
  __device__ unsigned slots() const {
    return chunks == 1 ? 1 : divide_up(chunks, run_length) * run_length;
  }

  // Calls visit(index) as often in all threads of a block, until they pass `count`. Runs of indices
  // are dealt out to the blocks in turn, since each processor's cache limits such scattered loads.
  template <class Visit>
  MGPU_EARLY_INLINE __device__ static void deal(const Grid<threads> &grid, Unsigned count,
                                                Visit visit) {
    const Unsigned thread = target::block_rank();
    const Unsigned in_round =
        (thread / run_length * target::block_count() + target::block_index()) * run_length +
        thread % run_length;
#pragma nounroll
    for (Unsigned done = 0; done < count; done += grid.size())
      visit(done + in_round);
  }
  // Calls visit(slot, col, chunk). Neighbouring threads take one chunk of several columns, and so
  // share their loads of the matrix.
  template <class Visit>
  MGPU_EARLY_INLINE __device__ void for_each_chunk(const Grid<threads> &grid, Visit visit) const {
    const auto cols = Unsigned(recurrence.cols);
    deal(grid, chunks * cols, [&](Unsigned index) {
      if (const Unsigned col = index % cols, chunk = index / cols; chunk < chunks)
        visit(Offset(col) * slots() + chunk, Int(col), unsigned(chunk));
    });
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
      for (int next = 0; next < ahead; ++next) {
        arrived[next] = waiting[next];
        waiting[next] = recurrence.load(col, min(k + next + ahead, end - 1));
      }
#pragma unroll
      for (int next = 0; next < ahead; ++next)
        if (k + next < end)
          use(k + next, arrived[next]);
    }
  }

  __device__ State run_chunk(Offset own, Int col, unsigned chunk, bool stores) const {
    State state = chunks > 1 ? memory[own].first : recurrence.start(col);
    const bool has_next = chunk + 1 < chunks;
    const Inputs saved = has_next ? memory[own].last_inputs : Inputs{};
    state.least_pivot = 1;
    state.gain = T(1);
    for_each_step(col, chunk, [&](Int k, const Inputs &inputs) {
      Inputs valid = inputs;
      if (has_next && k + 1 == Int(chunk + 1) * length)
        valid = saved;
      recurrence.step(state, valid, col, k, stores);
    });
    if (!has_next)
      recurrence.finish(state, col, stores);
    return state;
  }

  __device__ Real<T> run_chunks(const Grid<threads> &grid, bool stores) const {
    Real<T> least_pivot = 1;
    for_each_chunk(grid, [&](Offset own, Int col, unsigned chunk) {
      const State last = run_chunk(own, col, chunk, stores);
      least_pivot = min(least_pivot, last.least_pivot);
      if (!stores)
        memory[own].last = last;
      else if (chunk + 1 == chunks && last.info != 0)
        *info = last.info;
    });
    return least_pivot;
  }

  __device__ void start_cold(const Grid<threads> &grid) const {
    if constexpr (Recurrence::is_factorisation)
      for_each_chunk(grid, [&](Offset own, Int /*col*/, unsigned chunk) {
        memory[own].first = recurrence.start_at(Int(chunk) * length);
      });
  }

  // Sets each chunk's first state: from the steps' maps, or from the last trial. A correction is
  // what the chunk before would add to its end, once its own start is corrected.
  __device__ void predict(const Grid<threads> &grid, bool corrects) const {
    const bool is_projective = Recurrence::is_factorisation && !corrects;
    for_each_chunk(grid, [&](Offset own, Int col, unsigned chunk) {
      Map map = Map::identity();
      if (corrects) {
        map.m[0][0] = by_parts(memory[own].last.gain);
        if (chunk > 0)
          map.m[0][2] = map.m[0][0] * (memory[own - 1].last.a - memory[own].first.a);
      } else {
        Inputs last = {};
        for_each_step(col, chunk, [&](Int /*k*/, const Inputs &inputs) {
          map = recurrence.map_of(inputs).after(map, Recurrence::is_factorisation);
          last = inputs;
        });
        memory[own].last_inputs = last;
      }
      memory[own].of_run = map;
    });
    if (recurrence.cols > 1) // or each thread goes on with its own chunks
      grid.sync();
    const Unsigned count = Unsigned(slots()) * recurrence.cols;
    deal(grid, count, [&](Unsigned own) {
      Map map = Map::identity();
      if (own < count && own % slots() < chunks)
        map = memory[own].of_run;
      const Segment run(run_length);
#pragma nounroll
      for (int distance = 1; distance < run.size(); distance *= 2)
        if (const Map earlier = run.broadcast(map, max(run.rank() - distance, 0));
            run.rank() >= distance)
          map = map.after(earlier, is_projective);
      if (own >= count)
        return;
      if (run.rank() + 1 < run.size())
        memory[own + 1].before = map;
      else
        memory[own].of_run = map;
    });
    grid.sync();
    if (chunks > run_length) {
      for (Int col = target::block_index(); col < recurrence.cols; col += target::block_count())
        scan_runs(grid.block(), col, is_projective);
      grid.sync();
    }
    for_each_chunk(grid, [&](Offset own, Int col, unsigned chunk) {
      Map map = Map::identity();
      if (chunk % run_length > 0)
        map = memory[own].before;
      if (chunk >= run_length)
        map = map.after(memory[own | (run_length - 1)].of_run, is_projective);
      State first = recurrence.start(col);
      if (chunk > 0 && corrects) {
        first = memory[own - 1].last;
        first.a = select(is_finite(abs1(map.m[0][2])), first.a + map.m[0][2], first.a);
      } else if (chunk > 0) {
        first = recurrence.predict(map, first, Int(chunk) * length);
      }
      memory[own].first = first;
    });
    if (corrects) // the trial overwrites the ends that these have read
      grid.sync();
  }

  // A thread multiplies the maps of some runs, and the block scans those products.
  __device__ void scan_runs(const Block<threads> &block, Int col, bool is_projective) const {
    Map *products = static_cast<Map *>(target::block_memory<threads * sizeof(Map)>());
    const auto of_run = [&](unsigned run) -> Map & {
      return memory[Offset(col) * slots() + (run + 1) * run_length - 1].of_run;
    };
    const unsigned runs = slots() / run_length, each = divide_up<unsigned>(runs, threads),
                   first = block.rank() * each, end = min(first + each, runs);
    Map map = Map::identity();
    for (unsigned run = first; run < end; ++run)
      map = of_run(run).after(map, is_projective);
#pragma nounroll
    for (int distance = 1; distance < threads && distance * each < runs; distance *= 2) {
      products[block.rank()] = map;
      block.wait();
      if (block.rank() >= distance)
        map = map.after(products[block.rank() - distance], is_projective);
      block.wait();
    }
    products[block.rank()] = map;
    block.wait();
    map = Map::identity();
    if (block.rank() > 0)
      map = products[block.rank() - 1];
    block.wait();
    for (unsigned run = first; run < end; ++run) {
      const Map own = of_run(run);
      of_run(run) = map;
      map = own.after(map, is_projective);
    }
  }

  // The block finds the next chunk that does not start where the last ended. One thread goes on
  // from there, until it meets a prediction again.
  __device__ void repair(const Block<threads> &block, Real<T> tolerance) const {
    for (Int col = target::block_index(); col < recurrence.cols; col += target::block_count()) {
      const Offset origin = Offset(col) * slots();
      const auto misses = [&](unsigned chunk) {
        return chunk < chunks &&
               !memory[origin + chunk - 1].last.leads_to(memory[origin + chunk].first, tolerance);
      };
#pragma nounroll
      for (unsigned next = 1; next < chunks;) {
        const unsigned own = next + block.rank();
        next = block.reduce(misses(own) ? own : next + threads,
                            [](unsigned a, unsigned b) { return min(a, b); });
#pragma nounroll
        for (; block.rank() == 0 && misses(next); ++next) {
          memory[origin + next].first = memory[origin + next - 1].last;
          memory[origin + next].last = run_chunk(origin + next, col, next, false);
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
  constexpr Int run = Kernel::run_length, shortest = Recurrence::is_factorisation ? 16 : 8;
  const Int most = resident * Kernel::threads / recurrence.cols / run * run;
  const Int length = max(shortest, divide_up(recurrence.steps, max<Int>(most, 1)));
  const Int chunks = recurrence.steps < 4 * length ? 1 : divide_up(recurrence.steps, length);
  const Offset count = Offset(chunks == 1 ? 1 : divide_up(chunks, run) * run) * recurrence.cols;
  const Offset blocks =
      min<Offset>(resident, count <= Kernel::threads ? 1 : divide_up<Offset>(count, 64));
  const Workspace<GridBarrier> barrier(queue, blocks > 1 ? 1 : 0);
  const Workspace<typename Kernel::Chunk> memory(queue, chunks > 1 ? count : 0, Contents::any);
  queue.launch(Kernel{recurrence, chunks > 1 ? length : recurrence.steps, unsigned(chunks),
                      memory.data(), barrier.data(), info},
               blocks);
}

} // namespace mgpu::banded_impl
