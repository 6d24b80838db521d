// The state behind the stand-ins for ROCm's libraries. They run no kernels, and fail when told to.
#pragma once

#include "backends/memory.hpp"

#include <map>
#include <string>
#include <vector>

namespace stand_in {

struct Gpu {
  std::string architecture;
  int hip_ordinal; // -1 if it is hidden from HIP
  bool cooperative = true;
};

// Who allocated memory, which decides what each runtime says of it.
enum class Source : uint8_t { hip_malloc, hip_pool, openmp, managed, pinned, registered };

struct Allocation {
  Source source;
  int gpu = 0;
};

struct Launch {
  std::string kernel;
  int gpu;
  void *stream;
  unsigned blocks;
  bool cooperative;
};

struct Machine {
  bool started = true, xnack = false, integrated = false;
  std::vector<Gpu> gpus = {{"gfx942", 1}, {"gfx90a", 0}}; // HIP numbers them the other way round
  std::map<const void *, Allocation> allocations;
  std::map<void *, int> gpu_of_stream;
  std::string failing_function;

  int hip_device = 0, last_error = 0, live_workspaces = 0, loaded_modules = 0;
  bool hip_saw_openmp_memory = false;
  std::vector<void *> synchronised;
  std::vector<Launch> launches;
  std::vector<std::string> library_calls;

  int current_gpu() const;
  const Allocation *find(const void *address) const;
};

Machine &machine();

} // namespace stand_in
