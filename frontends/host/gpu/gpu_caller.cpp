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

void GpuCaller::hand_over(Stream &stream, void *place, const void *value, size_t bytes) {
  if (locate_scalar(place, failure_).memory == Memory::device)
    stream.copy(place, value, bytes);
  else
    memcpy(place, value, bytes);
}

void GpuCaller::run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                           const HostRoutine *delegated, ResultSlot result, ScalarSlot scalar) {
  with_stream(at, [&](Stream &stream) {
    const bool stays_on_gpu = result.place && asynchronous_ && reaches(stream, result.place);
    if (stays_on_gpu && result.is_only_written)
      return launch(stream, delegated, [&] { work(stream, result.place); });
    const bool fetches_scalar = scalar.place && !reaches(stream, scalar.place);
    if ((result.place && !stays_on_gpu) || fetches_scalar)
      stream.may_wait_to("write info or the result to memory that its GPU does not reach");
    const ResultWord word(stream, result.bytes, result.is_only_written);
    const Workspace<char> scalar_word(stream, fetches_scalar ? scalar.bytes : 0);
    if (failure_)
      return;
    if (fetches_scalar)
      scalar.redirect(scalar.call, scalar_word.data());
    launch(stream, delegated, [&] {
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
