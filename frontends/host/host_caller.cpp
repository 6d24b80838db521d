#include "frontends/host/host_caller.hpp"

#include "backends/runtime/result_word.hpp"
#include "backends/runtime/system/exit.hpp"
#include "kernels/auxiliary/vendor.hpp"

#include <stdlib.h>

// The linker's marks for the ends of this program or shared library.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

namespace mgpu {
namespace {

mgpu_failure_handler failure_handler;

// Not abort, so that the program's buffered output is written.
[[noreturn]] void stop_program() { exit(EXIT_FAILURE); }

// Most scalars lie here, and this test is far quicker than a runtime's.
bool is_local_or_static(const void *pointer) {
  static thread_local void *stack;
  static thread_local size_t stack_bytes;
  if (pthread_attr_t attributes; !stack && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &stack, &stack_bytes);
    pthread_attr_destroy(&attributes);
  }
  const auto address = uintptr_t(pointer), frame = uintptr_t(__builtin_frame_address(0));
  const uintptr_t bottom = uintptr_t(stack), top = bottom + stack_bytes;
  return (bottom <= frame && frame <= address && address < top) ||
         (uintptr_t(__ehdr_start) <= address && address < uintptr_t(_end));
}

// Any result goes as floats, since a copy keeps the bits.
void enqueue_copy(Stream &stream, void *to, const float *from, Int count) {
  enqueue(stream,
          Lacpy<float>{whole(as_column(from, count)), as_column(static_cast<float *>(to), count)});
}

// The vendors' LU, solves and sparse product need a look at the data first, for which the call
// would wait. rocBLAS has one workspace for its handle, which a graph would share with later calls.
bool vendor_can_be_captured(const Stream &stream, Domain domain) {
  return domain == Domain::blas && stream.description().vendor == Vendor::nvidia;
}

} // namespace

extern "C" MGPU_WEAK mgpu_failure_handler mgpu_set_failure_handler(mgpu_failure_handler handler) {
  return __atomic_exchange_n(&failure_handler, handler, __ATOMIC_ACQ_REL);
}

Location HostCaller::locate_scalar(const void *address, Failure &failure) const {
  return is_local_or_static(address) ? Location{} : runtimes_.locate(address, failure);
}

// Calls copy(stream), or returns false for host memory that the caller can access at once.
bool HostCaller::through_gpu(const void *place, Failure &failure, Callback<void(Stream &)> copy) {
  const Location at = locate_scalar(place, failure);
  if (failure && is_exiting() && !is_readable(place))
    return true;
  if (at.memory == Memory::pageable ||
      (at.memory != Memory::device && !runtimes_.has_streams(at.vendor)))
    return false;
  runtimes_.on_stream(stream_, at, failure, copy);
  return true;
}

bool HostCaller::is_captured(const void *array) {
  bool is_captured = false;
  if (asynchronous_ && runtimes_)
    through_gpu(array, failure_, [&](Stream &stream) { is_captured = stream.is_captured(); });
  return is_captured;
}

bool HostCaller::read_through_gpu(void *value, const void *place, size_t bytes) {
  memset(value, 0, bytes); // in case it fails
  return through_gpu(place, failure_, [&](Stream &stream) {
    if (stream.may_wait_to("read a scalar that is not in ordinary host memory"))
      stream.copy(value, place, bytes);
  });
}

bool HostCaller::store_through_gpu(void *place, const void *value, size_t bytes, Failure &failure) {
  return through_gpu(place, failure, [&](Stream &stream) {
    if (failure || !stream.is_captured() || !reaches(stream, place))
      return stream.copy(place, value, bytes);
    // By a kernel, since OpenMP's memory stays out of HIP's copies.
    const Int count = Int(bytes / sizeof(float));
    const Workspace<float> words(stream, count);
    stream.upload(words.data(), value, bytes);
    enqueue_copy(stream, place, words.data(), count);
  });
}

bool HostCaller::write_through_gpu(void *place, const void *value, size_t bytes) {
  Failure failure; // of its own, so that an earlier one can still be written to info
  if (!store_through_gpu(place, value, bytes, failure))
    return false;
  if (failure) {
    failure_ = {};
    failure_.set("writing info or the result: %s", failure.text());
    spelling_.has_status = false; // nothing is left to report through
    fail(0, nullptr);
  }
  return true;
}

