// The order of panels and trailing updates in a whole-GPU factorisation.
#pragma once

#include "backends/launch/queue.hpp"

namespace mgpu {

// The columns of a panel. A thread's registers must hold its own row of the panel, and the pivot
// row.
template <class T> constexpr int panel_width = sizeof(T) < 16 ? 32 : 16;

constexpr int panel_threads = 256; // in a block

// A panel with more rows than the GPU has resident threads is narrower, and each has several rows.
template <class T> constexpr int panel_width_for(int rows_each) {
  return rows_each == 1 ? panel_width<T> : 2 * panel_width<T> / rows_each;
}

// Calls use.operator()<RowsEach>() with the least that holds a panel of `rows` in `blocks` blocks,
// or with 0 if none does.
auto with_rows_each(Int rows, Int blocks, auto use) {
  const Int needed = divide_up(rows, blocks * panel_threads);
  return needed <= 1    ? use.template operator()<1>()
         : needed <= 4  ? use.template operator()<4>()
         : needed <= 16 ? use.template operator()<16>()
                        : use.template operator()<0>();
}

// The widest panel whose rows fit the registers of `blocks` blocks. If none does, the narrowest,
// since later panels have fewer rows and may fit.
template <class T> Int widest_panel(Int rows, Int blocks) {
  return with_rows_each(rows, blocks, []<int RowsEach>() {
    return panel_width_for<T>(RowsEach > 0 ? RowsEach : 16);
  });
}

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
void for_each_panel(const Queue &queue, Int rows, Int width, Int begin, Int count, Int end,
                    Factor factor, Update update) {
  constexpr Int deepest = 1024;
  const Offset cached_bytes =
      Offset(queue.processors) * queue.tuned<T>(Knob::panel_cache, 128) * 1024;
  for (Int first = begin; first < begin + count;) {
    const Int left = begin + count - first;
    const bool is_cached = Offset(rows - first) * (end - first) <= cached_bytes / Offset(sizeof(T));
    const Int run = min(left, is_cached ? width : min(deepest, divide_up(left, 2 * width) * width));
    if (run <= width)
      factor(first, run);
    else
      for_each_panel<T>(queue, rows, width, first, run, first + run, factor, update);
    update(FactoredRange{begin, first, first + run, end});
    first += run;
  }
}

} // namespace mgpu
