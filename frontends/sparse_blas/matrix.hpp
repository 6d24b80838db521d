// The matrix behind a Sparse BLAS handle: a list of entries, which uscr_end turns into CSR form.
#pragma once

#include "backends/runtime/runtimes.hpp"

#include <mgpu_sparse_blas.h>

namespace mgpu {

// Indices count from 0. `rows` holds each entry's row until uscr_end, and then each row's start.
struct SparseArrays {
  void *values;
  Int *rows, *columns;
};

// Allocated with malloc, since host calls use no C++ runtime.
struct StoredMatrix {
  Int rows, cols;
  char precision;
  size_t element_bytes;

  int state = blas_new_handle, structure = blas_general;
  Int base = 0;
  bool has_unit_diagonal = false;

  SparseArrays arrays = {};
  // `entries` also counts those that a property implies, such as a symmetric matrix's other half.
  Int inserted = 0, entries = 0, capacity = 0;

  struct Copy {
    Location place;
    SparseArrays arrays;
    Copy *next;
  } *copies = nullptr;

  // A handle, or -1 after a failure. No handle is given out twice.
  static int enrol(const StoredMatrix &model, Failure &failure);
  static StoredMatrix *find(int handle);
  static void destroy(int handle, const Runtimes &runtimes, Failure &failure);

  bool is_lower() const {
    return structure == blas_lower_triangular || structure == blas_lower_symmetric ||
           structure == blas_lower_hermitian;
  }
  bool is_triangular() const {
    return structure == blas_lower_triangular || structure == blas_upper_triangular;
  }
  bool is_hermitian() const { return structure >= blas_lower_hermitian; }
  bool is_mirrored() const { return structure >= blas_lower_symmetric; }

  void set(int property, Failure &failure);
  Int get(int property, Failure &failure) const;
  bool admits(Offset i, Offset j, Failure &failure) const; // counted from `base`
  bool reserve(Offset more, Failure &failure);

  // The arrays on the processor that holds `vector`. A GPU gets its copy at the first call.
  SparseArrays arrays_beside(const void *vector, const Runtimes &runtimes, Failure &failure);
};

// After a failure, all three pointers of the result are null.
SparseArrays allocate_arrays(Offset rows, Offset entries, size_t element_bytes, Failure &failure);
void free_arrays(SparseArrays arrays);

} // namespace mgpu
