#include "bitcode/plugin/kernels.hpp"

#include <llvm/Frontend/OpenMP/OMPDeviceConstants.h>
#include <llvm/IR/ConstantFold.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace mgpu::plugin {

SmallVector<CallInst *> calls_to(Function *function) {
  SmallVector<CallInst *> calls;
  if (function)
    for (User *user : function->users())
      if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand() == function)
        calls.push_back(call);
  return calls;
}

SmallVector<CallInst *> parallel_constructs(Module &module) {
  SmallVector<CallInst *> calls = calls_to(module.getFunction("__kmpc_parallel_51"));
  calls.append(calls_to(module.getFunction("__kmpc_parallel_60")));
  erase_if(calls, [](const CallInst *call) { return is_of_runtime(*call->getFunction()); });
  return calls;
}

bool is_of_runtime(const Value &callee) {
  return callee.getName().starts_with("__kmpc_") || callee.getName().contains("_static_loop_");
}

Functions with_callees(Function &function, bool enters_runtime) {
  Functions reached;
  reached.insert(&function);
  for (size_t i = 0; i < reached.size(); ++i) // NOLINT(modernize-loop-convert): it grows
    for (Instruction &instruction : instructions(*reached[i]))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (auto *callee = dyn_cast<Function>(call->getCalledOperand()))
          if (enters_runtime || !is_of_runtime(*callee))
            reached.insert(callee);
  return reached;
}

bool may_call_by_address(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return (call && call->isIndirectCall()) || any_of(instruction.operands(), [&](const Use &use) {
           const auto *function = dyn_cast<Function>(use);
           return function && !function->hasFnAttribute("dontcall-warn") &&
                  !(call && call->isCallee(&use));
         });
}

bool may_call_unknown_code(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return may_call_by_address(instruction) ||
         (callee && callee->isDeclaration() && !callee->isIntrinsic() &&
          !is_contained({"vprintf", "malloc", "free", "__assertfail"}, callee->getName()));
}

Functions kernels_of(Module &module) {
  Functions kernels;
  for (Function &function : module)
    if (function.getCallingConv() == CallingConv::AMDGPU_KERNEL ||
        function.getCallingConv() == CallingConv::PTX_Kernel)
      kernels.insert(&function);
  // LLVM 19 marks NVIDIA's kernels in metadata, and not by their calling convention.
  if (const NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations"))
    for (const MDNode *annotation : annotations->operands())
      for (unsigned key = 1; key < annotation->getNumOperands(); key += 2)
        if (annotation->getOperand(key).equalsStr("kernel"))
          if (auto *kernel = mdconst::dyn_extract_or_null<Function>(annotation->getOperand(0)))
            kernels.insert(kernel);
  return kernels;
}

static GlobalVariable *variable_of(const Function &kernel, StringRef suffix) {
  return const_cast<Module *>(kernel.getParent())
      ->getNamedGlobal((kernel.getName() + suffix).str());
}

// Sets a member of the kernel's ConfigurationEnvironmentTy.
static void configure(Function &kernel, unsigned member, Constant *value) {
  GlobalVariable &environment = *variable_of(kernel, "_kernel_environment");
  environment.setInitializer(
      ConstantFoldInsertValueInstruction(environment.getInitializer(), value, {0, member}));
}

void set_most_threads(Function &kernel, uint64_t threads) {
  configure(kernel, 4, ConstantInt::get(Type::getInt32Ty(kernel.getContext()), threads));
}

void set_generic_mode(Function &kernel) {
  Constant *mode =
      ConstantInt::get(Type::getInt8Ty(kernel.getContext()), omp::OMP_TGT_EXEC_MODE_GENERIC);
  configure(kernel, 2, mode);
  if (GlobalVariable *copy = variable_of(kernel, "_exec_mode"))
    copy->setInitializer(mode);
}

uint64_t mode_of(const Function &kernel) {
  const GlobalVariable *environment = variable_of(kernel, "_kernel_environment");
  if (!environment)
    return 0;
  const Constant *configuration = environment->getInitializer()->getAggregateElement(0U);
  return cast<ConstantInt>(configuration->getAggregateElement(2))->getZExtValue();
}

bool is_one_parallel_region(const Function &kernel) {
  return (mode_of(kernel) & omp::OMP_TGT_EXEC_MODE_SPMD) != 0;
}

bool is_generic(const Function &kernel) {
  return mode_of(kernel) == omp::OMP_TGT_EXEC_MODE_GENERIC;
}

} // namespace mgpu::plugin
