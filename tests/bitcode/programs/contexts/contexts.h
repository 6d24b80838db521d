/* A context is a kernel around a call. Each adds 2 x to y, which shows work that is done twice. */
#pragma once

#include <mgpu.h>
#include <mgpu_standard.h>
#ifdef _OPENMP
#include <omp.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { ROWS = 132, N = 70 };
typedef double Row[N];

/* Runs the kernel on fresh rows, with x[p][i] = p + i and y[p][i] = 1, and a size that only the
   run knows. */
void check(const char *name, void (*kernel)(Row *x, Row *y, int size), int size);
#define CHECK(kernel, size) check(#kernel, kernel, size)

#define ADD(axpy, p) axpy(N, 2, x[p], 1, y[p], 1)
#define ROW_SUM(p) (N * (p) + N * (N - 1) / 2.0)
#define MAPS map(to : x [0:ROWS]) map(y [0:ROWS])

/* Without the plugin, unoptimised kernels share a loop that calls every region by its address.
   ptxas then refuses any program with a limit this large, whatever it calls. */
#if defined(__OPTIMIZE__) || WITH_PLUGIN
#define LARGE_LIMIT 1024
#else
#define LARGE_LIMIT 256
#endif

/* A program has any of these. */
__attribute__((weak)) void sequential_contexts(void);
__attribute__((weak)) void parallel_contexts(void);
__attribute__((weak)) void collective_contexts(void);
__attribute__((weak)) void cpp_contexts(void);
__attribute__((weak)) void neighbour_contexts(void);

/* Kernels without the team state that mgpu sees. neighbours.c runs them. */
void stateless_contexts(int size);

#ifdef __cplusplus
}
#endif
