#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool lacks_only_lengths(const CallInst &call, const Function &callee) {
  const ArrayRef<Type *> given = call.getFunctionType()->params();
  const ArrayRef<Type *> wanted = callee.getFunctionType()->params();
  return call.getCalledOperand() == &callee && call.getType() == callee.getReturnType() &&
         given.size() < wanted.size() && wanted.take_front(given.size()) == given &&
         all_of(wanted.drop_front(given.size()), [](Type *type) { return type->isIntegerTy(64); });
}

} // namespace

PreservedAnalyses AddStringLengths::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &callee : module)
    for (User *user : make_early_inc_range(callee.users())) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call || !lacks_only_lengths(*call, callee))
        continue;
      IRBuilder<> builder(call);
      SmallVector<Value *> arguments(call->args());
      arguments.resize(callee.arg_size(), builder.getInt64(1));
      replace(*call, builder.CreateCall(&callee, arguments));
    }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
