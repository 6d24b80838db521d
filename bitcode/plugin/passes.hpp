// The plugin's passes, in the order in which a device link runs them.
#pragma once

#include <llvm/IR/Instruction.h>
#include <llvm/IR/PassManager.h>

namespace mgpu::plugin {

inline void replace(llvm::Instruction &instruction, llvm::Value *value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

// Completes C's calls to names such as dgemm_, which leave out Fortran's hidden string lengths.
// LLVM does so too, but not in a function compiled with -O0, and ptxas then rejects the call.
struct AddStringLengths : llvm::PassInfoMixin<AddStringLengths> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Turns libm calls into intrinsics or pure calls, and holds their definitions back from the
// inliner.
struct RaiseCalls : llvm::PassInfoMixin<RaiseCalls> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Links what the module calls of libdevice, from the file that clang-linker-wrapper names.
struct LinkLibdevice : llvm::PassInfoMixin<LinkLibdevice> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Evaluates libm calls on constants. LLVM does not, since it knows no library on a GPU.
struct FoldCalls : llvm::PassInfoMixin<FoldCalls> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
};

// Turns the surviving intrinsics into calls, and lets the inliner have the definitions.
struct LowerCalls : llvm::PassInfoMixin<LowerCalls> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// A team call hands its arguments to the workers through shared memory. This gives the workers
// those that are the same constant in all calls to that name, and has their code inlined into the
// kernel.
struct SpecialiseTeamCalls : llvm::PassInfoMixin<SpecialiseTeamCalls> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Marks a function for the inliner that follows, and its callers for SimplifyCallers.
void inline_and_simplify(llvm::Function &function);

// Runs `passes` on those.
struct SimplifyCallers : llvm::PassInfoMixin<SimplifyCallers> {
  llvm::FunctionPassManager passes;
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace mgpu::plugin
