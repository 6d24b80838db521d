// AMD's stack has an address space of its own. These replace such an address by a generic one.
#pragma once

#include <llvm/IR/Instruction.h>

namespace mgpu::plugin {

bool can_become_generic(const llvm::Value &address);

// Erases `address`.
void move_uses(llvm::Instruction &address, llvm::Value &generic);

} // namespace mgpu::plugin
