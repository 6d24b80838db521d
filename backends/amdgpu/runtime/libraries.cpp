#include "backends/amdgpu/runtime/libraries.hpp"

#include "backends/amdgpu/runtime/marker.hpp"

#include <sched.h>

namespace mgpu::hip {
namespace {

VendorLibrary libraries[domain_count] = {{"rocBLAS"}, {"rocSOLVER"}, {"rocSPARSE"}};
VendorLibrary &blas = libraries[int(Domain::blas)], &solver = libraries[int(Domain::lapack)],
              &sparse = libraries[int(Domain::sparse)];

constexpr int atomics_not_allowed = 0;

// rocSOLVER takes rocBLAS's handle.
struct Handles {
  pthread_mutex_t in_use;
  Handle dense, sparse;
  Marker last_use;
  bool is_marked;
} handles_of_gpu[max_devices];

} // namespace

bool Libraries::open(Domain domain, bool is_required) {
  Failure ignored;
  const auto load = [&](VendorLibrary &library, const char *file,
                        std::initializer_list<int> versions) {
    return cached(library.file, [&] {
             return open_library(file, versions, reinterpret_cast<void *>(hip_->launch),
                                 is_required ? *failure_ : ignored);
           }) != nullptr;
  };
  if (domain == Domain::sparse)
    return load(sparse, "librocsparse.so", {1, 0});
  // rocSOLVER comes first, since it brings the rocBLAS that it was built for.
  return (domain != Domain::lapack || load(solver, "librocsolver.so", {0})) &&
         load(blas, "librocblas.so", {5, 4, 3, 0});
}

bool Libraries::has(Domain domain, const char *function) {
  return dlsym(libraries[int(domain)].file, function) != nullptr;
}

template <class Use> void Libraries::with_handle(Domain domain, Use use) {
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
  use(domain == Domain::sparse ? own.sparse : own.dense);
  used = libraries[int(domain)].name;
  own.is_marked = own.last_use.set(*hip_, stream_, failure);
}

void Libraries::call(Domain domain, const char *function, const VendorArguments &arguments) {
  with_handle(domain, [&](Handle handle) {
    libraries[int(domain)].call_dense(*failure_, function, handle, arguments);
  });
}

// rocSPARSE numbers transpositions as CBLAS does.
void Libraries::csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x,
                      const void *beta, void *y) {
  Handle description = nullptr, no_analysis = nullptr;
  sparse.call(*failure_, "rocsparse_create_mat_descr", 0, &description);
  sparse.call(*failure_, "rocsparse_set_mat_index_base", 0, description, a.base);
  with_handle(Domain::sparse, [&](Handle handle) {
    sparse.call(*failure_, "rocsparse_%ccsrmv", precision, handle, a.transpose, a.rows, a.cols,
                a.entries, alpha, description, a.values, a.row_starts, a.columns, no_analysis, x,
                beta, y);
  });
  if (description)
    sparse.call_anyway(*failure_, "rocsparse_destroy_mat_descr", 0, description);
}

} // namespace mgpu::hip
