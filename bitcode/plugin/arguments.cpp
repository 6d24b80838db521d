#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

Type *value_type_of(const Argument &parameter) {
  return parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
}

bool can_be_fitted(const CallInst &call, const Function &callee) {
  if (call.getCalledOperand() != &callee || call.getFunctionType() == callee.getFunctionType() ||
      callee.isVarArg() || call.arg_size() > callee.arg_size())
    return false;
  const DataLayout &layout = call.getModule()->getDataLayout();
  const auto fits = [&](Type *given, Type *wanted) {
    return given == wanted ||
           ((given->isAggregateType() || wanted->isAggregateType()) && given->isSized() &&
            wanted->isSized() && layout.getTypeAllocSize(given) == layout.getTypeAllocSize(wanted));
  };
  return fits(callee.getReturnType(), call.getType()) &&
         all_of(callee.args(), [&](const Argument &parameter) {
           if (parameter.getArgNo() >= call.arg_size())
             return parameter.getType()->isIntegerTy(64);
           Type *given = call.getArgOperand(parameter.getArgNo())->getType();
           return given == parameter.getType() || fits(given, value_type_of(parameter));
         });
}

Value *in_memory(IRBuilder<> &builder, Value *value) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *variable = IRBuilder<>(&entry, entry.begin()).CreateAlloca(value->getType());
  variable->setAlignment(Align(16));
  builder.CreateStore(value, variable);
  return variable;
}

Value *as_type(IRBuilder<> &builder, Value *value, Type *type) {
  return value->getType() == type ? value : builder.CreateLoad(type, in_memory(builder, value));
}

void fit(CallInst &call, Function &callee) {
  IRBuilder<> builder(&call);
  SmallVector<Value *> arguments(call.args());
  arguments.resize(callee.arg_size(), builder.getInt64(1));
  for (auto [argument, parameter] : zip(arguments, callee.args()))
    argument = parameter.hasByValAttr() && !argument->getType()->isPointerTy()
                   ? in_memory(builder, argument)
                   : as_type(builder, argument, parameter.getType());
  CallInst *fitted = builder.CreateCall(&callee, arguments);
  fitted->setAttributes(callee.getAttributes().removeFnAttributes(call.getContext()));
  replace(call, as_type(builder, fitted, call.getType()));
}

} // namespace

PreservedAnalyses FitCalls::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &callee : module)
    for (User *user : make_early_inc_range(callee.users()))
      if (auto *call = dyn_cast<CallInst>(user); call && can_be_fitted(*call, callee))
        fit(*call, callee);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
