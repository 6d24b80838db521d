// Gathers the small groups of a grouped batch, so that they take a few launches and not one each.
#pragma once

#include "backends/launch/queue.hpp"
#include "frontends/host/batch/host_array.hpp"
#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// With fewer groups, their own launches cost less than the table's upload.
constexpr Offset least_mixed_groups = 6;

// The groups' models, and then their problems from the largest order to the least.
template <IsMixable Operation> class MixedTable {
public:
  // for_each_group(visit) calls visit(model, first problem, count).
  explicit MixedTable(auto for_each_group) {
    for_each_group([&](const Operation &model, Offset /*first*/, Offset count) {
      if (const Int order = order_of(model, count)) {
        ++groups_;
        above_[order - 1] += count;
      }
    });
    for (Int order = largest_mixed_order - 1; order >= 0; --order)
      above_[order] += above_[order + 1];
    if (groups_ >= least_mixed_groups)
      memory_ = allocate_on_host<char>(bytes());
    if (memory_)
      fill(for_each_group);
  }

  bool is_empty() const { return !memory_; }
  bool has(const Operation &model, Offset count) const {
    return memory_ && order_of(model, count) > 0;
  }

  const char *data() const { return memory_.get(); }
  size_t bytes() const { return groups_ * sizeof(Operation) + above_[0] * sizeof(MixedMember); }

  // `copy` is data() on the GPU.
  void enqueue_all(Queue &queue, const char *copy, const Problems &problems, Int *infos) const {
    const auto *models = reinterpret_cast<const Operation *>(copy);
    const auto *members = reinterpret_cast<const MixedMember *>(models + groups_);
    const Batch<Operation> all{*reinterpret_cast<const Operation *>(data()), problems};
    for (Int order = largest_mixed_order; order >= least_mixed_order; order /= 2) {
      const Offset first = above_[order], end = above_[order > least_mixed_order ? order / 2 : 0];
      enqueue(queue, MixedBatch<Operation>{order, all, models, members + first, end - first},
              infos);
    }
  }

private:
  static Int order_of(const Operation &model, Offset count) {
    const Int order = model.mixed_order(count);
    return order <= largest_mixed_order && count <= largest_mixed_group ? order : 0;
  }

  void fill(auto for_each_group) {
    auto *models = reinterpret_cast<Operation *>(memory_.get());
    auto *members = reinterpret_cast<MixedMember *>(models + groups_);
    Offset placed[largest_mixed_order + 1] = {};
    uint32_t group = 0;
    for_each_group([&](const Operation &model, Offset first, Offset count) {
      const Int order = order_of(model, count);
      if (order == 0)
        return;
      for (Offset problem = first; problem < first + count; ++problem)
        members[above_[order] + placed[order]++] = {group, uint32_t(problem)};
      models[group++] = model;
    });
  }

  Offset groups_ = 0;
  Offset above_[largest_mixed_order + 1] = {}; // how many problems have a larger order
  HostArray<char> memory_;
};

} // namespace mgpu
