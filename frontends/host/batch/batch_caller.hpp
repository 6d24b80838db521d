// Host calls of many problems, in groups that each have their own sizes. The Binding is that of the
// routine for one problem. An error's status goes to the first info.
#pragma once

#include "frontends/host/batch/groups.hpp"
#include "frontends/host/batch/merged_groups.hpp"
#include "frontends/host/batch/mixed_table.hpp"
#include "frontends/host/host_caller.hpp"

namespace mgpu {

// An argument with a value for each group, where the host can read it.
template <class T> class GroupValues {
public:
  GroupValues(const T *given, HostArray<char> copy)
      : data_(copy ? reinterpret_cast<const T *>(copy.get()) : given),
        copy_(static_cast<HostArray<char> &&>(copy)) {}

  const T *data() const { return data_; }
  const T &operator[](Int group) const { return data_[group]; }

private:
  const T *data_;
  HostArray<char> copy_;
};

class BatchCaller : public HostCaller {
public:
  using HostCaller::HostCaller;

  template <class T> GroupValues<T> read_all(const T *values, Int groups) {
    return {values, copy_if_on_gpu(values, groups * Offset(sizeof(T)))};
  }

  template <class Binding, class Call, int Count>
  Int strided(const Call &call, const Int (&strides)[Count], Int size,
              ResultOfCall<Call> *results) {
    if (const int bad = call.strided_checks(strides, size).first_bad())
      return fail(bad, infos_of<Call>(results));
    const Batch<Call> batch = batch_of(call, strides, size);
    const Group<Call> only{&batch.model, 0, size};
    return submit<Binding, Call>({&batch.model, 1, &only, size > 0 ? 1 : 0, batch.problems},
                                 results);
  }

  // call_of(group) has lists in place of arrays. `position` is that of the number of groups, whose
  // sizes come next.
  template <class Binding, class CallOf>
  Int grouped(CallOf call_of, Int count, const Int *sizes, int position,
              ResultOfCall<decltype(call_of(0))> *results) {
    using Call = decltype(call_of(0));
    const HostArray<Group<Call>> each = allocate_on_host<Group<Call>>(count);
    const HostArray<Call> models = allocate_on_host<Call>(count);
    if (!each || !models)
      failure_.set("the host is out of memory");
    Groups<Call> groups{models.get(), 0, each.get(), 0, {}};
    KnownModels<Call> known(models.get());
    int bad = count < 0 ? position : 0;
    for (Int group = 0; group < count && bad == 0 && !failure_; ++group) {
      const Call call = call_of(group);
      const Call *model = known.find(model_of(call));
      bad = model ? 0 : call.checks().first_bad();
      bad = bad == 0 && sizes[group] < 0 ? position + 1 : bad;
      if (bad != 0 || sizes[group] == 0)
        continue;
      if (!model) {
        const Batch<Call> batch = batch_of(call, nullptr, 0);
        model = &(models[groups.model_count] = batch.model);
        known.add(groups.model_count++);
        groups.take_arrays(batch.problems);
      }
      each[groups.count++] = {model, groups.problems.count, sizes[group]};
      groups.problems.count += sizes[group];
    }
    return bad != 0 ? fail(bad, infos_of<Call>(results)) : submit<Binding, Call>(groups, results);
  }

private:
  template <class Call> static Int *infos_of([[maybe_unused]] ResultOfCall<Call> *results) {
    if constexpr (Call::yields == Yields::info)
      return results;
    return nullptr;
  }

