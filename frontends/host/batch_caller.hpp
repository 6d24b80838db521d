// Host calls of many problems, in groups that each have their own sizes. The Binding is that of the
// routine for one problem. An error's status goes to the first info.
#pragma once

#include "frontends/call/batch_call.hpp"
#include "frontends/host/host_caller.hpp"

namespace mgpu {

class BatchCaller : public HostCaller {
public:
  using HostCaller::HostCaller;

  template <class Binding, class Call, int Count>
  Int strided(const Call &call, const Int (&strides)[Count], Int size, Int *infos) {
    const int bad = call.strided_checks(strides, size).first_bad();
    const Batch<Call> batch = bad == 0 ? batch_of(call, strides, size) : Batch<Call>{};
    return submit<Binding, Call>(bad, 1, [&](Int) { return batch; }, infos);
  }

  // call_of(group) has lists in place of arrays. `position` is that of the number of groups, whose
  // sizes come next.
  template <class Binding, class CallOf>
  Int grouped(CallOf call_of, Int groups, const Int *sizes, int position, Int *infos) {
    using Call = decltype(call_of(0));
    int bad = groups < 0 ? position : 0;
    for (Int group = 0; group < groups && bad == 0; ++group) {
      bad = call_of(group).checks().first_bad();
      bad = bad == 0 && read(sizes + group) < 0 ? position + 1 : bad;
    }
    const auto batch_at = [&](Int group) {
      return batch_of(call_of(group), nullptr, read(sizes + group));
    };
    return submit<Binding, Call>(bad, groups, batch_at, infos);
  }

private:
  template <class Binding, class Call>
  __attribute__((noinline)) Int submit(int bad, Int groups, Callback<Batch<Call>(Int)> batch_at,
                                       Int *infos) {
    choice_ = bad != 0 || failure_ ? nullptr : Binding::routine.choice(failure_);
    if (!choice_)
      return fail(bad, infos);
    const int64_t start = choice_->settings->verbose ? nanoseconds_now() : 0;
    const auto for_each_group = [&](auto visit) {
      Offset done = 0;
      for (Int group = 0; group < groups && !failure_; ++group)
        if (Batch<Call> batch = batch_at(group); batch.problems.count > 0) {
          for (BatchArray &array : batch.problems.arrays) // the groups share the lists
            array.list += array.list ? done : 0;
          visit(batch, infos ? infos + done : nullptr);
          done += batch.problems.count;
        }
    };

    Placement placement(runtimes_, failure_);
    double work = 0;
    Offset total = 0;
    for_each_group([&](const Batch<Call> &batch, Int *) {
      work += double(batch.problems.count) * batch.model.multiply_adds();
      batch.model.for_each_array([&](const char *name, const void *stand_in) {
        add_problems(placement, name, batch.array_at(stand_in), batch.problems.count, total);
      });
      total += batch.problems.count;
    });
    if (const Location *at = placement.choose(choice_->host_calls, work, asynchronous_)) {
      with_stream(*at, [&](Stream &stream) {
        for_each_group([&](const Batch<Call> &batch, Int *own) { on_gpu(stream, batch, own); });
      });
    } else {
      placement.await_earlier_work(stream_);
      for_each_group([&](const Batch<Call> &batch, Int *own) {
        for_each_on_cpu(batch.problems.count, own,
                        [&](Offset i) { return on_host_arrays<Binding>(problem(batch, i)); });
      });
    }
    if (failure_)
      return fail(0, infos);
    if (choice_->settings->verbose) {
      LogText sizes;
      if (groups == 1)
        Binding::print_sizes(sizes, batch_at(0).model);
      sizes.add(" problems=%ld", long(total));
      log(sizes, double(nanoseconds_now() - start) * 1e-6);
    }
    return 0;
  }

  template <class Call> Call problem(const Batch<Call> &batch, Offset i) {
    Call call = batch.model;
    const auto place = [&]<class T>(T *&array) {
      array = static_cast<T *>(address_of(batch.array_at(array), i));
    };
    call.arrays([&](auto *&...arrays) { (place(arrays), ...); });
    return call;
  }

  // Whether each problem is worth the whole GPU. Some keep few threads busy whatever their size.
  template <class Call> static bool are_large(const Batch<Call> &batch) {
    if constexpr (HasBreadth<decltype(batch.model.operation())>)
      if (batch.problems.count > 1 && batch.model.operation().breadth() < 8192)
        return false;
    const auto count = double(batch.problems.count);
    return batch.model.multiply_adds() >= (count == 1 ? 0x1p20 : count * 0x1p27);
  }

  template <class Call> void on_gpu(Stream &stream, const Batch<Call> &batch, Int *infos) {
    // One at a time, the host reads the lists. A capture cannot wait to read those on a GPU.
    const bool one_at_a_time =
        stream.reference ||
        (are_large(batch) && !(stream.is_captured() && has_list_on_gpu(batch.problems)));
    in_reach(stream, batch.problems, !one_at_a_time, infos, [&](const Problems &part, Int *own) {
      const Batch<Call> calls{batch.model, part};
      if (!one_at_a_time)
        return stream.carry_out([&] {
          clear(stream, own, part.count);
          enqueue(stream, calls.with(batch.model.operation()), own);
        });
      for (Offset i = 0; i < part.count && !failure_; ++i)
        stream.carry_out([&, operation = problem(calls, i).operation()] {
          clear(stream, own ? own + i : nullptr, 1);
          enqueue(stream, operation, own ? own + i : nullptr);
        });
    });
  }

  void read_list(uintptr_t *to, const uintptr_t *list, Offset count);
  void *address_of(const BatchArray &array, Offset problem);
  void add_problems(Placement &placement, const char *name, const BatchArray &array, Offset count,
                    Offset first_problem);
  bool has_list_on_gpu(const Problems &problems);
  void for_each_on_cpu(Offset count, Int *infos, Callback<Int(Offset)> compute);
  void in_reach(Stream &stream, const Problems &problems, bool with_lists, Int *infos,
                Callback<void(const Problems &, Int *)> compute);
  void copy_infos(Stream &stream, Int *to, const Int *workspace, Offset count);
  static void clear(Stream &stream, Int *infos, Offset count);

  bool are_lists_pageable_ = true; // those that add_problems has seen
};

} // namespace mgpu
