// Where an address lies.
#pragma once

#include "backends/core/language.hpp"

namespace mgpu {

enum class Vendor : uint8_t { amd, nvidia };

// Copies may be on their way to `registered` memory, but kernels know it by another address.
enum class Memory : uint8_t { pageable, registered, pinned, managed, device };
constexpr int memory_kinds = int(Memory::device) + 1;

// The GPU that the calling thread has selected.
constexpr int current_device = -1;

struct AddressRange {
  uintptr_t start = 0;
  size_t bytes = 0;

  bool contains(uintptr_t address) const { return address - start < bytes; }
};

struct Location {
  Memory memory = Memory::pageable;
  int device = 0;
  Vendor vendor = Vendor::nvidia;
  void *context = nullptr;      // CUDA's, unless the memory is from a pool
  AddressRange allocation = {}; // empty unless the runtime tells it at no cost
};

} // namespace mgpu