  template <class Binding, class Call>
  __attribute__((noinline)) Int submit(const Groups<Call> &groups, ResultOfCall<Call> *results) {
    choice_ = failure_ ? nullptr : Binding::routine.choice(failure_);
    if (!choice_)
      return fail(0, infos_of<Call>(results));
    const int64_t start = choice_->settings->verbose ? nanoseconds_now() : 0;
    Placement placement(runtimes_, failure_);
    add_all(placement, groups);
    const double work = groups.multiply_adds_up_to(least_work_for_gpu);
    const Results all{results, sizeof *results};
    if (const Location *at = placement.choose(choice_->host_calls, work, asynchronous_)) {
      with_stream(*at, [&](Stream &stream) { on_gpu(stream, groups, all); });
    } else {
      placement.await_earlier_work(stream_);
      const Group<Call> *group = groups.begin();
      for_each_on_cpu(groups.problems.count, all, [&](Offset i, void *result) {
        group += i == group->first + group->count ? 1 : 0;
        *static_cast<ResultOfCall<Call> *>(result) =
            on_host_arrays<Binding>(problem(*group->model, groups.problems, i));
      });
    }
    if (failure_)
      return fail(0, infos_of<Call>(results));
    if (choice_->settings->verbose) {
      LogText sizes;
      if (groups.count == 1)
        Binding::print_sizes(sizes, *groups.each[0].model);
      sizes.add(" problems=%ld", long(groups.problems.count));
      log(sizes, double(nanoseconds_now() - start) * 1e-6);
    }
    return 0;
  }

  // Neighbouring problems that all touch one array.
  struct Run {
    const char *name;
    Offset first, end;
  };

  template <class Call> static bool touch_same_arrays(const Groups<Call> &groups) {
    const auto touched = [](const Call &model) {
      unsigned mask = 0;
      model.for_each_array(
          [&](const char *, const void *tag) { mask |= 1U << ArrayTag::at(tag).array; });
      return mask;
    };
    for (Offset i = 1; i < groups.model_count; ++i)
      if (touched(groups.models[i]) != touched(groups.models[0]))
        return false;
    return true;
  }

  template <class Call> void add_all(Placement &placement, const Groups<Call> &groups) {
    Run runs[Problems::most_arrays] = {};
    const auto extend_runs = [&](const Group<Call> &group) {
      group.model->for_each_array([&](const char *name, const void *tag) {
        const int array = ArrayTag::at(tag).array;
        Run &run = runs[array];
        if (!run.name || run.end != group.first) {
          add_problems(placement, groups.problems.arrays[array], run);
          run = {name, group.first, 0};
        }
        run.end = group.first + group.count;
      });
    };
    if (groups.count > 0 && touch_same_arrays(groups))
      extend_runs({groups.models, 0, groups.problems.count});
    else
      for (const Group<Call> &group : groups)
        extend_runs(group);
    for (int array = 0; array < Problems::most_arrays; ++array)
      add_problems(placement, groups.problems.arrays[array], runs[array]);
  }

  template <class Call> Call problem(Call model, const Problems &problems, Offset i) {
    const auto place = [&]<class T>(T *&array) {
      array = static_cast<T *>(address_of(problems.arrays[ArrayTag::at(array).array], i));
    };
    model.arrays([&](auto *&...arrays) { (place(arrays), ...); });
    return model;
  }

  // Whether each problem is worth the whole GPU. Some keep few threads busy whatever their size.
  template <class Call> static bool are_large(const Group<Call> &group) {
    if constexpr (HasBreadth<decltype(group.model->operation())>)
      if (group.count > 1 && group.model->operation().breadth() < 8192)
        return false;
    const auto count = double(group.count);
    return group.model->multiply_adds() >= (count == 1 ? 0x1p20 : count * 0x1p27);
  }

