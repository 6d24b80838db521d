#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/passes.hpp"
#include "bitcode/plugin/roles.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool is_region(const Function &function) {
  return function.hasLocalLinkage() && function.hasFnAttribute(role::region);
}

bool is_callee(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call && call->isCallee(&use);
}

// Whether this looks like the indirect call by which OpenMP's workers run a parallel region. Its
// two arguments are the nesting level and the thread's number.
bool may_call_region(const CallInst &call) {
  return call.isIndirectCall() && call.getType()->isVoidTy() && call.arg_size() == 2 &&
         all_of(call.args(),
                [](const Use &argument) { return argument->getType()->isIntegerTy(); });
}

void call_if_chosen(CallInst &indirect, Function &region) {
  Instruction *chosen = nullptr, *otherwise = nullptr;
  SplitBlockAndInsertIfThenElse(
      IRBuilder<>(&indirect).CreateICmpEQ(indirect.getCalledOperand(), &region),
      indirect.getIterator(), &chosen, &otherwise);
  indirect.moveBefore(*otherwise->getParent(), otherwise->getIterator());
  IRBuilder<> builder(chosen);
  builder.SetCurrentDebugLocation(indirect.getDebugLoc());
  SmallVector<Value *> arguments;
  for (const auto &[argument, parameter] : zip(indirect.args(), region.args()))
    arguments.push_back(builder.CreateZExtOrTrunc(argument, parameter.getType()));
  builder.CreateCall(&region, arguments)->setCallingConv(region.getCallingConv());
}

// Replaces the region's address, except in calls, by that of a new byte. The workers still compare
// that to choose the region, and ptxas sees no function whose address is taken.
void hide_address(Function &region) {
  Type *byte = Type::getInt8Ty(region.getContext());
  auto *name = new GlobalVariable(*region.getParent(), byte, false, GlobalValue::InternalLinkage,
                                  Constant::getNullValue(byte), "mgpu_region", nullptr,
                                  GlobalValue::NotThreadLocal, 1);
  region.replaceUsesWithIf(ConstantExpr::getAddrSpaceCast(name, region.getType()),
                           [](const Use &use) { return !is_callee(use); });
}

struct Reach {
  Functions regions;
  SmallVector<CallInst *> calls_of_workers;

  explicit Reach(const Functions &functions) {
    for (Function *function : functions)
      for (Instruction &instruction : instructions(*function))
        visit(instruction);
  }

  void visit(Instruction &instruction) {
    if (auto *call = dyn_cast<CallInst>(&instruction); call && may_call_region(*call))
      calls_of_workers.push_back(call);
    if (!isa<ICmpInst>(instruction))
      for (const Use &use : instruction.operands())
        if (auto *function = dyn_cast<Function>(use); function && !is_callee(use))
          if (is_region(*function))
            regions.insert(function);
  }
};

} // namespace

PreservedAnalyses InlineRegions::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // AMD does not need this pass: its back end limits every function to the registers that the
  // largest block allows.
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return PreservedAnalyses::all();

  // `open` gets the regions that any kernel may reach, through a pointer or from an object outside
  // LTO.
  const Functions kernels = kernels_of(module);
  Functions open;
  for (Function &function : module)
    if (!kernels.contains(&function) && !is_region(function) &&
        (function.hasAddressTaken() || !function.hasLocalLinkage()))
      open.set_union(Reach(with_callees(function, true)).regions);

  MapVector<CallInst *, Functions> choices;
  for (Function *kernel : kernels) {
    const Reach reach(with_callees(*kernel, true));
    for (CallInst *call : reach.calls_of_workers) {
      choices[call].set_union(reach.regions);
      choices[call].set_union(open);
    }
  }
  for (const auto &[call, regions] : choices)
    for (Function *region : regions)
      call_if_chosen(*call, *region);

  for (Function &function : module)
    if (is_region(function)) {
      hide_address(function);
      inline_and_simplify(function);
    }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
