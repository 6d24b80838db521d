// The workspace of one AMD GPU, in blocks from hipMalloc. HIP's own pools lose stores or crash on
// several cards under ROCm 7.
#pragma once

#include "backends/amdgpu/runtime/marker.hpp"

namespace mgpu::hip {

class WorkspaceCache {
public:
  // Whose GPU must be the current one.
  struct Client {
    const Runtime &hip;
    Handle stream;
    const Capture &capture;
    Failure &failure;
  };

  // In stream order. In a capture, a block belongs to the graph, since that may run at any time.
  void *take(const Client &client, size_t bytes);
  // Waits for the GPU if the cache would keep more than cached_workspace_bytes.
  void put_back(const Client &client, void *memory);

private:
  struct Block;

  void *reuse(const Client &client, size_t bytes);
  void *allocate(const Client &client, size_t bytes);
  void trim(const Client &client, size_t limit);
  Block *unlink_beyond(size_t limit);

  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  Block *blocks_ = nullptr; // the last to be put back is first
  Block *spares_ = nullptr; // without memory, kept for their markers' pinned words
};

} // namespace mgpu::hip