void HostCaller::add(Placement &placement, const char *name, const void *array) const {
  placement.add(name, array);
  if (choice_->settings->verbose)
    point_out_mapping(spelling_.name, name, array);
}

bool HostCaller::may_use_built_in(const HostRoutine &routine, double multiply_adds) {
  if (choice_->of_other_width)
    failure_.set("%.200s takes integers of %d bytes, and this mgpu passes %d; use a CPU library of "
                 "mgpu's width, or link %s",
                 library_of(choice_->of_other_width), sizeof(Int) == 4 ? 8 : 4, int(sizeof(Int)),
                 sizeof(Int) == 4 ? "mgpu_ilp64" : "mgpu in place of mgpu_ilp64");
  else if (choice_->is_missing)
    failure_.set("neither MGPU_HOST_BLAS (%.200s) nor the program's libraries have %s; add the "
                 "one that does, after a comma",
                 choice_->settings->host_blas, routine.fortran_name());
  else if (choice_->backend != Backend::reference && choice_->settings->forwards)
    note_built_in_cpu_call(spelling_.name, multiply_adds, routine.fortran_name() != nullptr);
  return !failure_;
}

void HostCaller::with_stream(Location at, Callback<void(Stream &)> use) {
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

bool HostCaller::reaches(const Stream &stream, const void *address) {
  const GpuDescription &gpu = stream.description();
  const Location at = locate_scalar(address, failure_);
  return at.vendor == gpu.vendor && gpu.has_image &&
         (at.memory == Memory::device ? at.device == gpu.number : at.memory >= Memory::pinned);
}

void HostCaller::launch(Stream &stream, const HostRoutine *delegated, Callback<void()> plan) {
  delegates_ =
      delegated && (!stream.is_captured() || vendor_can_be_captured(stream, delegated->domain));
  if (delegates_)
    stream.vendor_libraries().open(delegated->domain);
  if (stream.has_failed())
    return;
  if (delegates_) // the vendor's calls cannot be rehearsed
    plan();
  else
    stream.carry_out(plan);
  vendor_library_ = stream.vendor_libraries().used;
}

void HostCaller::run_on_gpu(Location at, Callback<void(Stream &, void *word)> work,
                            const HostRoutine *delegated, ResultSlot result) {
  with_stream(at, [&](Stream &stream) {
    const bool stays_on_gpu = result.place && asynchronous_ && reaches(stream, result.place);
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

void HostCaller::log(const LogText &sizes, double milliseconds) const {
  LogText place, backend;
  if (gpu_)
    place.add("GPU %d (%s)%s", gpu_->number, gpu_->architecture, is_copied_ ? " on copies" : "");
  if (forwarded_to_ && !gpu_)
    backend.add("%s", library_of(forwarded_to_));
  else if (vendor_library_)
    backend.add("vendor (%s)", vendor_library_);
  else if (choice_->backend == Backend::vendor)
    backend.add("native%s", gpu_ ? " in place of vendor" : "");
  else
    backend.add("%s", backend_names[int(choice_->backend)]);
  fprintf(stderr, "mgpu: %s%s: %s, %s, %s%.3f ms\n", spelling_.name, sizes.text(),
          gpu_ ? place.text() : "CPU", backend.text(),
          gpu_ && asynchronous_ && !is_copied_ ? "queued in " : "", milliseconds);
}

Int HostCaller::fail(int bad_argument, Int *info) {
  Int status = MGPU_FAILURE;
  if (!failure_) {
    status = reject(Thread{}, spelling_, bad_argument, stop_program);
  } else if (const auto handler = __atomic_load_n(&failure_handler, __ATOMIC_ACQUIRE)) {
    handler(spelling_.name, failure_.text());
  } else {
    fprintf(stderr, "mgpu: %s: %s\n", spelling_.name, failure_.text());
    if (!spelling_.has_status && !is_exiting())
      stop_program();
  }
  if (info)
    write(info, status);
  return status;
}

} // namespace mgpu
