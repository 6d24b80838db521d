// The order in which a factorisation on a whole GPU takes its columns.
#pragma once

#include "backends/launch/queue.hpp"

namespace mgpu {

// A thread holds a row of so many columns, and the pivot's row must fit its registers too.
template <class T> constexpr int panel_width = sizeof(T) < 16 ? 32 : 16;

// Columns that have just been factored, from `first` to `next`, among those from `begin` to `end`.
struct FactoredRange {
  Int begin, first, next, end;

  constexpr Int count() const { return next - first; }
};

// Factors `count` columns from `begin`, and updates those up to `end`, in a matrix with so many
// rows. It calls factor(first, count) for a panel, and update(factored) for the columns beside it
// or beside a run of panels. Halving makes the updates deep, which pays once they outgrow the
// cache.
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
