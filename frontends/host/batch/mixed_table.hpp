// Gathers the small groups of a grouped batch, so that they take a few launches and not one each.
#pragma once

#include "backends/launch/queue.hpp"
#include "frontends/host/batch/groups.hpp"
#include "frontends/host/batch/host_array.hpp"
#include "kernels/operation/mixed_batch.hpp"

namespace mgpu {

// With fewer groups, their own launches cost less than the table's upload.
constexpr Offset least_mixed_groups = 6;

// The groups' models, and then their problems from the largest order to the least. It is empty if
// too few groups suit it, or the host is out of memory.
template <class Call>
  requires IsMixable<decltype(Call{}.operation())>
class MixedTable {
  using Operation = decltype(Call{}.operation());

public:
  // Of `size` problems from `start` on.
  MixedTable(const Groups<Call> &groups, Offset start, Offset size)
      : groups_(groups), start_(start), size_(size),
        orders_(allocate_on_host<uint16_t>(groups.count)),
        memory_(allocate_on_host<char>(bytes_for(min(size, groups.count * largest_mixed_group)))) {
    if (!orders_ || !memory_)
      return;
    for (Offset i = 0; i < groups_.model_count; ++i)
      models()[i] = groups.models[i].operation();
    if (count_by_order() >= least_mixed_groups)
      place_members();
  }

  Offset problems() const { return problems_; }
  // As Groups::for_each_within, for the groups that are not in the table.
  void for_each_left_out(auto visit) const {
    if (problems_ < size_)
      groups_.for_each_within(start_, size_, [&](const Group<Call> &group, auto... share) {
        if (problems_ == 0 || order_of(group) == 0)
          visit(group, share...);
      });
  }

  const char *data() const { return memory_.get(); }
  size_t bytes() const { return bytes_for(problems_); }

  // `copy` is data() on the GPU.
  void enqueue_all(Queue &queue, const char *copy, const Problems &problems,
                   ResultOf<Operation> *results) const {
    const auto *models = reinterpret_cast<const Operation *>(copy);
    const auto *members = reinterpret_cast<const MixedMember *>(models + groups_.model_count);
    const Batch<Operation> all{this->models()[0], problems};
    for (Int order = largest_mixed_order; order >= least_mixed_order; order /= 2) {
      const Offset first = above_[order], end = above_[order > least_mixed_order ? order / 2 : 0];
      enqueue(queue, MixedBatch<Operation>{order, all, models, members + first, end - first},
              results);
    }
  }

private:
  Operation *models() const { return reinterpret_cast<Operation *>(memory_.get()); }
  uint16_t &order_of(const Group<Call> &group) const { return orders_[&group - groups_.each]; }
  size_t bytes_for(Offset members) const {
    return groups_.model_count * sizeof(Operation) + members * sizeof(MixedMember);
  }

  // Returns how many groups suit the table.
  Offset count_by_order() {
    Offset suited = 0;
    groups_.for_each_within(start_, size_, [&](const Group<Call> &group, Offset, Offset count) {
      const Int order = models()[group.model - groups_.models].mixed_order(count);
      const bool suits = order > 0 && order <= largest_mixed_order && count <= largest_mixed_group;
      order_of(group) = uint16_t(suits ? order : 0);
      if (suits) {
        ++suited;
        above_[order - 1] += count;
      }
    });
    for (Int order = largest_mixed_order - 1; order >= 0; --order)
      above_[order] += above_[order + 1];
    return suited;
  }

  void place_members() {
    auto *members = reinterpret_cast<MixedMember *>(models() + groups_.model_count);
    Offset placed[largest_mixed_order + 1] = {};
    groups_.for_each_within(
        start_, size_, [&](const Group<Call> &group, Offset first, Offset count) {
          const auto model = uint32_t(group.model - groups_.models);
          if (const Int order = order_of(group))
            for (Offset problem = first; problem < first + count; ++problem)
              members[above_[order] + placed[order]++] = {model, uint32_t(problem)};
        });
    problems_ = above_[0];
  }

  const Groups<Call> &groups_;
  Offset start_, size_, problems_ = 0;
  Offset above_[largest_mixed_order + 1] = {}; // how many problems have a larger order
  HostArray<uint16_t> orders_;                 // of each group, or 0 if it is left out
  HostArray<char> memory_;
};

} // namespace mgpu
