// Runs the dependent steps of a band's factorisation or solve, in a window that slides through a
// block's shared memory. Step k changes items k to k + reach, which are columns of the band or
// elements of a vector, and leaves item k finished.
//
// Many blocks can share the steps, since a dominant diagonal makes them forget their past. In a
// trial, each block starts some way before its own chunk, as if the matrix began there. Where it
// arrives with the very bits with which the chunk before ends, that seam holds. The chunks then run
// again and store. The first whose seam fails runs on to the end, so the result is the serial one.
//
// A Sweep has a Value type, `threads`, `loads_ahead`, `bytes(Gpu)`, `least_steps` for a trial, and
//   steps(), problems(), reach(), height()   the last counts an item's elements
//   steps_at_once(Gpu)
//   address(problem, item, e)                null outside the matrix
//   is_given(e)                              or else that element starts as 0
//   apply(window, memo)                      returns the steps done, which a failure cuts short
//   finished(window, done, j, e)             the value to store for an element of the window
// Its Memo lasts from one window to the next.
#pragma once

#include "backends/device/recompute.hpp"
#include "kernels/groups/grid.hpp"
#include "kernels/groups/loops.hpp"

namespace mgpu::banded_impl {

template <class T> struct Window {
  T *items; // at the start of the block's shared memory
  Int first;
  int steps;
  bool is_final; // not a trial
};

template <class Sweep> struct SlidingKernel {
  using T = typename Sweep::Value;
  static constexpr int threads = Sweep::threads;
  enum class Phase : uint8_t { trial, compare, store };
  // A chunk's copies of `reach` items: those at its start and its end, and the latter as given.
  enum Seam : uint8_t { arrived, left, given, seams };

  Sweep sweep;
  Int length, run_up;
  int chunks;
  T *copies;
  int *holds; // for each chunk
  Phase phase;

  static constexpr BlockShape shape(Gpu gpu) { return {threads, Sweep::bytes(gpu)}; }
  constexpr int seam_size() const { return sweep.reach() * sweep.height(); }

  template <Gpu On> __device__ void run() const {
    const Block<threads> block;
    const int own = target::block_index(), chunk = own % chunks, problem = own / chunks;
    const Int first = chunk * length;
    Run run = {first, sweep.steps(), chunk > 0 ? copy(own - 1, left) : nullptr, copy(own, arrived)};
    if (phase == Phase::store) {
      const int last = first_to_fail(own - chunk);
      if (chunk > last)
        return;
      if (chunk < last)
        run.end = first + length, run.beyond = copy(own, given);
    } else if (chunk + 1 == chunks) {
      return;
    } else if (phase == Phase::compare) {
      if (chunk > 0 && !have_same_bits(copy(own - 1, left), copy(own, arrived)))
        holds[own] = 0;
      return;
    } else {
      for (int e = block.rank(); e < seam_size(); e += threads)
        copy(own, given)[e] = read(as_given(problem, first + length, e));
      run = {max<Int>(0, first - run_up), first, nullptr, copy(own, arrived)};
    }
    bool has_succeeded = true;
#pragma nounroll
    for (int runs = phase == Phase::trial ? 2 : 1; runs > 0 && has_succeeded; --runs) {
      has_succeeded = slide<On>(problem, run);
      run = {first, first + length, chunk > 0 ? run.to : nullptr, copy(own, left)};
    }
    if (phase == Phase::trial && block.rank() == 0)
      holds[own] = has_succeeded;
  }

private:
  struct Run {
    Int first, end;
    const T *from; // the first items, or null for the given ones
    T *to;
    const T *beyond = nullptr; // the items from `end` on, where the next chunk overwrites them
  };

  __device__ T *copy(int chunk, Seam seam) const {
    return copies + (Offset(seam) * chunks * sweep.problems() + chunk) * seam_size();
  }
  __device__ static T read(const T *at) { return at ? by_parts(*at) : T(0); }
  // Element e of the items from `first` on.
  __device__ const T *as_given(int problem, Offset first, int e) const {
    const int item = e / sweep.height(), within = e - item * sweep.height();
    return sweep.is_given(within) ? sweep.address(problem, first + item, within) : nullptr;
  }

  __device__ bool have_same_bits(const T *one, const T *other) const {
    const auto *x = reinterpret_cast<const uint32_t *>(one),
               *y = reinterpret_cast<const uint32_t *>(other);
    uint32_t difference = 0;
    for (int i = target::block_rank(); i < seam_size() * int(sizeof(T) / 4); i += threads)
      difference |= x[i] ^ y[i];
    return difference == 0;
  }

  __device__ int first_to_fail(int origin) const {
    int first = chunks - 1;
    if (first == 0)
      return 0;
    for (int chunk = target::block_rank(); chunk < chunks - 1; chunk += threads)
      first = holds[origin + chunk] ? first : min(first, chunk);
    return Block<threads>().reduce(first, [](int a, int b) { return min(a, b); });
  }

  template <Gpu On> __device__ bool slide(int problem, Run run) const {
    T *const items = static_cast<T *>(target::block_memory<Sweep::bytes(On)>());
    const int height = sweep.height(), at_once = sweep.steps_at_once(On);
    typename Sweep::Memo memo = {};
#pragma nounroll
    for (Int first = run.first; first < run.end; run.from = run.to) {
      const Window<T> window{items, first, int(min<Int>(at_once, run.end - first)),
                             phase == Phase::store};
      const int size = window.steps * height + seam_size();
      const int thread = recomputed(target::block_rank()); // or CDNA runs out of scalar registers
      const int own_size =
          run.beyond ? int(min<Offset>(size, Offset(run.end - first) * height)) : size;
      read_ahead<Sweep::loads_ahead>(
          thread, size, threads,
          [&](int e) {
            return read(run.from && e < seam_size() ? run.from + e
                        : e < own_size              ? as_given(problem, first, e)
                                                    : run.beyond + (e - own_size));
          },
          [&](int e, T value) {
            if (e < size)
              items[e] = by_parts(value);
          });
      const int done = sweep.template apply<On>(window, memo);
      const bool is_end = done < window.steps || first + done == sweep.steps();
      for (int e = thread; e < size; e += threads) {
        const int j = e / height, within = e - j * height;
        if (j >= done && !is_end)
          run.to[e - done * height] = by_parts(items[e]);
        else if (T *const at = sweep.address(problem, Offset(first) + j, within);
                 at && window.is_final)
          *at = sweep.finished(window, done, j, within);
      }
      target::block_barrier();
      if (done < window.steps)
        return false;
      first += done;
    }
    return true;
  }
};

// `resident` blocks of the kernel fit the GPU.
template <class Sweep> void launch_sliding(Queue &queue, const Sweep &sweep, int resident) {
  using Kernel = SlidingKernel<Sweep>;
  using Phase = typename Kernel::Phase;
  const Int steps = sweep.steps(), room = resident / sweep.problems();
  // A trial that fails costs little but its launches, since the chunks within the run-up hold.
  const Int least_run_up = 32 + 4 * sweep.reach();
  const bool tries = room >= 16 && steps >= max<Int>(Sweep::least_steps, 2 * least_run_up);
  const Int length = tries ? max<Int>(8, divide_up(steps, room)) : max<Int>(steps, 1);
  const Int run_up =
      min<Int>(max(steps / 7 - length, least_run_up), max<Int>(length, 256 + 64 * sweep.reach()));
  const auto chunks = int(divide_up(steps, length));
  const Offset blocks = Offset(chunks) * sweep.problems();
  Kernel kernel{sweep, length, run_up, chunks, nullptr, nullptr, Phase::trial};
  const Workspace<typename Sweep::Value> copies(
      queue, blocks * kernel.seam_size() * (tries ? Kernel::seams : 1), Contents::any);
  const Workspace<int> holds(queue, tries ? blocks : 0, Contents::any);
  kernel.copies = copies.data(), kernel.holds = holds.data();
  for (const Phase phases[] = {Phase::trial, Phase::compare, Phase::store};
       const Phase phase : phases) {
    kernel.phase = phase;
    queue.launch(kernel, tries || phase == Phase::store ? blocks : 0);
  }
}

} // namespace mgpu::banded_impl
