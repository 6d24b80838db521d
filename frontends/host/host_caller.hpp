// Calls made on the host, which run where their arrays are.
//
// The generator writes a Binding for each routine: `Call`, `routine`, print_sizes(text, call) and,
// for a standard routine, forward(form, function, call) and Movable, a call that lists its arrays.
#pragma once

#include "backends/runtime/system/clock.hpp"
#include "frontends/call/entry.hpp"
#include "frontends/call/lwork.hpp"
#include "frontends/errors/index_check.hpp"
#include "frontends/errors/reject.hpp"
#include "frontends/host/call_log.hpp"
#include "frontends/host/callback.hpp"
#include "frontends/host/copy/operands.hpp"
#include "frontends/host/cpu/host_blas.hpp"
#include "frontends/host/cpu/host_routine.hpp"
#include "frontends/host/placement.hpp"
#include "frontends/host/result_slot.hpp"
#include "kernels/groups/groups.hpp"

namespace mgpu {

class Copier;
class Transfer;

// The Binding of a step that is no routine.
struct Unnamed {
  static constinit inline HostRoutine routine = {};
  static void print_sizes(LogText &text, const IndexCheckCall & /*call*/) { text.add(" indices"); }
};

class HostCaller {
public:
  explicit HostCaller(Spelling spelling) : spelling_(spelling) {}
  HostCaller(Spelling spelling, void *stream)
      : spelling_(spelling), stream_(stream), asynchronous_(true) {}

  // Scalars may lie on either side.
  template <class T> T read(const T *scalar) {
    T value;
    if (!runtimes_ || !read_through_gpu(&value, scalar, sizeof(T)))
      value = *scalar;
    return value;
  }
  template <class T> void write(T *place, T value) {
    if (!runtimes_ || !write_through_gpu(place, &value, sizeof(T)))
      *place = value;
  }

  // Returns when the work is done, with the result or an error's status.
  template <class Binding, class Call> ResultOfCall<Call> call(const Call &call) {
    ResultOfCall<Call> result = 0;
    const Int status = submit<Binding>(call, Call::yields == Yields::nothing ? nullptr : &result);
    if (status != 0)
      return ResultOfCall<Call>(status);
    if constexpr (HasWorkspaceSize<Call>)
      if (spelling_.form != Form::c_without_workspace && !forwarded_to_)
        write(call.work, workspace_answer(call));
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
    call.for_each_array([&](const char *name, const void *array) { add(placement, name, array); });

    if (const Location *at =
            placement.choose(choice_->host_calls, call.multiply_adds(), asynchronous_)) {
      const auto work = [&](Stream &stream, void *word) {
        on_gpu(call, stream, static_cast<ResultOfCall<Call> *>(word));
      };
      run_on_gpu(*at, work, delegated<Binding, Call>(), slot_for<Call>(result));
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

  // Sets forwarded_to_, to null if no CPU library takes the call.
  template <class Call> Form choose_cpu_function(const Call &call) {
    bool suits_fortran = true;
    if constexpr (requires { call.layout; })
      suits_fortran = call.layout == Layout::col_major;
    // Libraries differ in how a Fortran function returns its value.
    const bool prefers_fortran =
        spelling_.form == Form::fortran && (Call::yields != Yields::value || choice_->is_exported);
    Form form = spelling_.form;
    if (form != Form::c_without_workspace)
      form = suits_fortran && choice_->function(Form::fortran) &&
                     (prefers_fortran || !choice_->function(Form::c))
                 ? Form::fortran
                 : Form::c;
    // They also differ on calls with no product to form.
    forwarded_to_ = call.multiply_adds() > 0 ? choice_->function(form) : nullptr;
    return form;
  }

  // The real call may go there, and then more than the least workspace makes it faster.
  template <class Binding, class Call> Int ask_cpu_library(Call call, Int *info) {
    if (const Form form = choose_cpu_function(call); forwarded_to_) {
      auto *const place = call.work;
      const auto least = workspace_answer(call);
      auto best = least;
      call.work = &best;
      forward<Binding>(form, call);
      if (failure_)
        return fail(0, info);
      write(place, real_part(best) < real_part(least) ? least : best);
    }
    return 0;
  }

  template <class Binding, class Call> ResultOfCall<Call> forward(Form form, const Call &call) {
    const ForwardedCall nested(forwarded_to_, failure_);
    return ForwardedCall::is_in_cycle() ? ResultOfCall<Call>(0)
                                        : Binding::forward(form, forwarded_to_, call);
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
    const HostRoutine *delegated;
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
                  [&] { result = on_cpu<Binding>(call); }, delegated<Binding, Call<T>>(),
                  slot_for<Call<T>>(Call<T>::yields == Yields::nothing ? nullptr : &result)});
    return result;
  }

