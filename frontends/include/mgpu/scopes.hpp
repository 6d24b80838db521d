// Scopes: a routine's first argument, which says who computes.
#pragma once

#include "../mgpu_types.h"

namespace mgpu {
inline namespace v1 {

// As for a standard name: the calling thread, its idle team, or on the host the whole GPU.
enum automatic_scope { automatic };
// All threads of the wave or team call with the same arguments.
enum wave_scope { wave };
enum team_scope { team };
// All threads of the kernel call with the same matrices. Only gemm and matmul have this scope.
enum grid_scope { grid };

// From the host, without waiting, on a hipStream_t or cudaStream_t. The routine returns a status.
// Its info or value goes to `result` in stream order.
template <class Result = void> struct stream {
  void *handle;
  Result *result;

  explicit stream(void *handle, Result *result = nullptr) : handle(handle), result(result) {}
};

} // namespace v1
} // namespace mgpu
