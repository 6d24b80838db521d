// Calls beside C++ temporaries that a parallel region reads, and through pointers.
#include "contexts.h"

namespace {

#pragma omp declare target
template <class Body> void for_each_column(const Body &body) {
#pragma omp parallel for
  for (int i = 0; i < N; ++i)
    body(i);
}

void add_once(Row *x, Row *y, int p) { cblas_daxpy(N, 1, x[p], 1, y[p], 1); }
void add_twice(Row *x, Row *y, int p) { ADD(cblas_daxpy, p); }
#pragma omp end declare target

#if defined(__OPTIMIZE__) || WITH_PLUGIN // as for firstprivate_struct
void closure(Row *x, Row *y, int /*size*/) {
#pragma omp target teams distribute MAPS
  for (int p = 0; p < ROWS; ++p) {
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
    for_each_column([=](int i) { y[p][i] += x[p][i]; });
  }
}
#endif

void function_pointer(Row *x, Row *y, int size) {
#pragma omp target teams distribute parallel for MAPS
  for (int p = 0; p < ROWS; ++p) {
    void (*volatile add)(Row *, Row *, int) = size == 1 ? add_once : add_twice;
    add(x, y, p);
  }
}

} // namespace

void cpp_contexts() {
#if defined(__OPTIMIZE__) || WITH_PLUGIN
  CHECK(closure, 0);
#endif
  CHECK(function_pointer, 2);
}
