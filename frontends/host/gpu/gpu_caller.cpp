#include "frontends/host/gpu/gpu_caller.hpp"
#include "backends/runtime/stream/result_word.hpp"
#include "frontends/host/vendor/delegation.hpp"

namespace mgpu {

// rocBLAS has one workspace for its handle, which a graph would share with later calls.
bool GpuCaller::may_use_vendor(const Stream &stream) const {
  if (stream.is_captured() && stream.description().vendor == Vendor::amd)
    return false;
  return choice_->backend == Backend::vendor ||
         (choice_->may_be_tuned_to_vendor && stream.gpu_tuning().vendor.count > 0);
}

// A tuning table never makes a stream form wait.
bool GpuCaller::by_vendor(Stream &stream, const VendorRoutine &routine, const void *call,
                          const Problems *batch, void *results) const {
  const bool is_chosen = choice_->backend == Backend::vendor;
  const VendorRanges &ranges = stream.gpu_tuning().vendor;
  const auto copy = [&](void *to, const void *from, size_t bytes) { stream.copy(to, from, bytes); };
  const Delegation delegation{stream,
                              stream.vendor_libraries(),
                              stream.failure(),
                              copy,
                              is_chosen ? !stream.is_captured() : !asynchronous_,
                              is_chosen ? nullptr : &ranges};
  const bool is_taken = delegation.compute(routine, call, batch, results);
  if (is_taken)
    __atomic_fetch_add(&ranges.calls_taken, 1, __ATOMIC_RELAXED);
  return is_taken;
}

// The sparse product needs a look at the data first, for which a capture cannot wait.
bool GpuCaller::opens_sparse_library(Stream &stream) const {
  return choice_->backend == Backend::vendor && !stream.is_captured() &&
         stream.vendor_libraries().open(Domain::sparse, true);
}

void GpuCaller::with_stream(Location at, Callback<void(Stream &)> use) {
  runtimes_.on_stream(stream_, at, failure_, [&](Stream &stream) {
    if (failure_)
      return;
    gpu_ = &stream.description();
    stream.reference = choice_->backend == Backend::reference;
    stream.will_finish = !asynchronous_;
    has_waited_ = false;
    use(stream);
    if (!asynchronous_ && !has_waited_)
      stream.finish();
  });
}

void GpuCaller::launch(Stream &stream, bool is_delegable, Callback<void()> plan) {
  if (stream.has_failed())
    return;
  delegates_ = is_delegable && may_use_vendor(stream);
  if (delegates_) // the vendor's calls have no dry run
    plan();
  else
    stream.carry_out(plan);
  vendor_library_ = stream.vendor_libraries().used;
}

void GpuCaller::hand_over(Stream &stream, void *place, const void *value, size_t bytes) {
  if (locate_scalar(place, failure_).memory == Memory::device)
    stream.copy(place, value, bytes);
  else
    memcpy(place, value, bytes);
}

void GpuCaller::run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                           bool is_delegable, ResultSlot result, ScalarSlot scalar) {
  with_stream(at, [&](Stream &stream) {
    const bool stays_on_gpu = result.place && asynchronous_ && reaches(stream, result.place);
    if (stays_on_gpu && result.is_only_written)
      return launch(stream, is_delegable, [&] { work(stream, result.place); });
    const bool fetches_scalar = scalar.place && !reaches(stream, scalar.place);
    if ((result.place && !stays_on_gpu) || fetches_scalar)
      stream.may_wait_to("write info or the result to memory that its GPU does not reach");
    const ResultWord word(stream, result.bytes, result.is_only_written);
    const Workspace<char> scalar_word(stream, fetches_scalar ? scalar.bytes : 0);
    if (failure_)
      return;
    if (fetches_scalar)
      scalar.redirect(scalar.call, scalar_word.data());
    launch(stream, is_delegable, [&] {
      work(stream, word.data());
      if (stays_on_gpu)
        enqueue_copy(stream, result.place, static_cast<float *>(word.data()),
                     Int(result.bytes / sizeof(float)));
    });
    Complex<double> value = 0; // the largest result
    if (fetches_scalar) {
      stream.fetch(&value, scalar_word.data(), scalar.bytes);
      if (!failure_)
        hand_over(stream, scalar.place, &value, scalar.bytes);
    }
    if (!result.place || stays_on_gpu)
      return;
    word.read(&value);
    has_waited_ = true;
    hand_over(stream, result.place, &value, result.bytes);
  });
}

} // namespace mgpu
