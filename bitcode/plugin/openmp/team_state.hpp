#pragma once

#include <llvm/IR/Module.h>

namespace mgpu::plugin {

// Whether the OpenMP runtime in the link has the team state that backends/openmp/runtime.hpp
// describes, and wakes its workers by that alone.
bool has_known_team_state(llvm::Module &module);

} // namespace mgpu::plugin
