// The part of HostCaller that sends calls on host arrays to a GPU.
#include "frontends/host/host_caller.hpp"

#include "backends/runtime/system/exit.hpp"
#include "frontends/host/copy/start.hpp"
#include "frontends/host/copy/timings.hpp"

#include <stdlib.h>

namespace mgpu {
namespace {

// A call that would keep the CPU this long waits for the runtime to start, and for other threads'
// calls.
constexpr double seconds_worth_a_wait = 0.1;

double seconds_since(int64_t start) { return double(nanoseconds_now() - start) * 1e-9; }

void report(const char *routine, const Failure &failure, const Copier &copier, bool verbose) {
  static bool said;
  if (!is_exiting() &&
      (!__atomic_exchange_n(&said, true, __ATOMIC_RELAXED) || copier.is_lost() || verbose))
    fprintf(stderr, "mgpu: %s: on GPU %d, %s. The CPU computes this call%s.\n", routine,
            copier.gpu_number(), failure.text(), copier.is_lost() ? " and all later ones" : "");
}

} // namespace

HostCaller::Copied HostCaller::try_on_gpu(Copier &copier, const Transfer &transfer,
                                          const MovableCall &call) {
  const auto compute = [&](Stream &stream, void *word) {
    gpu_ = &stream.description();
    stream.reference = choice_->backend == Backend::reference;
    launch(stream, call.is_delegable, [&] { call.on_gpu(stream, word); });
  };
  Failure failure; // not the call's, which the CPU can still complete
  const Copier::Outcome outcome = copier.run(transfer, compute, call.result, failure);
  if (outcome == Copier::Outcome::done || outcome == Copier::Outcome::done_after_growing) {
    forwarded_to_ = nullptr;
    is_copied_ = true;
    return outcome == Copier::Outcome::done ? Copied::yes : Copied::cold;
  }
  gpu_ = nullptr;
  vendor_library_ = nullptr;
  const bool verbose = choice_->settings->verbose;
  if (!failure && verbose)
    failure.set("there is no room for copies of %zu MiB", transfer.image_bytes() >> 20U);
  if (failure)
    report(spelling_.name, failure, copier, verbose);
  return Copied::no;
}

void HostCaller::copy_or_stay(HostRoutine &routine, const MovableCall &call) {
  const Transfer transfer(call.describe);
  if (!transfer.is_possible())
    return call.on_cpu();
  if (choice_->host_calls == HostCalls::copy_all) {
    if (Copier *copier = started_copier(true);
        !copier || try_on_gpu(*copier, transfer, call) == Copied::no)
      call.on_cpu();
    return;
  }

  Timings *timings =
      cached(routine.timings, [] { return static_cast<Timings *>(calloc(1, sizeof(Timings))); });
  if (!timings)
    return call.on_cpu();
  const CallSize size{call.work, double(transfer.moved_bytes())};
  const bool waits = timings->cpu_seconds(size) >= seconds_worth_a_wait;
  Copier *copier =
      timings->is_worth_starting(size, has_start_begun()) ? started_copier(waits) : nullptr;
  if (const double copying = copier ? copier->speed().seconds_for(size.bytes) : 0;
      copier && timings->prefers_gpu(size, copying) && (waits || !copier->is_busy())) {
    const int64_t start = nanoseconds_now();
    if (const Copied copied = try_on_gpu(*copier, transfer, call); copied != Copied::no)
      return timings->note_gpu(size, seconds_since(start), copying, copied == Copied::cold);
    timings->note_refusal(size);
  }
  const int64_t start = nanoseconds_now();
  call.on_cpu();
  if (!failure_)
    timings->note_cpu(size, seconds_since(start));
}

} // namespace mgpu
