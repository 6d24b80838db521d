// Where a host call runs, from where its arrays lie.
#pragma once

#include "backends/runtimes.hpp"
#include "frontends/settings.hpp"

namespace mgpu {

// From this many multiply-adds on, a call on memory that CPU and GPU share is worth a launch.
constexpr double least_work_for_gpu = 1 << 20;

class Placement {
public:
  Placement(const Runtimes &runtimes, Failure &failure) : runtimes_(runtimes), failure_(failure) {}

  void add(const char *name, const void *address);

  // The memory whose GPU computes, or null for the CPU.
  const Location *choose(HostCalls wish, double work, bool asynchronous);

  // Before the CPU touches memory that queued work may still be writing.
  void await_earlier_work(Handle stream);

private:
  struct Array {
    const char *name = nullptr;
    Location location;
  };

  const Array *first_of(std::initializer_list<Memory> kinds) const;

  const Runtimes &runtimes_;
  Failure &failure_;
  Array first_in_[memory_kinds];
};

} // namespace mgpu
