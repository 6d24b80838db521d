/* Follows one of clang's GPU math headers, whose standard names were hidden, and defines those
   again as calls that stay undefined until the link. Clang's other functions remain. */
#pragma clang system_header

#ifdef __cplusplus
#define __MGPU_LINKAGE extern "C"
#else
#define __MGPU_LINKAGE
#endif

#if defined(__OPENMP_NVPTX__) || defined(__OPENMP_AMDGCN__)
#define __MGPU_DECLARE __MGPU_LINKAGE __attribute__((__nothrow__))
#define __MGPU_DEFINE static __inline__ __attribute__((__always_inline__, __nothrow__))
#else
#define __MGPU_DECLARE __MGPU_LINKAGE __attribute__((device, __nothrow__))
#define __MGPU_DEFINE static __inline__ __attribute__((device, __always_inline__))
#endif

#include <__mgpu_standard_names.inc>

/* Under -Os, glibc's macro names a long double function, which NVIDIA's target rejects. */
#if defined(fpclassify) && !defined(__cplusplus)
#undef fpclassify
#define fpclassify(x) __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)
#endif

#undef __MGPU_LINKAGE
#undef __MGPU_DECLARE
#undef __MGPU_DEFINE
