// HIP or CUDA kernels, for one link with OpenMP's.
#include "contexts.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define RUNTIME(name) hip##name
// threadIdx and its kin would need ROCm's device libraries.
#define THREAD __builtin_amdgcn_workitem_id_x()
#define BLOCK __builtin_amdgcn_workgroup_id_x()
#else
#define RUNTIME(name) cuda##name
#define THREAD threadIdx.x
#define BLOCK blockIdx.x
#endif

#include <cstdlib>

extern "C" __global__ void each_thread(Row *x, Row *y, int size) {
  if (const unsigned p = BLOCK * size + THREAD; p < ROWS)
    ADD(cblas_daxpy, p);
}

extern "C" __global__ void each_block(Row *x, Row *y, int /*size*/) {
  const unsigned p = BLOCK;
  ADD(mgpu_team_daxpy, p);
  if (mgpu_team_dasum(N, y[p], 1) != N + 2 * ROW_SUM(p))
    y[p][0] = -1;
}

namespace {

void launch(void (*kernel)(Row *, Row *, int), dim3 block, Row *x, Row *y) {
  constexpr size_t bytes = ROWS * sizeof(Row);
  Row *rows = nullptr;
  if (RUNTIME(Malloc)(&rows, 2 * bytes) ||
      RUNTIME(Memcpy)(rows, x, bytes, RUNTIME(MemcpyDefault)) ||
      RUNTIME(Memcpy)(rows + ROWS, y, bytes, RUNTIME(MemcpyDefault)))
    std::abort();
  kernel<<<ROWS, block>>>(rows, rows + ROWS, int(block.x));
  if (RUNTIME(Memcpy)(y, rows + ROWS, bytes, RUNTIME(MemcpyDefault)) || RUNTIME(Free)(rows))
    std::abort();
}

void threads(Row *x, Row *y, int size) { launch(each_thread, size, x, y); }
void blocks(Row *x, Row *y, int size) { launch(each_block, size, x, y); }
void blocks_in_two_dimensions(Row *x, Row *y, int size) { launch(each_block, dim3(size, 3), x, y); }

} // namespace

void stateless_contexts(int size) {
  CHECK(threads, size);
  CHECK(blocks, size);
  CHECK(blocks_in_two_dimensions, size);
}
