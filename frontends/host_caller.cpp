#include "frontends/host_caller.hpp"

#include "kernels/vendor.hpp"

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

} // namespace

extern "C" MGPU_WEAK mgpu_failure_handler mgpu_set_failure_handler(mgpu_failure_handler handler) {
  return __atomic_exchange_n(&failure_handler, handler, __ATOMIC_ACQ_REL);
}

Location HostCaller::locate_scalar(const void *address, Failure &failure) const {
  return is_local_or_static(address) ? Location{} : runtimes_.locate(address, failure);
}

// False where the user's end is host memory that the caller can access at once.
bool HostCaller::copy_through_gpu(void *to, const void *from, size_t bytes, const void *users_end,
                                  Failure &failure) {
  const Location at = locate_scalar(users_end, failure);
  if (at.memory == Memory::pageable ||
      (at.memory != Memory::device && !runtimes_.has_streams(at.vendor)))
    return false;
  runtimes_.on_stream(stream_, at, failure, [&](Stream &stream) { stream.copy(to, from, bytes); });
  return true;
}

void HostCaller::write(Int *info, Int value) {
  Failure failure; // of its own, so that an earlier one can still be written to info
  if (!runtimes_ || !copy_through_gpu(info, &value, sizeof(value), info, failure)) {
    *info = value;
  } else if (failure) {
    failure_ = {};
    failure_.set("writing info: %s", failure.text());
    spelling_.has_status = false; // nothing is left to report through
    fail(0, nullptr);
  }
}

void HostCaller::conclude(Stream &stream, const Int *word, Int *info) {
  gpu_ = &stream.description();
  vendor_library_ = stream.vendor_libraries().used;
  const Location at = info && asynchronous_ ? locate_scalar(info, failure_) : Location{};
  const bool gpu_reaches_info =
      at.vendor == gpu_->vendor && gpu_->has_image &&
      (at.memory == Memory::device ? at.device == gpu_->number : at.memory >= Memory::pinned);
  if (gpu_reaches_info) { // as a float, since a copy keeps the bits
    enqueue(stream, Lacpy<float>{as_column(reinterpret_cast<const float *>(word), 1),
                                 as_column(reinterpret_cast<float *>(info), 1)});
  } else if (info) {
    const Int value = stream.read(word);
    if (at.memory == Memory::device)
      stream.copy(info, &value, sizeof(value));
    else
      *info = value;
  } else if (!asynchronous_) {
    stream.finish();
  }
}

void HostCaller::log(const LogText &sizes, double milliseconds) const {
  LogText place, backend;
  if (gpu_)
    place.add("GPU %d (%s)", gpu_->number, gpu_->architecture);
  if (forwarded_to_)
    backend.add("%s", library_of(forwarded_to_));
  else if (vendor_library_)
    backend.add("vendor (%s)", vendor_library_);
  else if (choice_->backend == Backend::vendor)
    backend.add("native%s", gpu_ ? " in place of vendor" : "");
  else
    backend.add("%s", backend_names[int(choice_->backend)]);
  fprintf(stderr, "mgpu: %s%s: %s, %s, %s%.3f ms\n", spelling_.name, sizes.text(),
          gpu_ ? place.text() : "CPU", backend.text(), gpu_ && asynchronous_ ? "queued in " : "",
          milliseconds);
}

Int HostCaller::fail(int bad_argument, Int *info) {
  Int status = MGPU_FAILURE;
  if (!failure_) {
    status = reject(Thread{}, spelling_, bad_argument, stop_program);
  } else if (const auto handler = __atomic_load_n(&failure_handler, __ATOMIC_ACQUIRE)) {
    handler(spelling_.name, failure_.text());
  } else {
    fprintf(stderr, "mgpu: %s: %s\n", spelling_.name, failure_.text());
    if (!spelling_.has_status)
      stop_program();
  }
  if (info)
    write(info, status);
  return status;
}

} // namespace mgpu
