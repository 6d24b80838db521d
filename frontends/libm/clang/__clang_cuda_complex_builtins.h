/* Found before clang's header of this name, whose complex * and / are never inlined. */
#pragma clang system_header
#include <__mgpu_late_math.h>

#if !__MGPU_LATE_MATH
#include_next <__clang_cuda_complex_builtins.h>
#endif
