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
  // for_each_group(visit) calls visit(the place of its model, first problem, count).
  MixedTable(const Operation *models, Offset model_count, auto for_each_group)
      : model_count_(model_count) {
    Offset groups = 0;
    for_each_group([&](Offset model, Offset /*first*/, Offset count) {
      if (const Int order = order_of(models[model], count)) {
        ++groups;
        above_[order - 1] += count;
      }
    });
    for (Int order = largest_mixed_order - 1; order >= 0; --order)
      above_[order] += above_[order + 1];
    if (groups >= least_mixed_groups)
      memory_ = allocate_on_host<char>(bytes());
    if (memory_)
      fill(models, for_each_group);
  }

  Offset problems() const { return memory_ ? above_[0] : 0; }
  bool has(const Operation &model, Offset count) const {
    return memory_ && order_of(model, count) > 0;
  }

  const char *data() const { return memory_.get(); }
  size_t bytes() const {
    return model_count_ * sizeof(Operation) + above_[0] * sizeof(MixedMember);
  }

  // `copy` is data() on the GPU.
  void enqueue_all(Queue &queue, const char *copy, const Problems &problems, Int *infos) const {
    const auto *models = reinterpret_cast<const Operation *>(copy);
    const auto *members = reinterpret_cast<const MixedMember *>(models + model_count_);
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

  void fill(const Operation *models, auto for_each_group) {
    __builtin_memcpy(memory_.get(), models, model_count_ * sizeof(Operation));
    auto *members =
        reinterpret_cast<MixedMember *>(memory_.get() + model_count_ * sizeof(Operation));
    Offset placed[largest_mixed_order + 1] = {};
    for_each_group([&](Offset model, Offset first, Offset count) {
      if (const Int order = order_of(models[model], count))
        for (Offset problem = first; problem < first + count; ++problem)
          members[above_[order] + placed[order]++] = {uint32_t(model), uint32_t(problem)};
    });
  }

  Offset model_count_;
  Offset above_[largest_mixed_order + 1] = {}; // how many problems have a larger order
  HostArray<char> memory_;
};

} // namespace mgpu
