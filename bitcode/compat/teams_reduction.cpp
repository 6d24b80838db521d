// On the CPU, flang 22 ends a reduction on `teams distribute parallel do` inside the parallel
// region, so the teams update the variable at once. This puts a lock around each update. Delete it
// when flang emits the teams' reduction after that region.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/kernels.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool calls_runtime(const Instruction &instruction, StringRef prefix) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName().starts_with(prefix);
}

// `call` is one of the runtime's, whose first arguments are a location and the thread.
void add_call(StringRef name, CallInst &call, Instruction &before) {
  Module &module = *call.getModule();
  IRBuilder<> builder(&before);
  Type *lock_type = ArrayType::get(builder.getInt32Ty(), 8);
  GlobalVariable *lock = module.getNamedGlobal("mgpu_teams_reduction");
  if (!lock) {
    lock = new GlobalVariable(module, lock_type, false, GlobalValue::InternalLinkage,
                              Constant::getNullValue(lock_type), "mgpu_teams_reduction");
    lock->setAlignment(Align(8));
  }
  builder.CreateCall(module.getOrInsertFunction(name, builder.getVoidTy(), builder.getPtrTy(),
                                                builder.getInt32Ty(), builder.getPtrTy()),
                     {call.getArgOperand(0), call.getArgOperand(1), lock});
}

// The thread to which __kmpc_reduce returns 1 makes the update, and then calls __kmpc_end_reduce.
void lock_updates(Function &region) {
  for (Instruction &instruction : instructions(region))
    if (calls_runtime(instruction, "__kmpc_reduce")) {
      auto &choice = cast<SwitchInst>(*instruction.user_back());
      BasicBlock &update = *choice.case_begin()->getCaseSuccessor();
      add_call("__kmpc_critical", cast<CallInst>(instruction), *update.getFirstInsertionPt());
    } else if (calls_runtime(instruction, "__kmpc_end_reduce")) {
      add_call("__kmpc_end_critical", cast<CallInst>(instruction), instruction);
    }
}

} // namespace

PreservedAnalyses LockTeamsReductions::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    if (any_of(instructions(function), [](const Instruction &instruction) {
          return calls_runtime(instruction, "__kmpc_dist_for_static_init");
        }))
      lock_updates(function);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
