// The state of one host call, its scalars, which may lie on either side, and its failure.
#pragma once

#include "backends/runtime/runtimes.hpp"
#include "frontends/call/entry.hpp"
#include "frontends/host/callback.hpp"
#include "frontends/host/cpu/host_routine.hpp"

namespace mgpu {

class HostCall {
public:
  explicit HostCall(Spelling spelling) : spelling_(spelling) {}
  HostCall(Spelling spelling, void *stream)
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

protected:
  // Reports the failure, or else the bad argument. Returns the status, which `info` gets too.
  Int fail(int bad_argument, Int *info);

  bool reaches(const Stream &stream, const void *address);
  Location locate_scalar(const void *address, Failure &failure) const;
  bool is_captured(const void *array);
  bool through_gpu(const void *place, Failure &failure, Callback<void(Stream &)> copy);
  bool store_through_gpu(void *place, const void *value, size_t bytes, Failure &failure);
  bool read_through_gpu(void *value, const void *place, size_t bytes);
  bool write_through_gpu(void *place, const void *value, size_t bytes);
  // Any value goes as floats, since a copy keeps the bits.
  static void enqueue_copy(Stream &stream, void *to, const float *from, Int count);

  Spelling spelling_;
  void *stream_ = nullptr;
  bool asynchronous_ = false;
  Runtimes runtimes_;
  const HostRoutine::Choice *choice_ = nullptr;
  Failure failure_;
};

} // namespace mgpu
