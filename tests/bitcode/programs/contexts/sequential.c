/* Standard names outside `parallel`. */
#include "contexts.h"

static void teams(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
}

static void one_region(Row *x, Row *y, int size) {
#pragma omp target MAPS nowait
  for (int p = 0; p < ROWS; ++p)
    ADD(cblas_daxpy, p);
#pragma omp taskwait
}

/* y gets y + 2 I x, by a routine that wants many registers. */
static void largest_team(Row *x, Row *y, int size) {
  static double identity[N * N];
  for (int i = 0; i < N; ++i)
    identity[i * N + i] = 1;
#pragma omp target teams distribute thread_limit(LARGE_LIMIT) MAPS map(to : identity)
  for (int p = 0; p < ROWS; ++p) {
    cblas_dgemv(MGPU_COL_MAJOR, MGPU_NO_TRANS, size, size, 1, identity, N, x[p], 1, 1, y[p], 1);
    cblas_daxpy(size, 1, x[p], 1, y[p], 1);
  }
}

static void between_parallel_loops(Row *x, Row *y, int size) {
#pragma omp target teams distribute num_teams(5) thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p) {
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += 4;
    ADD(cblas_daxpy, p);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] -= 4;
  }
}

static void with_reductions(Row *x, Row *y, int size) {
  double total = 0;
#pragma omp target teams distribute reduction(+ : total) MAPS
  for (int p = 0; p < ROWS; ++p) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < N; ++i)
      sum += x[p][i];
    ADD(cblas_daxpy, p);
    total += cblas_dasum(N, x[p], 1) - sum + 1;
  }
  y[0][0] += total - ROWS;
}

static void fewer_threads_later(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(128) MAPS
  for (int p = 0; p < ROWS; ++p) {
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
    omp_set_num_threads(size);
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
  }
}

/* The pivots and info are local, and the matrix is not. Each thread's loop bound needs them. */
static void local_and_shared_outputs(Row *x, Row *y, int size) {
#pragma omp target teams distribute thread_limit(size) map(x[0 : ROWS], y[0 : ROWS])
  for (int p = 0; p < ROWS; ++p) {
    int two = 2, pivots[2], info;
    x[p][0] = 0, x[p][1] = 2, x[p][2] = 4, x[p][3] = 1;
    dgetrf_(&two, &two, x[p], &two, pivots, &info);
    const int first = pivots[0] + info;
#pragma omp parallel for firstprivate(first)
    for (int i = 0; i < N; ++i)
      y[p][i] += first * (p + i) + x[p][0] - 2;
  }
}

#pragma omp declare target
__attribute__((noinline)) static void add_row(Row *x, Row *y, int p) {
  cblas_daxpy(N, 1, x[p], 1, y[p], 1);
}
#pragma omp end declare target

static void one_function_at_both_sites(Row *x, Row *y, int size) {
#pragma omp target teams distribute MAPS
  for (int p = 0; p < ROWS; ++p)
    add_row(x, y, p);
#pragma omp target teams distribute parallel for MAPS
  for (int p = 0; p < ROWS; ++p)
    add_row(x, y, p);
}

#pragma omp begin assumes no_parallelism
#pragma omp declare target
__attribute__((noinline)) static void add_without_parallelism(Row *x, Row *y, int p) {
  ADD(cblas_daxpy, p);
}
#pragma omp end declare target
#pragma omp end assumes

static void under_an_assumption(Row *x, Row *y, int size) {
#pragma omp target teams distribute MAPS
  for (int p = 0; p < ROWS; ++p)
    add_without_parallelism(x, y, p);
}

static void with_private_clauses(Row *x, Row *y, int size) {
  Row own;
  int last = 0;
#pragma omp target teams distribute private(own) lastprivate(last) dist_schedule(static, 3) MAPS   \
map(last)
  for (int p = 0; p < ROWS; ++p) {
#pragma omp parallel for schedule(static, 2)
    for (int i = 0; i < N; ++i)
      own[i] = x[p][i];
    cblas_dscal(N, 2, own, 1);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += own[i];
    last = p;
  }
  y[0][0] += last - (ROWS - 1);
}

static void in_a_task(Row *x, Row *y, int size) {
#pragma omp target teams distribute num_teams(3) MAPS
  for (int p = 0; p < ROWS; ++p) {
#pragma omp task
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
#pragma omp taskwait
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
  }
}

/* Clang's own code for these is right only in a kernel that its optimiser makes SPMD. */
#if defined(__OPTIMIZE__) || WITH_PLUGIN
static void firstprivate_struct(Row *x, Row *y, int size) {
  const struct {
    double shift, slope;
  } line = {size, 2 * size};
#pragma omp target teams distribute firstprivate(line) thread_limit(size) MAPS
  for (int p = 0; p < ROWS; ++p) {
    ADD(cblas_daxpy, p);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += line.shift + line.slope * i - size * (1 + 2 * i);
  }
}

static void firstprivate_array_as_output(Row *x, Row *y, int size) {
  double own[N] = {0};
#pragma omp target teams distribute firstprivate(own) num_teams(7) MAPS
  for (int p = 0; p < ROWS; ++p) {
    cblas_dscal(N, 0, own, 1);
    cblas_daxpy(N, 2, x[p], 1, own, 1);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += own[i];
  }
}
#endif

#ifdef __OPTIMIZE__
/* Too large for shared memory. */
static void large_firstprivate_array(Row *x, Row *y, int size) {
  static double table[2500];
  for (int i = 0; i < 2500; ++i)
    table[i] = i;
#pragma omp target teams distribute firstprivate(table) num_teams(3) thread_limit(64) MAPS
  for (int p = 0; p < ROWS; ++p) {
    cblas_daxpy(N, 1, x[p], 1, y[p], 1);
#pragma omp parallel for
    for (int i = 0; i < N; ++i)
      y[p][i] += table[p + i];
  }
}
#endif

void sequential_contexts(void) {
  const int sizes[] = {1, 8, 33, 64, 100, 256};
  for (int i = 0; i < 6; ++i) {
    CHECK(teams, sizes[i]);
    CHECK(between_parallel_loops, sizes[i]);
    CHECK(fewer_threads_later, sizes[i]);
    CHECK(local_and_shared_outputs, sizes[i]);
#if defined(__OPTIMIZE__) || WITH_PLUGIN
    CHECK(firstprivate_struct, sizes[i]);
#endif
  }
  CHECK(one_region, 0);
  CHECK(largest_team, N);
  CHECK(with_reductions, 0);
  CHECK(under_an_assumption, 0);
  CHECK(with_private_clauses, 0);
  CHECK(in_a_task, 0);
  CHECK(one_function_at_both_sites, 0);
#if defined(__OPTIMIZE__) || WITH_PLUGIN
  CHECK(firstprivate_array_as_output, 0);
#endif
#ifdef __OPTIMIZE__
  CHECK(large_firstprivate_array, 0);
#endif
}
