// Calls made on the host, which run where their arrays are.
#pragma once

#include "backends/nvptx/driver.hpp"
#include "frontends/kernel_caller.hpp"

namespace mgpu {

class HostCaller {
public:
  explicit HostCaller(Spelling spelling) : spelling_(spelling) {}
  HostCaller(Spelling spelling, void *stream)
      : spelling_(spelling), stream_(stream), asynchronous_(true) {}

  // Scalars may lie on either side.
  template <class T> T read(const T *scalar) {
    T value = {};
    if (!driver_ || !copy_through_gpu(&value, scalar, sizeof(T), scalar))
      value = *scalar;
    return value;
  }
  void write(Int *info, Int value);

  // Returns when the work is done, with the info or an error's status.
  template <class Call> Int call(const Call &call) {
    Int info = 0;
    const Int status = submit(call, spelling_.has_status ? &info : nullptr);
    return status != 0 ? status : info;
  }

  // Returns an error's status, or 0. `info` gets the same, or the operation's own in stream order.
  template <class Call> Int submit(const Call &call, Int *info) {
    using Operation = decltype(call.operation());
    if (const int bad = call.first_bad(); bad != 0 || failure_)
      return fail(bad, info);
    if (driver_)
      call.for_each_array([&](const char *name, const void *array) { add_array(name, array); });
    const Operation operation = call.operation();
    return execute(
        {&operation,
         [](const void *op) { return run(Thread{}, *static_cast<const Operation *>(op)); },
         [](Queue &queue, const void *op, Int *device_info) {
           enqueue(queue, *static_cast<const Operation *>(op), device_info);
         }},
        info);
  }

private:
  struct Work {
    const void *operation;
    Int (*on_cpu)(const void *operation);
    void (*on_gpu)(Queue &queue, const void *operation, Int *info);
  };
  struct Array {
    const char *name = nullptr;
    cuda::Location location;
  };

  bool copy_through_gpu(void *to, const void *from, size_t bytes, const void *users_end);
  void add_array(const char *name, const void *address);
  const Array &first(cuda::Memory memory) const { return first_in_[int(memory)]; }
  const Array *array_that_picks_gpu() const;
  void await_earlier_work();
  Int execute(Work work, Int *info);
  Int fail(int bad_argument, Int *info);

  Spelling spelling_;
  void *stream_ = nullptr;
  bool asynchronous_ = false;
  const cuda::Driver *driver_ = cuda::Driver::if_loaded();
  Array first_in_[4]; // by kind of memory
  Failure failure_;
};

} // namespace mgpu
