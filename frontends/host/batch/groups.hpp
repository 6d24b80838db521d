// The groups of a batch, and where its infos or results go.
#pragma once

#include "frontends/call/batch_call.hpp"

namespace mgpu {

// Problems that differ only in their arrays. Those of `model` are ArrayTags.
template <class Call> struct Group {
  const Call *model;
  Offset first, count;
};

template <class Call> struct Groups {
  const Call *models; // which groups may share
  Offset model_count;
  const Group<Call> *each;
  Offset count;
  Problems problems; // of all groups in turn. An array that no group touches is null.

  const Group<Call> *begin() const { return each; }
  const Group<Call> *end() const { return each + count; }

  // Those that a model touches.
  void take_arrays(const Problems &of_model) {
    for (int i = 0; i < Problems::most_arrays; ++i)
      if (const BatchArray &array = of_model.arrays[i]; array.list || array.start)
        problems.arrays[i] = array;
  }

  // Stops counting once it has reached `enough`.
  double multiply_adds_up_to(double enough) const {
    double sum = 0;
    for (Offset i = 0; i < count && sum < enough; ++i)
      sum += double(each[i].count) * each[i].model->multiply_adds();
    return sum;
  }

  // Calls visit(group, first, count) for each one's share of `size` problems, counted from `start`.
  void for_each_within(Offset start, Offset size, auto visit) const {
    for (const Group<Call> &group : *this) {
      const Offset first = max<Offset>(group.first - start, 0);
      if (const Offset last = min(group.first + group.count - start, size); first < last)
        visit(group, first, last - first);
    }
  }
};

// A hash table of a batch's first models. Where the problems come unsorted, with a group each, most
// groups find their model here and need no checks. One that it lacks merely stands twice.
template <class Call> class KnownModels {
public:
  explicit KnownModels(const Call *models) : models_(models) {}

  MGPU_EARLY_INLINE const Call *find(const Call &model) const {
    const uint16_t *const slots = slots_ + hash_of(model);
    for (int probe = 0; probe < probes && slots[probe] != 0; ++probe)
      if (const Call *known = models_ + slots[probe] - 1; *known == model)
        return known;
    return nullptr;
  }
  void add(Offset model) {
    uint16_t *const slots = slots_ + hash_of(models_[model]);
    for (int probe = 0; probe < probes && model < most_models; ++probe)
      if (slots[probe] == 0) {
        slots[probe] = uint16_t(model + 1);
        return;
      }
  }

private:
  static constexpr int bits = 13, most_models = 1 << (bits - 3), probes = 8;

  // Knuth's multiplicative hash.
  static uint64_t hash_of(const Call &model) {
    const uint64_t work = __builtin_bit_cast(uint64_t, model.multiply_adds()) >> 24U;
    return (work + uint64_t(model.order())) * 0x9e3779b97f4a7c15 >> (64 - bits);
  }

  const Call *models_;
  uint16_t slots_[(1 << bits) + probes] = {}; // a model's place, counted from 1
};

// An info or a result for each problem, or null.
struct Results {
  void *data;
  size_t bytes_each;

  void *at(Offset problem) const {
    return data ? static_cast<char *>(data) + problem * bytes_each : nullptr;
  }
};

} // namespace mgpu
