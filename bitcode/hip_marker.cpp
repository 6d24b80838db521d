// Clang's HIP headers define __cxa_deleted_virtual in every object. Where this one survives the
// link, no HIP object took part.
#include "backends/language.hpp"

extern "C" {
MGPU_WEAK void mgpu_marker_without_hip() { __builtin_trap(); }
MGPU_WEAK void __cxa_deleted_virtual() __attribute__((alias("mgpu_marker_without_hip")));
// Nobody replaces this one.
MGPU_WEAK void mgpu_marker_alias() __attribute__((alias("mgpu_marker_without_hip")));
}
