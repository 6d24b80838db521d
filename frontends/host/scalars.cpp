// The part of HostCall that reads and writes scalars in a GPU's memory.
#include "backends/runtime/system/exit.hpp"
#include "frontends/host/host_call.hpp"
#include "kernels/auxiliary/lacpy.hpp"

namespace mgpu {

// The linker's marks for the ends of this program or shared library.
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start[], _end[];

namespace {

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

void HostCall::enqueue_copy(Stream &stream, void *to, const float *from, Int count) {
  enqueue(stream, Lacpy<float>{{{from, count, 1, 1, count}},
                               {static_cast<float *>(to), count, 1, 1, count}});
}

Location HostCall::locate_scalar(const void *address, Failure &failure) const {
  return is_local_or_static(address) ? Location{} : runtimes_.locate(address, failure);
}

// Calls copy(stream), or returns false for host memory that the caller can access at once.
bool HostCall::through_gpu(const void *place, Failure &failure, Callback<void(Stream &)> copy) {
  const Location at = locate_scalar(place, failure);
  if (failure && is_exiting() && !is_readable(place))
    return true;
  if (at.memory == Memory::pageable ||
      (at.memory != Memory::device && !runtimes_.has_streams(at.vendor)))
    return false;
  runtimes_.on_stream(stream_, at, failure, copy);
  return true;
}

bool HostCall::is_captured(const void *array) {
  bool is_captured = false;
  if (asynchronous_ && runtimes_)
    through_gpu(array, failure_, [&](Stream &stream) { is_captured = stream.is_captured(); });
  return is_captured;
}

bool HostCall::read_through_gpu(void *value, const void *place, size_t bytes) {
  memset(value, 0, bytes); // in case it fails
  return through_gpu(place, failure_, [&](Stream &stream) {
    if (stream.may_wait_to("read a scalar that is not in ordinary host memory"))
      stream.copy(value, place, bytes);
  });
}

bool HostCall::store_through_gpu(void *place, const void *value, size_t bytes, Failure &failure) {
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

bool HostCall::write_through_gpu(void *place, const void *value, size_t bytes) {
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

bool HostCall::reaches(const Stream &stream, const void *address) {
  const GpuDescription &gpu = stream.description();
  const Location at = locate_scalar(address, failure_);
  return at.vendor == gpu.vendor && gpu.target &&
         (at.memory == Memory::device ? at.device == gpu.number : at.memory >= Memory::pinned);
}

} // namespace mgpu
