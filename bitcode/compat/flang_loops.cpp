// flang 22 hands its loops to the runtime as callbacks, through which LLVM sees no constants.
// Delete this when OpenMP's optimiser knows those entry points, as llvm-project 140918 proposes.
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Inlines a function of the runtime, and then the code that it was given to call.
void inline_with_callback(CallInst &call, const Value *callback) {
  if (call.getFunction()->hasOptNone())
    return;
  mark_for_simplifying(*call.getFunction());
  InlineFunctionInfo outer;
  InlineFunction(call, outer);
  for (CallBase *inner : outer.InlinedCallSites)
    if (InlineFunctionInfo unused; inner->getCalledOperand() == callback)
      InlineFunction(*inner, unused);
}

void inline_loops(Module &module) {
  for (Function &runtimes : module) {
    StringRef name = runtimes.getName();
    if (!name.consume_front("__kmpc_") || !name.contains("_static_loop_"))
      continue;
    if (Function *adapter = module.getFunction(("mgpu_" + name).str()))
      for (CallInst *call : calls_to(&runtimes))
        call->setCalledFunction(adapter);
  }
  SmallVector<CallInst *> loops;
  for (Function &function : module)
    if (function.getName().contains("_static_loop_"))
      loops.append(calls_to(&function));
  for (CallInst *loop : loops)
    inline_with_callback(*loop, loop->getArgOperand(1));
}

void inline_outermost_regions(Module &module) {
  Function *outermost = module.getFunction("__kmpc_parallel_spmd");
  if (!outermost || !module.getFunction("__kmpc_parallel_51"))
    return;
  enum { location, condition = 2, threads, region = 5, arguments = 7, count };
  for (CallInst *call : calls_to(module.getFunction("__kmpc_parallel_60"))) {
    const auto given = [&](int position) { return call->getArgOperand(position); };
    const auto *is_parallel = dyn_cast<ConstantInt>(given(condition));
    if (!is_parallel || is_parallel->isZero() || !is_one_parallel_region(*call->getFunction()))
      continue;
    // OpenMP's optimiser would then take a nested region for the outermost.
    const Functions inside = with_callees(cast<Function>(*given(region)), false);
    if (any_of(parallel_constructs(module),
               [&](CallInst *nested) { return inside.contains(nested->getFunction()); }))
      continue;
    CallInst *direct =
        IRBuilder<>(call).CreateCall(outermost, {given(location), given(threads), given(region),
                                                 given(arguments), given(count)});
    call->eraseFromParent();
    inline_with_callback(*direct, direct->getArgOperand(2));
  }
}

} // namespace

PreservedAnalyses ExposeConstants::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (GlobalVariable &literal : module.globals())
    if (literal.getName().starts_with("_QQcl") && literal.isInterposable())
      literal.setLinkage(GlobalValue::WeakODRLinkage); // its name spells its characters
  inline_loops(module);
  return PreservedAnalyses::none();
}

PreservedAnalyses InlineOutermostRegions::run(Module &module,
                                              ModuleAnalysisManager & /*analyses*/) {
  inline_outermost_regions(module);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
