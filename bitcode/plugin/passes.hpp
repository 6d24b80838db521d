// The plugin's passes, in the order in which a device link runs them.
#pragma once

#include <llvm/IR/Instruction.h>
#include <llvm/IR/PassManager.h>

namespace mgpu::plugin {

inline void replace(llvm::Instruction &instruction, llvm::Value *value) {
  instruction.replaceAllUsesWith(value);
  instruction.eraseFromParent();
}

// ptxas optimises no code that has more debugging information than line numbers, and from LLVM 20
// on the link cannot tell it not to optimise.
struct DropDebugInfo : llvm::PassInfoMixin<DropDebugInfo> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Turns each MGPU_ROLE into an attribute that LLVM does not pass on to other functions.
struct ReadRoles : llvm::PassInfoMixin<ReadRoles> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Makes calls fit their definitions, so that they can be inlined. C leaves out the hidden string
// lengths of names such as dgemm_, and flang passes letters and complex values in other types than
// clang.
struct FitCalls : llvm::PassInfoMixin<FitCalls> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// flang passes a loop's body to the runtime as a callback, with even its constants behind pointers,
// and gives its character literals a linkage that LLVM cannot fold. This inlines the loops, from
// bitcode/compat/llvm19_runtime/adapter.cpp if that is in the link, and makes the literals
// foldable.
struct ExposeConstants : llvm::PassInfoMixin<ExposeConstants> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Tells each call what kind of kernel it runs in (backends/openmp/kernel_kind.hpp). A function
// that serves several kinds gets a copy for each.
struct AnswerKernelKinds : llvm::PassInfoMixin<AnswerKernelKinds> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// On LLVM 19's runtime, LLVM 22 does not find that a kernel's parallel region is the outermost, and
// so does not inline it.
struct InlineOutermostRegions : llvm::PassInfoMixin<InlineOutermostRegions> {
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

// OpenMP's optimiser would spend seconds on the bodies of operations before they are inlined, and
// gain nothing. These two make it pass over them, and then give them to the inliner.
struct HideBodies : llvm::PassInfoMixin<HideBodies> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
struct ShowBodies : llvm::PassInfoMixin<ShowBodies> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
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
// those that are the same constant in all calls to that name.
struct SpecialiseTeamCalls : llvm::PassInfoMixin<SpecialiseTeamCalls> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// ptxas gives a function whose address is taken any number of registers, and then refuses it to a
// kernel with a large thread_limit. This inlines each team call's region into the workers' loop.
struct InlineRegions : llvm::PassInfoMixin<InlineRegions> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Where the workers' loop still calls through a pointer, this hides a large thread_limit from
// ptxas. OpenMP's runtime then launches as many threads as the registers allow.
struct DropThreadLimits : llvm::PassInfoMixin<DropThreadLimits> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Bounds the registers of an NVIDIA kernel whose calls ask for that, by naming how many of its
// blocks must fit a processor. A number that the kernel's author has named stays.
struct BoundRegisters : llvm::PassInfoMixin<BoundRegisters> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// Gives the barriers of a generic NVIDIA kernel the lowest numbers, so that more blocks fit.
struct RenumberBarriers : llvm::PassInfoMixin<RenumberBarriers> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

void mark_for_simplifying(llvm::Function &function);
bool is_marked_for_simplifying(const llvm::Function &function);

// Marks a function for the inliner that follows, and its callers for simplifying.
void inline_and_simplify(llvm::Function &function);

// Runs `passes` on the marked functions.
struct SimplifyCallers : llvm::PassInfoMixin<SimplifyCallers> {
  llvm::FunctionPassManager passes;
  llvm::PreservedAnalyses run(llvm::Function &function, llvm::FunctionAnalysisManager &analyses);
};

} // namespace mgpu::plugin
