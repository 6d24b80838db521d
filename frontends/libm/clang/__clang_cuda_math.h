/* Found before clang's header of this name, which would bind sin to the vendor's at once. */
#pragma clang system_header
#include <__mgpu_late_math.h>

#if __MGPU_LATE_MATH && !defined(__CLANG_CUDA_MATH_H__)
#include <__mgpu_hide_names.inc>

#include_next <__clang_cuda_math.h>

#include <__mgpu_show_names.inc>

#include <__mgpu_math.h>
#else
#include_next <__clang_cuda_math.h>
#endif
