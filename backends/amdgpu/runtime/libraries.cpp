#include "backends/amdgpu/runtime/libraries.hpp"

#include "backends/amdgpu/runtime/marker.hpp"

#include <sched.h>

namespace mgpu::hip {
namespace {

VendorLibrary blas{"rocBLAS"}, solver{"rocSOLVER"}, sparse{"rocSPARSE"};

constexpr int atomics_not_allowed = 0;

// rocSOLVER takes rocBLAS's handle.
struct Handles {
  pthread_mutex_t in_use;
  Handle dense, sparse;
  Marker last_use;
  bool is_marked;
} handles_of_gpu[max_devices];

} // namespace

void Libraries::open(Domain domain) {
  const auto load = [&](VendorLibrary &library, const char *file,
                        std::initializer_list<int> versions) {
    cached(library.file, [&] {
      return open_library(file, versions, reinterpret_cast<void *>(hip_->launch), *failure_);
    });
  };
  if (domain == Domain::sparse)
    return load(sparse, "librocsparse.so", {1, 0});
  if (domain == Domain::lapack) // first, since it brings the rocBLAS that it was built for
    load(solver, "librocsolver.so", {0});
  load(blas, "librocblas.so", {5, 4, 3, 0});
}

template <class... Arguments>
void Libraries::compute(Domain domain, const char *symbol, char precision, Arguments... arguments) {
  Failure &failure = *failure_;
  Handles &own = handles_of_gpu[gpu_];
  const Lock lock(own.in_use);
  // A handle has one workspace, which the work on another stream may still need. A wait for the
  // whole GPU would invalidate other threads' captures.
  while (own.is_marked && !own.last_use.is_on(stream_) && !own.last_use.is_passed())
    sched_yield();

  if (domain == Domain::sparse) {
    if (!own.sparse)
      sparse.call(failure, "rocsparse_create_handle", 0, &own.sparse);
    sparse.call(failure, "rocsparse_set_stream", 0, own.sparse, stream_);
  } else {
    if (!own.dense) {
      blas.call(failure, "rocblas_create_handle", 0, &own.dense);
      blas.call(failure, "rocblas_set_atomics_mode", 0, own.dense, atomics_not_allowed);
    }
    blas.call(failure, "rocblas_set_stream", 0, own.dense, stream_);
  }
  const VendorLibrary &library = domain == Domain::blas     ? blas
                                 : domain == Domain::lapack ? solver
                                                            : sparse;
  library.call(failure, symbol, precision, domain == Domain::sparse ? own.sparse : own.dense,
               arguments...);
  used = library.name;
  own.is_marked = own.last_use.set(*hip_, stream_, failure);
}

// All three number transpositions as CBLAS does.
void Libraries::gemm(char precision, Int m, Int n, Int k, const void *alpha, VendorMatrix a,
                     VendorMatrix b, const void *beta, VendorMatrix c) {
  compute(Domain::blas, "rocblas_%cgemm", precision, a.transpose, b.transpose, m, n, k, alpha,
          a.data, a.ld, b.data, b.ld, beta, c.data, c.ld);
}

void Libraries::getrf(char precision, Int m, Int n, VendorMatrix a, Int *pivots, Int *info) {
  compute(Domain::lapack, "rocsolver_%cgetrf", precision, m, n, a.data, a.ld, pivots, info);
}

void Libraries::getrs(char precision, Int n, Int columns, VendorMatrix lu, const Int *pivots,
                      VendorMatrix b) {
  compute(Domain::lapack, "rocsolver_%cgetrs", precision, lu.transpose, n, columns, lu.data, lu.ld,
          pivots, b.data, b.ld);
}

void Libraries::csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x,
                      const void *beta, void *y) {
  Handle description = nullptr, no_analysis = nullptr;
  sparse.call(*failure_, "rocsparse_create_mat_descr", 0, &description);
  sparse.call(*failure_, "rocsparse_set_mat_index_base", 0, description, a.base);
  compute(Domain::sparse, "rocsparse_%ccsrmv", precision, a.transpose, a.rows, a.cols, a.entries,
          alpha, description, a.values, a.row_starts, a.columns, no_analysis, x, beta, y);
  if (description)
    sparse.call_anyway(*failure_, "rocsparse_destroy_mat_descr", 0, description);
}

} // namespace mgpu::hip
