// The state behind the stand-ins for ROCm's libraries. They run no kernels, and fail when told to.
#pragma once

#include "backends/runtime/memory.hpp"

#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace stand_in {

struct Gpu {
  std::string architecture;
  int hip_ordinal; // -1 if it is hidden from HIP
  bool cooperative = true;
};

// For each generic target, one of its GPUs.
inline const std::map<std::string, std::string> generic_members = {{"gfx9-generic", "gfx90c"},
                                                                   {"gfx10-3-generic", "gfx1036"},
                                                                   {"gfx11-generic", "gfx1153"},
                                                                   {"gfx12-generic", "gfx1201"}};

// Who allocated memory, which decides what each runtime says of it.
enum class Source : uint8_t { hip_malloc, hip_pool, openmp, managed, pinned, registered };

struct Allocation {
  Source source;
  int gpu = 0;
  size_t bytes = 4;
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
  std::map<std::string, void *> variables; // of a loaded code object
  std::string failing_function;

  int last_error = 0, loaded_modules = 0, sleeps = 0;
  bool is_busy = false; // whenever a stream is queried
  bool hip_saw_openmp_memory = false;
  std::vector<void *> synchronised;
  std::vector<Launch> launches;
  std::vector<std::string> library_calls;

  size_t allocated_bytes = 0, capacity = SIZE_MAX;
  int mallocs = 0;
  std::vector<void *> cleared; // which tells the workspace that a call got

  // A stalled stream's writes land when it is resumed.
  std::map<void *, std::vector<std::pair<uint32_t *, uint32_t>>> stalled;
  void resume(void *stream);

  // One stream may be captured, in global mode. What that forbids invalidates the capture.
  void *captured_stream = nullptr;
  uint64_t capture_id = 0;
  bool capture_is_invalid = false;
  std::vector<std::pair<void *, void (*)(void *)>> user_objects;

  std::recursive_mutex mutex; // held by HIP's functions and HSA's pointer query

  int current_gpu() const;
  const Allocation *find(const void *address) const;
};

Machine &machine();
int &capture_mode_of_thread();
int &hip_device_of_thread();

} // namespace stand_in
