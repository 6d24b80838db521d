// malloc for flang's array temporaries on NVIDIA. The driver's has 8 MiB, which is 30 bytes for
// each thread of an H100, and flang's code does not test for null.
#include "backends/openmp/heap.hpp"
#include "bitcode/compat/flang_runtime/runtime.hpp"

namespace {

struct Fences {
  static void acquire() { __nvvm_membar_gl(); }
  static void release() { __nvvm_membar_gl(); }
};

} // namespace

extern "C" {

// The link drops it from a program that never allocates.
MGPU_WEAK mgpu::openmp::Heap<size_t(128) << 20, Fences> mgpu_device_heap;

[[gnu::noinline]] MGPU_WEAK void *malloc(size_t bytes) {
  void *block = mgpu_device_heap.allocate(bytes);
  if (!block)
    mgpu::flang::fail("the device heap has no room for an array. Use fewer teams, or smaller "
                      "temporaries");
  return block;
}
[[gnu::noinline]] MGPU_WEAK void free(void *block) { mgpu_device_heap.free(block); }
}
