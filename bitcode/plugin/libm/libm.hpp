// What the passes know about libm's names.
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Intrinsics.h>

namespace mgpu::plugin {

struct Equivalent {
  llvm::Intrinsic::ID intrinsic;
  llvm::StringLiteral name; // in double precision
  bool is_instruction;      // both back ends compile the intrinsic exactly
};

llvm::ArrayRef<Equivalent> equivalents();

// Whether this is one of the archive's libm functions, and not the user's own.
bool is_mgpus(const llvm::Function &function);

// Whether it comes from ocml or libdevice.
bool is_vendors(const llvm::Function &function);

// The module's definition of a double-precision name for that type, or null.
llvm::Function *definition_of(const llvm::Module &module, llvm::StringRef name, llvm::Type *real);

// The double-precision name of the function that must compute this, or nothing if the back end can.
llvm::StringRef library_name_of(const llvm::Instruction &instruction);

// Attributes that RaiseCalls sets for LowerCalls. A `held` function is not inlined between the two.
// One that is `kept_for_lowering` stays in the module although nothing calls it yet.
constexpr llvm::StringLiteral held = "mgpu-held", kept_for_lowering = "mgpu-kept";

} // namespace mgpu::plugin