  template <class Binding, class Call> ResultOfCall<Call> on_cpu(const Call &call) {
    if constexpr (requires { &Binding::forward; })
      if (const Form form = choose_cpu_function(call); forwarded_to_)
        return forward<Binding>(form, call);
    if (!may_use_built_in(Binding::routine, call.multiply_adds()))
      return 0;
    return run(Thread{{choice_->backend == Backend::reference}}, call.operation());
  }

  // The vendors' pivots and indices have 4 bytes.
  template <class Call>
  static constexpr bool is_delegated =
      sizeof(Int) == 4 && requires(Stream &stream, const Call &call) {
        delegate(stream, stream.vendor_libraries(), call.operation(), nullptr);
      };

  template <class Binding, class Call> const HostRoutine *delegated() const {
    return is_delegated<Call> && choice_->backend == Backend::vendor ? &Binding::routine : nullptr;
  }

  template <class Call> static ResultSlot slot_for(ResultOfCall<Call> *result) {
    // Those that run as one grid write their value once, and no kernel reads it.
    constexpr bool is_one_grid = HasBreadth<decltype(Call{}.operation())>;
    return {result, result ? sizeof(*result) : 0, is_one_grid && Call::yields == Yields::value};
  }

  template <class Call>
  void on_gpu(const Call &call, Stream &stream, ResultOfCall<Call> *word) const {
    if constexpr (is_delegated<Call>)
      if (delegates_)
        return delegate(stream, stream.vendor_libraries(), call.operation(), word);
    enqueue(stream, call.operation(), word);
  }

  enum class Copied : uint8_t { no, yes, cold };
  void copy_or_stay(HostRoutine &routine, const MovableCall &call);
  Copied try_on_gpu(Copier &copier, const Transfer &transfer, const MovableCall &call);

  void add(Placement &placement, const char *name, const void *array) const;
  bool may_use_built_in(const HostRoutine &routine, double multiply_adds);
  void with_stream(Location at, Callback<void(Stream &)> use);
  void run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                  const HostRoutine *delegated, ResultSlot result);
  void launch(Stream &stream, const HostRoutine *delegated, Callback<void()> plan);
  bool reaches(const Stream &stream, const void *address);
  Location locate_scalar(const void *address, Failure &failure) const;
  bool is_captured(const void *array);
  bool through_gpu(const void *place, Failure &failure, Callback<void(Stream &)> copy);
  bool store_through_gpu(void *place, const void *value, size_t bytes, Failure &failure);
  bool read_through_gpu(void *value, const void *place, size_t bytes);
  bool write_through_gpu(void *place, const void *value, size_t bytes);
  void log(const LogText &sizes, double milliseconds) const;
  Int fail(int bad_argument, Int *info);

  Spelling spelling_;
  void *stream_ = nullptr;
  bool asynchronous_ = false;
  Runtimes runtimes_;
  const HostRoutine::Choice *choice_ = nullptr;
  Failure failure_;
  void *forwarded_to_ = nullptr;
  bool delegates_ = false; // to the vendor's library
  bool has_waited_ = false;

  // For the log.
  const GpuDescription *gpu_ = nullptr;
  const char *vendor_library_ = nullptr;
  bool is_copied_ = false;
};

} // namespace mgpu
