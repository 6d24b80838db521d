/* Constants and error handling of mgpu. Include mgpu.h, which includes this. */
#ifndef MGPU_TYPES_H
#define MGPU_TYPES_H

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes, pivots and info. Programs that link -lmgpu_ilp64 define MGPU_ILP64. */
#ifdef MGPU_ILP64
typedef __INT64_TYPE__ mgpu_int;
#else
typedef int mgpu_int;
#endif
/* The indices of the sparse routines whose names end in _64. */
typedef __INT64_TYPE__ mgpu_int64;

/* The integers that a plan of mgpu_csr_plan takes. */
#define MGPU_CSR_PLAN_LENGTH(m, nnz) ((mgpu_int)(((mgpu_int64)(m) + (nnz)) / 512 + 2))

/* And one of mgpu_csrsv_plan. */
#define MGPU_CSRSV_PLAN_LENGTH(m) (2 * ((m) + (m) / 32) + 3)
/* With this length, it also keeps the transpose's pattern. It must fit an mgpu_int. */
#define MGPU_CSRSV_LONG_PLAN_LENGTH(m, nnz) (2 * MGPU_CSRSV_PLAN_LENGTH(m) + (m) + 1 + 2 * (nnz))

/* The values of CBLAS and LAPACKE, so their constants serve as well. */
enum { MGPU_ROW_MAJOR = 101, MGPU_COL_MAJOR = 102 };
enum { MGPU_NO_TRANS = 111, MGPU_TRANS = 112, MGPU_CONJ_TRANS = 113 };
enum { MGPU_CONJ_NO_TRANS = 114 }; /* for omatcopy, imatcopy and omatadd */
enum { MGPU_UPPER = 121, MGPU_LOWER = 122 };
enum { MGPU_NON_UNIT = 131, MGPU_UNIT = 132 };
enum { MGPU_LEFT = 141, MGPU_RIGHT = 142 };

/* The info or status of a host call that failed for another cause than a bad argument. */
enum { MGPU_FAILURE = -1000 };

/* Gets the failures of host calls, in the calling thread, in place of the message and the stop.
   It may return. Both strings last for the call alone. */
typedef void (*mgpu_failure_handler)(const char *routine, const char *cause);

/* Returns the previous handler. NULL restores the default. */
mgpu_failure_handler mgpu_set_failure_handler(mgpu_failure_handler handler);

#ifdef __cplusplus
}
#endif

/* Marks what kernels may call. */
#if defined(__HIP__) || (defined(__CUDA__) && defined(__clang__))
#define MGPU_ANYWHERE __attribute__((host, device))
#else
#define MGPU_ANYWHERE
#endif

#endif
