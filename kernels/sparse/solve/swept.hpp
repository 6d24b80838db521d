// A sweep's workspace, and its lanes for each row.
#pragma once

#include "kernels/sparse/solve/sweep.hpp"

namespace mgpu::solve_impl {

template <class Rule> class Swept {
public:
  SweepKernel<Rule> kernel = {};

  Swept(Queue &queue, const Rule &rule, const Pattern &a, const Schedule &schedule, Int columns)
      : memory_(queue, sizeof(SweepState) + sizeof(Box) * a.rows * columns) {
    const int wave_size = traits_of(queue.gpu).wave_size;
    int along = lanes_per_row(a, wave_size, RowWidths::per_lane);
    // A small matrix would leave threads idle, so its rows get more lanes.
    while (along < 8 && Offset(a.rows) * columns * along < Offset(queue.processors) * 512)
      along *= 2;
    const int across = power_of_two_for(columns, min(kernel.most_across, wave_size / along));
    kernel = {{rule, a, schedule, columns,
               reinterpret_cast<Box *>(memory_.data() + sizeof(SweepState)),
               reinterpret_cast<SweepState *>(memory_.data())},
              {along, wave_size / across},
              across};
    const Offset parts = divide_up(4 * resident(queue), tiles()); // of the columns
    kernel.repeats = Int(divide_up(divide_up<Offset>(columns, across), parts));
  }

  Offset tiles() const {
    return divide_up<Offset>(Offset(kernel.a.rows) * kernel.along.usual * kernel.across,
                             kernel.threads);
  }
  Offset blocks_for(const Queue &queue, Offset tiles) const {
    return min(tiles * kernel.tickets_each(kernel.repeats), resident(queue));
  }
  void sweep_without_plan(Queue &queue) const { queue.launch(kernel, blocks_for(queue, tiles())); }

private:
  using Box = WriteOnce<typename Rule::Value>;

  static Offset resident(const Queue &queue) { return Offset(4) * queue.processors; }

  Workspace<char> memory_;
};

} // namespace mgpu::solve_impl
