#include "frontends/host/gpu/gpu_caller.hpp"
#include "backends/runtime/stream/result_word.hpp"

namespace mgpu {

namespace {

// The vendors' LU, solves and sparse product need a look at the data first, for which the call
// would wait. rocBLAS has one workspace for its handle, which a graph would share with later calls.
bool vendor_can_be_captured(const Stream &stream, Domain domain) {
  return domain == Domain::blas && stream.description().vendor == Vendor::nvidia;
}

} // namespace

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

void GpuCaller::launch(Stream &stream, const HostRoutine *delegated, Callback<void()> plan) {
  delegates_ =
      delegated && (!stream.is_captured() || vendor_can_be_captured(stream, delegated->domain));
  if (delegates_)
    stream.vendor_libraries().open(delegated->domain);
  if (stream.has_failed())
    return;
  if (delegates_) // the vendor's calls have no dry run
    plan();
  else
    stream.carry_out(plan);
  vendor_library_ = stream.vendor_libraries().used;
}

void GpuCaller::run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                           const HostRoutine *delegated, ResultSlot result) {
  with_stream(at, [&](Stream &stream) {
    const bool stays_on_gpu = result.place && asynchronous_ && reaches(stream, result.place);
    if (stays_on_gpu && result.is_only_written)
      return launch(stream, delegated, [&] { work(stream, result.place); });
    if (result.place && !stays_on_gpu)
      stream.may_wait_to("write info or the result to memory that its GPU does not reach");
    const ResultWord word(stream, result.bytes, result.is_only_written);
    if (failure_)
      return;
    launch(stream, delegated, [&] {
      work(stream, word.data());
      if (stays_on_gpu)
        enqueue_copy(stream, result.place, static_cast<float *>(word.data()),
                     Int(result.bytes / sizeof(float)));
    });
    if (!result.place || stays_on_gpu)
      return;
    Complex<double> value = 0; // the largest result
    word.read(&value);
    has_waited_ = true;
    if (locate_scalar(result.place, failure_).memory == Memory::device)
      stream.copy(result.place, &value, result.bytes);
    else
      memcpy(result.place, &value, result.bytes);
  });
}

} // namespace mgpu
