#include "backends/nvptx/runtime/libraries.hpp"

#include <stdlib.h>

namespace mgpu::cuda {
namespace {

struct Library : VendorLibrary {
  const char *create, *set_stream;
} libraries[domain_count] = {{{"cuBLAS"}, "cublasCreate_v2", "cublasSetStream_v2"},
                             {{"cuSOLVER"}, "cusolverDnCreate", "cusolverDnSetStream"},
                             {{"cuSPARSE"}, "cusparseCreate", "cusparseSetStream"}};
Library &sparse = libraries[int(Domain::sparse)];

// Handles belong to the context that they were made in. No two contexts ever have one id.
struct Handles {
  uint64_t context_id;
  Handles *next;
  pthread_mutex_t in_use;
  Handle of_domain[domain_count];
};

Handles *handles_of(uint64_t context_id) {
  static Handles *first;
  const Lock lock(creating);
  Handles **link = &first;
  while (*link && (*link)->context_id != context_id)
    link = &(*link)->next;
  if (!*link)
    *link = static_cast<Handles *>(calloc(1, sizeof(Handles)));
  if (*link)
    (*link)->context_id = context_id;
  return *link;
}

constexpr int operation(int cblas_transpose) { return cblas_transpose - 111; }
constexpr int data_type(char precision) {
  return (precision == 'd' || precision == 'z' ? 1 : 0) +
         (precision == 'c' || precision == 'z' ? 4 : 0);
}
constexpr int index_32_bit = 2, any_algorithm = 0, repeatable_algorithm = 3;

} // namespace

bool Libraries::open(Domain domain, bool is_required) {
  Failure ignored;
  Failure &failure = is_required ? failure_ : ignored;
  return cached(libraries[int(domain)].file, [&] {
           if (domain == Domain::blas)
             return open_library("libcublas.so", {13, 12}, nullptr, failure);
           if (domain == Domain::lapack)
             return open_library("libcusolver.so", {12, 11}, nullptr, failure);
           return open_library("libcusparse.so", {12}, nullptr, failure);
         }) != nullptr;
}

bool Libraries::has(Domain domain, const char *function) {
  return dlsym(libraries[int(domain)].file, function) != nullptr;
}

template <class Use> void Libraries::with_handle(Domain domain, Use use) {
  uint64_t context_id = 0;
  if (failure_ ||
      !driver_.succeeded(driver_.context_id(nullptr, &context_id), "selecting the GPU", failure_))
    return;
  Handles *handles = handles_of(context_id);
  if (!handles)
    return failure_.set("the host is out of memory");
  const Lock lock(handles->in_use);
  const Library &library = libraries[int(domain)];
  Handle &handle = handles->of_domain[int(domain)];
  if (!handle)
    library.call(failure_, library.create, 0, &handle);
  library.call(failure_, library.set_stream, 0, handle, stream_);
  use(handle);
  used = library.name;
}

void Libraries::call(Domain domain, const char *function, const VendorArguments &arguments) {
  with_handle(domain, [&](Handle handle) {
    libraries[int(domain)].call_dense(failure_, function, handle, arguments);
  });
}

void Libraries::csrmv(char precision, const void *alpha, const VendorCsr &a, const void *x,
                      const void *beta, void *y) {
  with_handle(Domain::sparse, [&](Handle handle) {
    const int type = data_type(precision), op = operation(a.transpose);
    const int algorithm = op == 0 ? repeatable_algorithm : any_algorithm;
    const int64_t rows = a.rows, cols = a.cols;
    Handle matrix = nullptr, from = nullptr, to = nullptr;
    sparse.call(failure_, "cusparseCreateCsr", 0, &matrix, rows, cols, int64_t(a.entries),
                a.row_starts, a.columns, a.values, index_32_bit, index_32_bit, a.base, type);
    sparse.call(failure_, "cusparseCreateDnVec", 0, &from, op == 0 ? cols : rows, x, type);
    sparse.call(failure_, "cusparseCreateDnVec", 0, &to, op == 0 ? rows : cols, y, type);
    size_t bytes = 0;
    sparse.call(failure_, "cusparseSpMV_bufferSize", 0, handle, op, alpha, matrix, from, beta, to,
                type, algorithm, &bytes);
    const Workspace<char> workspace(queue_, max<size_t>(bytes, 1));
    sparse.call(failure_, "cusparseSpMV", 0, handle, op, alpha, matrix, from, beta, to, type,
                algorithm, workspace.data());
    for (Handle vector : {from, to})
      if (vector)
        sparse.call_anyway(failure_, "cusparseDestroyDnVec", 0, vector);
    if (matrix)
      sparse.call_anyway(failure_, "cusparseDestroySpMat", 0, matrix);
  });
}

} // namespace mgpu::cuda
