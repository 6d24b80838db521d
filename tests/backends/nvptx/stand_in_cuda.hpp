// A libcuda.so.1 that runs no kernels, and fails when told to.
#pragma once

#include "backends/nvptx/runtime/driver.hpp"

#include <functional>
#include <map>
#include <string>
#include <vector>

struct StandInDriver {
  int major = 9, gpus = 1, processors = 1;
  std::string name = "Stand-in";
  std::map<const void *, mgpu::Location> locations;
  std::string failing_function;
  unsigned failure = 0;
  int calls_before_failure = 0;

  std::string loaded_text;
  std::vector<std::string> launched;
  int pushed_contexts = 0, live_allocations = 0, synchronisations = 0;
  int pointer_queries = 0, scratches_of_streams = 0;

  int busy_answers = 0; // that a query of a stream gives before the stream is done
  int sleeps = 0, memsets = 0, copies = 0;
  uint64_t context_id = 1, streams_destroyed = 0;
  bool has_primary_context = false;
  std::vector<int> created_contexts; // their GPUs
  std::map<char *, size_t> lasting_memory;
  size_t largest_allocation = SIZE_MAX;
  std::function<void(const void *kernel)> on_launch;

  // One stream may be captured, in global mode. What that forbids invalidates the capture.
  void *captured_stream = nullptr;
  bool captured_stream_blocks = false, capture_is_invalid = false;
  struct Copy {
    void *to;
    const void *from;
    size_t bytes;
  };
  std::vector<Copy> captured_copies;
  std::vector<std::pair<void *, mgpu::Destructor>> user_objects;
};

StandInDriver &stand_in_driver();
int &capture_mode_of_thread();
