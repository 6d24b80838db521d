#pragma once

#include <llvm/IR/Function.h>

namespace mgpu::plugin {

// Clang leaves firstprivate structs, arrays and C++ temporaries on the main thread's stack, where a
// parallel region can read them only if the kernel is made SPMD. A team call keeps it in generic
// mode, so this moves them to shared memory. If it cannot, it changes nothing and returns false.
bool share_locals_with_workers(llvm::Function &kernel);

// Moves those variables to memory from __kmpc_alloc_shared, which is slower than static shared
// memory, but serves any size and any caller.
void share_locals_through_runtime(llvm::Function &kernel);

} // namespace mgpu::plugin
