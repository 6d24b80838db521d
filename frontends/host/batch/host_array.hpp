// Host memory for the length of a call. Programs in C have no operator new.
#pragma once

#include "backends/core/language.hpp"

#include <memory>
#include <stdlib.h>

namespace mgpu {

struct FreeMemory {
  void operator()(void *memory) const { free(memory); }
};
template <class T> using HostArray = std::unique_ptr<T[], FreeMemory>;

// Uninitialised, and null if the host is out of memory.
template <class T> HostArray<T> allocate_on_host(Offset count) {
  return HostArray<T>(static_cast<T *>(malloc(max<Offset>(count, 1) * sizeof(T))));
}

} // namespace mgpu