  template <class Call> void on_gpu(Stream &stream, const Groups<Call> &groups, Results results) {
    using Operation = decltype(Call{}.operation());
    using Result = ResultOfCall<Call>;
    // One at a time, the host reads the lists. A capture cannot wait to read those on a GPU.
    const bool can_read_lists = !(stream.is_captured() && has_list_on_gpu(groups.problems));
    const auto goes_one_at_a_time = [&](const Group<Call> &group) {
      return stream.reference || (can_read_lists && are_large(group));
    };
    const bool may_mix = IsMixable<Operation> && groups.count >= least_mixed_groups &&
                         choice_->backend == Backend::native;
    const bool may_merge = !may_mix && !stream.reference && repays_merging(groups);
    bool needs_lists = may_mix || may_merge;
    for (const Group<Call> &group : groups)
      needs_lists = needs_lists || !goes_one_at_a_time(group);

    const auto by_itself = [&](const Group<Call> &group, const Problems &slice, Result *own,
                               Places places) {
      if constexpr (has_dense_vendor<Call>)
        if (may_use_vendor(stream) &&
            by_vendor(stream, vendor_routine<Call>, group.model, &slice, own)) {
          vendor_library_ = stream.vendor_libraries().used;
          return;
        }
      if (!goes_one_at_a_time(group))
        return stream.carry_out(
            [&] { enqueue(stream, Batch<Operation>{group.model->operation(), slice}, own); });
      for (Offset i = 0; i < slice.count && !failure_; ++i)
        stream.carry_out(
            [&, operation = problem(*group.model, groups.problems, places[i]).operation()] {
              enqueue(stream, operation, own ? own + i : nullptr);
            });
    };
    const auto compute = [&](Offset start, const Problems &part, void *place) {
      auto *const own = static_cast<Result *>(place);
      if (may_merge)
        return merge(stream, groups, start, part, own, by_itself);
      const auto in_place = [&](const Group<Call> &group, Offset first, Offset count) {
        by_itself(group, part.slice(first, count), own ? own + first : nullptr, {start + first});
      };
      clear(stream, infos_of<Call>(own), part.count);
      if constexpr (IsMixable<Operation>)
        if (may_mix)
          return mix(stream, groups, start, part, own, in_place);
      groups.for_each_within(start, part.count, in_place);
    };
    in_reach(stream, groups.problems, needs_lists, results, compute);
  }

  template <class Call>
  void mix(Stream &stream, const Groups<Call> &groups, Offset start, const Problems &part,
           ResultOfCall<Call> *results, auto in_place) {
    const MixedTable<Call> table(groups, start, part.count);
    if (table.problems() > 0) {
      const Workspace<char> copy(stream, table.bytes(), Contents::any);
      stream.upload(copy.data(), table.data(), table.bytes());
      stream.carry_out([&] { table.enqueue_all(stream, copy.data(), part, results); });
    }
    table.for_each_left_out(in_place);
  }

  template <class Call>
  void merge(Stream &stream, const Groups<Call> &groups, Offset start, const Problems &part,
             ResultOfCall<Call> *results, auto by_itself) {
    const MergedGroups<Call> merged(groups, start, part.count);
    if (!merged)
      return failure_.set("the host is out of memory");
    const auto compute = [&](const Problems &sorted, void *place) {
      auto *const own = static_cast<ResultOfCall<Call> *>(place);
      clear(stream, infos_of<Call>(own), sorted.count);
      for (const Group<Call> &group : merged)
        if (group.count > 0)
          by_itself(group, sorted.slice(group.first, group.count),
                    own ? own + group.first : nullptr, {start, merged.places() + group.first});
    };
    in_another_order(stream, part, merged.places(), {results, sizeof *results}, compute);
  }

  HostArray<char> copy_if_on_gpu(const void *values, Offset bytes);
  void read_list(uintptr_t *to, const uintptr_t *list, Offset count);
  void *address_of(const BatchArray &array, Offset problem);
  void add_problems(Placement &placement, BatchArray array, const Run &run);
  bool has_list_on_gpu(const Problems &problems);
  void for_each_on_cpu(Offset count, Results results, Callback<void(Offset, void *)> compute);
  void in_reach(Stream &stream, const Problems &problems, bool with_lists, Results results,
                Callback<void(Offset start, const Problems &part, void *results)> compute);
  void copy_results(Stream &stream, void *to, const void *workspace, size_t bytes);
  static void clear(Stream &stream, Int *infos, Offset count);

  bool are_lists_pageable_ = true; // those that add_problems has seen
};

} // namespace mgpu
