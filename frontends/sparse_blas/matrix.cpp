#include "frontends/sparse_blas/matrix.hpp"

#include <stdlib.h>
#include <string.h>

namespace mgpu {
namespace {

pthread_mutex_t handles_mutex = PTHREAD_MUTEX_INITIALIZER;
// Indexed by handle. Handle 0 stays unused, so that a zeroed variable names no matrix.
StoredMatrix **matrices;
int last_handle, table_length;

template <class T> bool resize(T *&array, Offset count, size_t bytes_each, Failure &failure) {
  void *grown = reallocarray(static_cast<void *>(array), max<Offset>(count, 1), bytes_each);
  if (grown)
    array = static_cast<T *>(grown);
  else
    failure.set("out of host memory");
  return grown != nullptr;
}

bool resize(SparseArrays &arrays, Offset rows, Offset entries, size_t bytes, Failure &failure) {
  return resize(arrays.values, entries, bytes, failure) &&
         resize(arrays.rows, rows, sizeof(Int), failure) &&
         resize(arrays.columns, entries, sizeof(Int), failure);
}

void release(Stream &stream, SparseArrays arrays) {
  stream.release(arrays.columns);
  stream.release(arrays.rows);
  stream.release(arrays.values);
}

} // namespace

SparseArrays allocate_arrays(Offset rows, Offset entries, size_t element_bytes, Failure &failure) {
  SparseArrays arrays = {};
  if (resize(arrays, rows, entries, element_bytes, failure))
    return arrays;
  free_arrays(arrays);
  return {};
}

void free_arrays(SparseArrays arrays) {
  free(arrays.values);
  free(arrays.rows);
  free(arrays.columns);
}

int StoredMatrix::enrol(const StoredMatrix &model, Failure &failure) {
  const Lock lock(handles_mutex);
  if (last_handle + 1 >= table_length) {
    const int length = int(min<Offset>(2 * Offset(table_length) + 16, INT32_MAX));
    if (length == table_length)
      failure.set("all handles have been given out");
    if (failure || !resize(matrices, length, sizeof(void *), failure))
      return -1;
    table_length = length;
  }
  StoredMatrix *matrix = nullptr;
  if (!resize(matrix, 1, sizeof(StoredMatrix), failure))
    return -1;
  *matrix = model;
  matrices[++last_handle] = matrix;
  return last_handle;
}

StoredMatrix *StoredMatrix::find(int handle) {
  const Lock lock(handles_mutex);
  return handle > 0 && handle <= last_handle ? matrices[handle] : nullptr;
}

void StoredMatrix::destroy(int handle, const Runtimes &runtimes, Failure &failure) {
  StoredMatrix *matrix = find(handle);
  while (Copy *copy = matrix->copies) {
    runtimes.on_stream(nullptr, copy->place, failure, [&](Stream &stream) {
      if (!failure)
        release(stream, copy->arrays);
    });
    matrix->copies = copy->next;
    free(copy);
  }
  free_arrays(matrix->arrays);
  free(matrix);
  const Lock lock(handles_mutex);
  matrices[handle] = nullptr;
}

void StoredMatrix::set(int property, Failure &failure) {
  const bool is_structure = property >= blas_lower_triangular && property <= blas_upper_hermitian;
  if (state != blas_new_handle)
    failure.set("properties must be set before the first entry is inserted");
  else if ((is_structure || property == blas_unit_diag) && rows != cols)
    failure.set("the property %d needs a square matrix", property);
  else if (is_structure || property == blas_general)
    structure = property;
  else if (property == blas_zero_base || property == blas_one_base)
    base = property - blas_zero_base;
  else if (property == blas_non_unit_diag || property == blas_unit_diag)
    has_unit_diagonal = property == blas_unit_diag;
  else if ((property < blas_regular || property > blas_unassembled) && property != blas_rowmajor &&
           property != blas_colmajor) // the listed ones are hints, or for block forms
    failure.set("%d is not a property that can be set", property);
}

Int StoredMatrix::get(int property, Failure &failure) const {
  if (property >= blas_invalid_handle && property <= blas_valid_handle)
    return property == state;
  if (property == blas_general ||
      (property >= blas_lower_triangular && property <= blas_upper_hermitian))
    return property == structure;
  switch (property) {
  case blas_num_rows:
    return rows;
  case blas_num_cols:
    return cols;
  case blas_num_nonzeros:
    return inserted;
  case blas_symmetric:
    return is_mirrored() && !is_hermitian();
  case blas_hermitian:
    return is_hermitian();
  case blas_triangular:
    return is_triangular();
  case blas_zero_base:
  case blas_one_base:
    return property == blas_zero_base + base;
  case blas_non_unit_diag:
  case blas_unit_diag:
    return has_unit_diagonal == (property == blas_unit_diag);
  case blas_complex:
  case blas_real:
    return (precision == 'c' || precision == 'z') == (property == blas_complex);
  case blas_double_precision:
  case blas_single_precision:
    return (precision == 'd' || precision == 'z') == (property == blas_double_precision);
  default:
    failure.set("%d is not a property that can be asked for", property);
    return 0;
  }
}

bool StoredMatrix::admits(Offset i, Offset j, Failure &failure) const {
  const char *fault = nullptr;
  if (i < base || i - base >= rows || j < base || j - base >= cols)
    fault = base == 0 ? "outside the matrix, whose indices count from 0"
                      : "outside the matrix, whose indices count from 1";
  else if (structure != blas_general && (is_lower() ? j > i : j < i))
    fault = is_lower() ? "outside the lower half" : "outside the upper half";
  else if (has_unit_diagonal && i == j)
    fault = "on the unit diagonal";
  if (fault)
    failure.set("the entry (%ld, %ld) is %s", long(i), long(j), fault);
  return !fault;
}

bool StoredMatrix::reserve(Offset more, Failure &failure) {
  if (more <= capacity - entries)
    return true;
  if (more > largest_int - entries) {
    failure.set("the matrix would have more than %ld entries", long(largest_int));
    return false;
  }
  const Offset wanted = min<Offset>(max<Offset>(entries + more, 2 * Offset(capacity)), largest_int);
  if (resize(arrays, wanted, wanted, element_bytes, failure))
    capacity = Int(wanted);
  return capacity == wanted;
}

SparseArrays StoredMatrix::arrays_beside(const void *vector, const Runtimes &runtimes,
                                         Failure &failure) {
  const Location place = runtimes ? runtimes.locate(vector, failure) : Location{};
  if (place.memory != Memory::device)
    return arrays;
  const Lock lock(handles_mutex);
  for (const Copy *copy = copies; copy; copy = copy->next)
    if (copy->place.vendor == place.vendor && copy->place.device == place.device)
      return copy->arrays;
  Copy *copy = nullptr;
  if (!resize(copy, 1, sizeof(Copy), failure))
    return {};
  runtimes.on_stream(nullptr, place, failure, [&](Stream &stream) {
    const auto upload = [&](const void *from, size_t bytes) {
      void *to = failure || bytes == 0 ? nullptr : stream.allocate(bytes, Contents::any);
      if (to)
        stream.copy(to, from, bytes);
      return to;
    };
    *copy = {place,
             {upload(arrays.values, entries * element_bytes),
              static_cast<Int *>(upload(arrays.rows, (size_t(rows) + 1) * sizeof(Int))),
              static_cast<Int *>(upload(arrays.columns, entries * sizeof(Int)))},
             copies};
    if (failure)
      release(stream, copy->arrays);
  });
  if (failure) {
    free(copy);
    return {};
  }
  copies = copy;
  return copy->arrays;
}

} // namespace mgpu
