// Calls made on the host, which run where their arrays are.
//
// The generator writes a Binding for each routine: `Call`, `routine`, print_sizes(text, call) and,
// for a standard routine, forward(form, function, call) and Movable, a call that lists its arrays.
#pragma once

#include "backends/runtime/system/clock.hpp"
#include "frontends/errors/index_check.hpp"
#include "frontends/host/call_log.hpp"
#include "frontends/host/copy/operands.hpp"
#include "frontends/host/gpu/gpu_caller.hpp"
#include "frontends/host/gpu/placement.hpp"

namespace mgpu {

class Copier;
class Transfer;

// The Binding of a step that is no routine.
struct Unnamed {
  static constinit inline HostRoutine routine = {};
  static void print_sizes(LogText &text, const IndexCheckCall & /*call*/) { text.add(" indices"); }
};

class HostCaller : public GpuCaller {
public:
  using GpuCaller::GpuCaller;

  // Returns when the work is done, with the result or an error's status.
  template <class Binding, class Call> ResultOfCall<Call> call(const Call &call) {
    ResultOfCall<Call> result = 0;
    const Int status = submit<Binding>(call, Call::yields == Yields::nothing ? nullptr : &result);
    if (status != 0)
      return ResultOfCall<Call>(status);
    if (spelling_.form != Form::c_without_workspace && !forwarded_to_)
      answer_workspaces(call, [&](auto *place, auto answer) { write(place, answer); });
    return result;
  }

  // Returns an error's status, which an info gets too, or 0. `result` is written in stream order.
  template <class Binding, class Call>
  __attribute__((noinline)) Int submit(const Call &call, ResultOfCall<Call> *result) {
    Int *info = nullptr;
    if constexpr (Call::yields == Yields::info)
      info = result;
    if (const int bad = call.checks().first_bad(); bad != 0 || failure_)
      return fail(bad, info);
    choice_ = Binding::routine.choice(failure_);
    if (!choice_)
      return fail(0, info);
    if constexpr (HasWorkspaceSize<Call>)
      if (is_query(call))
        return ask_cpu_library<Binding>(call, info);
    if constexpr (TrustsIndices<Call>)
      if (choice_->backend == Backend::reference)
        if (const Int status = check_indices(call, info))
          return status;
    if (runtimes_ || choice_->settings->verbose)
      return place<Binding>(call, result, info);
    const auto value = on_host_arrays<Binding>(call);
    if (failure_)
      return fail(0, info);
    if (result)
      *result = value;
    return 0;
  }

protected:
  template <class Call> Int check_indices(const Call &call, Int *info) {
    // A graph's indices are not known until it runs.
    if (call.multiply_adds() > 0 && is_captured(call.pattern().starts.data))
      return 0;
    Int status = 0;
    const int bad = find_bad_indices(call, spelling_.name, true, [&](const CheckPattern &check) {
      Int row = 0;
      status = place<Unnamed>(IndexCheckCall{check}, &row, info);
      return row;
    });
    return status == 0 && bad != 0 ? fail(bad, info) : status;
  }

  template <class Binding, class Call>
  __attribute__((noinline)) Int place(const Call &call, ResultOfCall<Call> *result, Int *info) {
    const Settings &settings = *choice_->settings;
    const int64_t start = settings.verbose ? nanoseconds_now() : 0;
    Placement placement(runtimes_, failure_);
    if (const Location *at = choose_place(placement, call)) {
      Call own = call;
      const auto work = [&](Stream &stream, void *word) {
        on_gpu(own, stream, static_cast<ResultOfCall<Call> *>(word));
      };
      run_on_gpu(*at, work, has_vendor<Call>, slot_for<Call>(result), scalar_slot_of(own));
    } else {
      placement.await_earlier_work(stream_);
      const auto value = failure_ ? ResultOfCall<Call>(0) : on_host_arrays<Binding>(call);
      if (result && !failure_) {
        write(result, value);
        if (failure_) // and reported
          return MGPU_FAILURE;
      }
    }
    if (failure_)
      return fail(0, info);
    if (settings.verbose) {
      LogText sizes;
      Binding::print_sizes(sizes, call);
      log(sizes, double(nanoseconds_now() - start) * 1e-6);
    }
    return 0;
  }

  // A GPU has workspace of its own, and can hand a scalar over. The CPU must reach the caller's.
  template <class Call> const Location *choose_place(Placement &placement, Call call) const {
    const auto add_array = [&](const char *name, const void *array) {
      add(placement, name, array);
    };
    const auto choose = [&] {
      return placement.choose(choice_->host_calls, call.multiply_adds(), asynchronous_);
    };
    call.for_each_array(add_array);
    const Location *const at = choose();
    if constexpr (HasScalarOutput<Call> || requires { call.for_each_workspace_array(add_array); })
      if (!at && !failure_) {
        for_each_workspace_array(call, add_array);
        if constexpr (HasScalarOutput<Call>)
          add_array("the scalar result", call.scalar_output());
        return choose();
      }
    return at;
  }

  // For arrays that the CPU reaches.
  template <class Binding, class Call> ResultOfCall<Call> on_host_arrays(const Call &call) {
    if constexpr (requires { typename Binding::Movable; })
      if (call.multiply_adds() > choice_->most_uncopied)
        return on_either_side<Binding>(call);
    return on_cpu<Binding>(call);
  }

  // What copy_or_stay needs of a call, without its type.
  struct MovableCall {
    double work; // see CallSize
    Callback<void(Operands &)> describe;
    Callback<void(Stream &, void *word)> on_gpu;
    Callback<void()> on_cpu;
    bool is_delegable;
    ResultSlot result;
  };

  template <class Binding, template <class> class Call, class T>
  __attribute__((noinline)) ResultOfCall<Call<T>> on_either_side(const Call<T> &call) {
    using Result = ResultOfCall<Call<T>>;
    typename Binding::Movable moved{call};
    Result result = 0;
    copy_or_stay(Binding::routine,
                 {call.multiply_adds() * (is_complex<T> ? 4 : 1) * sizeof(Real<T>) / sizeof(double),
                  [&](Operands &operands) { moved.describe(operands); },
                  [&](Stream &stream, void *word) {
                    on_gpu<Call<T>>(moved, stream, static_cast<Result *>(word));
                  },
                  [&] { result = on_cpu<Binding>(call); }, has_vendor<Call<T>>,
                  slot_for<Call<T>>(Call<T>::yields == Yields::nothing ? nullptr : &result)});
    return result;
  }

  enum class Copied : uint8_t { no, yes, cold };
  void copy_or_stay(HostRoutine &routine, const MovableCall &call);
  Copied try_on_gpu(Copier &copier, const Transfer &transfer, const MovableCall &call);

  void add(Placement &placement, const char *name, const void *array) const;
  void log(const LogText &sizes, double milliseconds) const;

  bool is_copied_ = false; // for the log
};

} // namespace mgpu
