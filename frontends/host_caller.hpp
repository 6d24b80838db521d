// Calls made on the host, which run where their arrays are.
//
// The generator writes a Binding for each routine: `Call`, `routine`, print_sizes(text, call) and,
// for a standard routine, call_fortran(function, call) and call_c(function, call).
#pragma once

#include "backends/clock.hpp"
#include "frontends/call_log.hpp"
#include "frontends/host_routine.hpp"
#include "frontends/kernel_caller.hpp"
#include "frontends/placement.hpp"
#include "mgpu_types.h"

namespace mgpu {

class HostCaller {
public:
  explicit HostCaller(Spelling spelling) : spelling_(spelling) {}
  HostCaller(Spelling spelling, void *stream)
      : spelling_(spelling), stream_(stream), asynchronous_(true) {}

  // Scalars may lie on either side.
  template <class T> T read(const T *scalar) {
    T value = {};
    if (!runtimes_ || !copy_through_gpu(&value, scalar, sizeof(T), scalar, failure_))
      value = *scalar;
    return value;
  }
  void write(Int *info, Int value);

  // Returns when the work is done, with the info or an error's status.
  template <class Binding> Int call(const typename Binding::Call &call) {
    Int info = 0;
    const Int status = submit<Binding>(call, spelling_.has_status ? &info : nullptr);
    return status != 0 ? status : info;
  }

  // Returns an error's status, or 0. `info` gets the same, or the operation's own in stream order.
  template <class Binding>
  __attribute__((noinline)) Int submit(const typename Binding::Call &call, Int *info) {
    if (const int bad = call.checks().first_bad(); bad != 0 || failure_)
      return fail(bad, info);
    choice_ = Binding::routine.choice(failure_);
    if (!choice_)
      return fail(0, info);
    if (runtimes_ || choice_->settings->verbose)
      return place<Binding>(call, info);
    const Int result = on_cpu<Binding>(call);
    if (failure_)
      return fail(0, info);
    if (info)
      *info = result;
    return 0;
  }

private:
  template <class Binding>
  __attribute__((noinline)) Int place(const typename Binding::Call &call, Int *info) {
    const Settings &settings = *choice_->settings;
    const int64_t start = settings.verbose ? nanoseconds_now() : 0;
    Placement placement(runtimes_, failure_);
    call.for_each_array([&](const char *name, const void *array) {
      placement.add(name, array);
      if (settings.verbose)
        point_out_mapping(spelling_.name, name, array);
    });

    if (const Location *at = placement.choose(settings.host_calls, call.work(), asynchronous_)) {
      runtimes_.on_stream(stream_, *at, failure_,
                          [&](Stream &stream) { on_gpu<Binding>(stream, call, info); });
    } else {
      placement.await_earlier_work(stream_);
      const Int result = failure_ ? 0 : on_cpu<Binding>(call);
      if (info && !failure_) {
        write(info, result);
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

  template <class Binding> Int on_cpu(const typename Binding::Call &call) {
    if (choice_->backend == Backend::reference)
      return run_reference(Thread{}, call.operation());
    if constexpr (requires { &Binding::call_c; }) {
      void *fortran = call.layout == Layout::col_major ? choice_->fortran_function : nullptr;
      const bool is_fortran = spelling_.missing_arguments > 0;
      // Libraries differ on calls with no product to form.
      forwarded_to_ = call.work() == 0                                  ? nullptr
                      : fortran && (is_fortran || !choice_->c_function) ? fortran
                                                                        : choice_->c_function;
      if (forwarded_to_)
        return forwarded_to_ == fortran ? Binding::call_fortran(fortran, call)
                                        : Binding::call_c(forwarded_to_, call);
    }
    if (choice_->is_missing) {
      failure_.set("neither MGPU_HOST_BLAS (%.200s) nor the program's libraries have %s; add the "
                   "one that does, after a comma",
                   choice_->settings->host_blas, Binding::routine.fortran_name);
      return 0;
    }
    note_built_in_cpu_call(spelling_.name, call.work(), Binding::routine.fortran_name != nullptr);
    return run(Thread{}, call.operation());
  }

  template <class Binding>
  void on_gpu(Stream &stream, const typename Binding::Call &call, Int *info) {
    if (!failure_ && choice_->backend == Backend::vendor)
      stream.vendor_libraries().open(Binding::routine.domain);
    const Workspace<Int> word(stream, info ? 1 : 0);
    if (failure_)
      return;
    if (choice_->backend == Backend::vendor)
      delegate(stream, stream.vendor_libraries(), call.operation(), word.data());
    else if (choice_->backend == Backend::reference)
      enqueue_reference(stream, call.operation(), call.order(), word.data());
    else
      enqueue(stream, call.operation(), word.data());
    conclude(stream, word.data(), info);
  }

  Location locate_scalar(const void *address, Failure &failure) const;
  bool copy_through_gpu(void *to, const void *from, size_t bytes, const void *users_end,
                        Failure &failure);
  void conclude(Stream &stream, const Int *word, Int *info);
  void log(const LogText &sizes, double milliseconds) const;
  Int fail(int bad_argument, Int *info);

  Spelling spelling_;
  void *stream_ = nullptr;
  bool asynchronous_ = false;
  Runtimes runtimes_;
  const HostRoutine::Choice *choice_ = nullptr;
  Failure failure_;

  // For the log.
  void *forwarded_to_ = nullptr;
  const GpuDescription *gpu_ = nullptr;
  const char *vendor_library_ = nullptr;
};

} // namespace mgpu
