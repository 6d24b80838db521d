#pragma once

#include <llvm/IR/Function.h>

namespace mgpu::plugin {

// OpenMP keeps a wave of a generic kernel for its main thread, and takes that out of a constant
// thread_limit (llvm-project 218790). Where this would leave an AMD kernel less than a wave of
// workers, the main thread's wave comes on top.
void keep_room_for_workers(llvm::Function &kernel);

} // namespace mgpu::plugin
