#include "bitcode/plugin/libm/libm.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

Constant *value_of(const CallInst &call) {
  if (call.arg_empty() || !all_of(call.args(), IsaPred<Constant>))
    return nullptr;
  // LLVM folds atan, but not yet llvm.atan.
  const StringRef name = library_name_of(call);
  Function *callee = name.empty() ? call.getCalledFunction()
                                  : definition_of(*call.getModule(), name, call.getType());
  if (!callee || !is_mgpus(*callee) || !canConstantFoldCallTo(&call, callee))
    return nullptr;

  static const TargetLibraryInfoImpl with_libm{Triple("x86_64-unknown-linux-gnu")};
  const TargetLibraryInfo library(with_libm);
  SmallVector<Constant *> arguments;
  for (Value *argument : call.args())
    arguments.push_back(cast<Constant>(argument));
  return ConstantFoldCall(&call, callee, arguments, &library);
}

} // namespace

PreservedAnalyses FoldCalls::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (Constant *value = call ? value_of(*call) : nullptr) {
      replace(instruction, value);
      changed = true;
    }
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace mgpu::plugin
