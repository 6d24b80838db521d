// Where a host call runs, from where its arrays lie.
#pragma once

#include "backends/runtime/runtimes.hpp"
#include "frontends/host/settings.hpp"

namespace mgpu {

// From this many multiply-adds on, a call on memory that CPU and GPU share is worth a launch.
constexpr double least_work_for_gpu = 1 << 20;

class Placement {
public:
  Placement(const Runtimes &runtimes, Failure &failure) : runtimes_(runtimes), failure_(failure) {}

  void add(const char *name, const void *address);
  // Entries of a batch's list, of which the first is that of this problem.
  void add_listed(const char *name, const uintptr_t *addresses, Offset count, Offset problem);

  // The memory whose GPU computes, or null for the CPU.
  const Location *choose(HostCalls wish, double work, bool asynchronous);

  // Before the CPU touches memory that queued work may still be writing.
  void await_earlier_work(Handle stream);

private:
  struct Array {
    const char *name = nullptr;
    Location location;
    Offset problem = -1; // in a list
  };

  void add(const Array &array);
  bool recall(uintptr_t address, AddressRange &range) const;
  static Text<128> entries(const Array &one, const Array &other);
  const Array *first_of(std::initializer_list<Memory> kinds) const;

  const Runtimes &runtimes_;
  Failure &failure_;
  Array first_in_[memory_kinds];

  // Memory that listed arrays were found in, so that the runtime is not asked about each of them.
  static constexpr int most_ranges = 8;
  AddressRange known_[most_ranges];
  int next_range_ = 0;
};

} // namespace mgpu
