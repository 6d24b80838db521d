// malloc for LLVM 19's AMD device runtime under libomptarget 22. The runtime's own counts up from
// __omp_rtl_device_memory_pool, which only libomptarget 19 sets, and so returns addresses from 0.
#ifdef __AMDGCN__ // NVIDIA's malloc is the driver's
#include "backends/openmp/heap.hpp"
#include "backends/device/target.hpp"

namespace {

struct Fences {
  static void acquire() { __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"); }
  static void release() { mgpu::amdgpu::release_fence(); }
};

} // namespace

extern "C" {

// The link drops it from a program that never allocates. The loader keeps a pinned copy on the
// host, which is what limits the size.
mgpu::openmp::Heap<size_t(64) << 20, Fences> mgpu_device_heap;

// Strong, so that they replace the runtime's weak ones in any order of the libraries.
void *malloc(size_t bytes) {
  void *block = mgpu_device_heap.allocate(bytes);
  if (!block) // neither the runtime nor flang's array temporaries test for null
    mgpu::target::stop("the device heap is full. Use fewer teams, or smaller temporaries");
  return block;
}
void free(void *block) { mgpu_device_heap.free(block); }

// A visible name, for which every link takes this member.
MGPU_WEAK extern __attribute__((visibility("protected"))) const char mgpu_heap_anchor = 0;
}
#endif
