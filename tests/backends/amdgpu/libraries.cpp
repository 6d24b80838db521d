// The double-precision routines of rocBLAS, rocSOLVER and rocSPARSE, by the signatures in their
// headers. They compute with Netlib.
#include "tests/backends/amdgpu/machine.hpp"
#include "tests/support/netlib_libraries.hpp"

using stand_in::machine;

namespace {

struct LibraryHandle {
  int gpu = machine().current_gpu();
  void *stream = &gpu;
};

mgpu::test::NetlibLibraries netlib;

void by_netlib(const char *function, auto... arguments) {
  netlib.call(strstr(function, "blas") ? mgpu::Domain::blas : mgpu::Domain::lapack, function,
              {{uint64_t(arguments)...}, {}});
}

int compute(const char *function, const LibraryHandle *handle, auto work) {
  constexpr int invalid_handle = 1, internal_error = 6;
  if (handle->gpu != machine().current_gpu() || handle->stream == &handle->gpu)
    return invalid_handle;
  if (machine().failing_function == function)
    return internal_error;
  machine().library_calls.emplace_back(function);
  work();
  return 0;
}

} // namespace

#define FUNCTION(name, parameters, ...)                                                            \
  extern "C" int name parameters {                                                                 \
    __VA_ARGS__;                                                                                   \
    return 0;                                                                                      \
  }
#define ROUTINE(name, parameters, ...)                                                             \
  extern "C" int name parameters {                                                                 \
    return compute(#name, handle, [&] { __VA_ARGS__; });                                           \
  }

FUNCTION(rocblas_create_handle, (LibraryHandle * *handle), *handle = new LibraryHandle)
FUNCTION(rocblas_set_atomics_mode, (), )
FUNCTION(rocblas_set_stream, (LibraryHandle * handle, void *stream), handle->stream = stream)
FUNCTION(rocsparse_create_handle, (LibraryHandle * *handle), *handle = new LibraryHandle)
FUNCTION(rocsparse_set_stream, (LibraryHandle * handle, void *stream), handle->stream = stream)
FUNCTION(rocsparse_create_mat_descr, (int **base), *base = new int)
FUNCTION(rocsparse_set_mat_index_base, (int *base, int value), *base = value)
FUNCTION(rocsparse_destroy_mat_descr, (const int *base), delete base)

ROUTINE(rocblas_dgemm,
        (LibraryHandle * handle, int transa, int transb, int m, int n, int k, const double *alpha,
         const double *a, int lda, const double *b, int ldb, const double *beta, double *c,
         int ldc),
        by_netlib("rocblas_dgemm", transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc))
ROUTINE(rocsolver_dgetrf,
        (LibraryHandle * handle, int m, int n, double *a, int lda, int *ipiv, int *info),
        by_netlib("rocsolver_dgetrf", m, n, a, lda, ipiv, info))
ROUTINE(rocsolver_dgesv,
        (LibraryHandle * handle, int n, int nrhs, double *a, int lda, int *ipiv, double *b, int ldb,
         int *info),
        by_netlib("rocsolver_dgesv", n, nrhs, a, lda, ipiv, b, ldb, info))
ROUTINE(rocblas_daxpy_strided_batched,
        (LibraryHandle * handle, int n, const double *alpha, const double *x, int incx,
         int64_t stride_x, double *y, int incy, int64_t stride_y, int count),
        for (int i = 0; i < count; ++i)
            by_netlib("rocblas_daxpy", n, alpha, x + i * stride_x, incx, y + i * stride_y, incy))
ROUTINE(rocblas_daxpy_batched,
        (LibraryHandle * handle, int n, const double *alpha, const double *const *x, int incx,
         double *const *y, int incy, int count),
        for (int i = 0; i < count; ++i)
            by_netlib("rocblas_daxpy", n, alpha, x[i], incx, y[i], incy))
ROUTINE(rocsparse_dcsrmv,
        (LibraryHandle * handle, int trans, int m, int n, int nnz, const double *alpha,
         const int *base, const double *values, const int *row_ptr, const int *col_ind, void *,
         const double *x, const double *beta, double *y),
        netlib.csrmv('d', alpha, {m, n, nnz, *base, values, row_ptr, col_ind, trans}, x, beta, y))
