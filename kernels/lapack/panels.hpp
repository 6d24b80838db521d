// The order of panels and trailing updates in a whole-GPU LU or Cholesky factorisation.
#pragma once

#include "backends/launch/queue.hpp"

namespace mgpu {

// The columns of a panel. A thread's registers must hold its own row of the panel, and the pivot
// row.
template <class T> constexpr int panel_width = sizeof(T) < 16 ? 32 : 16;

// The columns from `first` to `next` have just been factored. They lie within those from `begin` to
// `end`, the rest of which now need their update.
struct FactoredRange {
  Int begin, first, next, end;

  constexpr Int count() const { return next - first; }
};

// Factors `count` columns from `begin`, and updates the columns up to `end`, in a matrix of `rows`
// rows. It calls factor(first, count) for each panel, and update(range) after each panel or run of
// panels.
//
// While the trailing matrix fits the cache, this is right-looking, one panel at a time. A larger
// one is halved recursively, which gives the updates a larger K and so less traffic.
template <class T, class Factor, class Update>
void for_each_panel(const Queue &queue, Int rows, Int begin, Int count, Int end, Factor factor,
                    Update update) {
  constexpr Int width = panel_width<T>, deepest = 1024;
  const Offset cached_bytes =
      Offset(queue.processors) * queue.tuned<T>(Knob::panel_cache, 128) * 1024;
  for (Int first = begin; first < begin + count;) {
    const Int left = begin + count - first;
    const bool is_cached = Offset(rows - first) * (end - first) <= cached_bytes / Offset(sizeof(T));
    const Int run = min(left, is_cached ? width : min(deepest, divide_up(left, 2 * width) * width));
    if (run <= width)
      factor(first, run);
    else
      for_each_panel<T>(queue, rows, first, run, first + run, factor, update);
    update(FactoredRange{begin, first, first + run, end});
    first += run;
  }
}

} // namespace mgpu
