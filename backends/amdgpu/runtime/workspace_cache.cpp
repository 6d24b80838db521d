#include "backends/amdgpu/runtime/workspace_cache.hpp"

#include <new>
#include <stdlib.h>

namespace mgpu::hip {
namespace {

// Powers of two, so that calls of nearby sizes share blocks. Larger ones are never kept.
size_t block_bytes(size_t wanted) {
  size_t bytes = 4096;
  while (bytes < wanted && bytes < cached_workspace_bytes)
    bytes *= 2;
  return max(bytes, wanted);
}

} // namespace

struct WorkspaceCache::Block {
  Block *next = nullptr;
  void *memory = nullptr;
  size_t bytes = 0;
  bool is_taken = false;
  Marker last_use;
  Capture capture;            // in which it was allocated
  bool graph_is_gone = false; // written by HIP's callback, which must not free anything

  bool is_kept() const {
    return !is_taken && (!capture || __atomic_load_n(&graph_is_gone, __ATOMIC_ACQUIRE));
  }
  bool is_free_for(const Client &client) const {
    if (is_taken || bool(capture) != bool(client.capture))
      return false;
    return capture ? capture.id == client.capture.id && last_use.is_on(client.stream)
                   : last_use.is_on(client.stream) || last_use.is_passed();
  }
};

void *WorkspaceCache::take(const Client &client, size_t bytes) {
  void *memory = reuse(client, block_bytes(bytes));
  return memory ? memory : allocate(client, block_bytes(bytes));
}

void *WorkspaceCache::reuse(const Client &client, size_t bytes) {
  const Lock lock(mutex_);
  for (Block *block = blocks_; block; block = block->next)
    if (block->bytes == bytes && block->is_free_for(client)) {
      block->is_taken = true;
      return block->memory;
    }
  return nullptr;
}

void *WorkspaceCache::allocate(const Client &client, size_t bytes) {
  const Runtime &hip = client.hip;
  void *memory = nullptr;
  Result result = hip.allocate(&memory, bytes);
  if (result == out_of_memory) {
    hip.take_last_error();
    trim(client, 0);
    result = hip.allocate(&memory, bytes);
  }
  if (!hip.succeeded(result, "allocating workspace", client.failure))
    return nullptr;

  const Lock lock(mutex_);
  if (void *storage = spares_ ? nullptr : malloc(sizeof(Block)))
    spares_ = new (storage) Block;
  Block *block = spares_;
  if (!block) {
    client.failure.set("the host is out of memory");
    hip.free(memory);
    return nullptr;
  }
  spares_ = block->next;
  *block = {blocks_, memory, bytes, true, block->last_use, client.capture, false};
  blocks_ = block;
  const auto note_gone = [](void *flag) {
    __atomic_store_n(static_cast<bool *>(flag), true, __ATOMIC_RELEASE);
  };
  if (client.capture)
    hip.give_to_graph(client.capture, &block->graph_is_gone, note_gone, client.failure);
  return memory;
}

void WorkspaceCache::put_back(const Client &client, void *memory) {
  {
    const Lock lock(mutex_);
    Block **link = &blocks_;
    while ((*link)->memory != memory)
      link = &(*link)->next;
    Block *block = *link;
    *link = block->next;
    block->next = blocks_;
    blocks_ = block;
    block->is_taken = false;
    if (client.capture)
      return block->last_use.assign(client.stream);
    block->last_use.set(client.hip, client.stream, client.failure);
  }
  trim(client, cached_workspace_bytes);
}

// hipFree waits for all of the GPU's streams, so a block may still be in use until then.
void WorkspaceCache::trim(const Client &client, size_t limit) {
  while (Block *block = unlink_beyond(limit)) {
    client.hip.succeeded(client.hip.free(block->memory), "releasing workspace", client.failure);
    const Lock lock(mutex_);
    block->next = spares_;
    spares_ = block;
  }
}

// The first block that does not fit beside the newer ones.
WorkspaceCache::Block *WorkspaceCache::unlink_beyond(size_t limit) {
  const Lock lock(mutex_);
  size_t kept = 0;
  for (Block **link = &blocks_; Block *block = *link; link = &block->next) {
    kept += block->is_kept() ? block->bytes : 0;
    if (kept > limit) {
      *link = block->next;
      return block;
    }
  }
  return nullptr;
}

} // namespace mgpu::hip
