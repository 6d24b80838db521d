// In a target region with a `parallel` construct and other statements, flang 22 lets all threads
// run those statements, or none run the construct. This makes of it what clang would: a kernel in
// generic mode, whose workers have a way into each region and can read the main thread's variables.
// Delete it when flang has llvm-project 150922 and 150926.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/openmp/shared_locals.hpp"

#include <llvm/Frontend/OpenMP/OMPDeviceConstants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Of __kmpc_parallel_60.
enum Parameter : uint8_t { region = 5, wrapper = 6, argument_count = 8 };

// What a worker calls, with a level and its number.
Function *wrapper_for(const CallInst &parallel) {
  auto &body = cast<Function>(*parallel.getArgOperand(region));
  Module &module = *body.getParent();
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  Function *entry = Function::Create(
      FunctionType::get(builder.getVoidTy(), {builder.getInt16Ty(), builder.getInt32Ty()}, false),
      GlobalValue::InternalLinkage, body.getName() + "_wrapper", module);
  entry->addFnAttrs(AttrBuilder(module.getContext(), body.getAttributes().getFnAttrs()));
  entry->removeFnAttr(Attribute::Memory);
  entry->removeFnAttr(Attribute::AlwaysInline);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", entry));
  const auto local = [&](Value *value) {
    Value *address = builder.CreateAddrSpaceCast(builder.CreateAlloca(value->getType()), pointer);
    builder.CreateStore(value, address);
    return address;
  };

  SmallVector<Value *> arguments = {local(entry->getArg(1)), local(builder.getInt32(0))};
  Value *list = local(Constant::getNullValue(pointer));
  builder.CreateCall(
      module.getOrInsertFunction("__kmpc_get_shared_variables", builder.getVoidTy(), pointer),
      list);
  list = builder.CreateLoad(pointer, list);
  const uint64_t count = cast<ConstantInt>(parallel.getArgOperand(argument_count))->getZExtValue();
  for (uint64_t i = 0; i < count; ++i)
    arguments.push_back(builder.CreateLoad(pointer, builder.CreateConstGEP1_64(pointer, list, i)));
  builder.CreateCall(&body, arguments);
  builder.CreateRetVoid();
  return entry;
}

// All threads run the kernel's first block, where flang stores the arguments. Once those variables
// are shared, a late worker would undo what the main thread has written.
void leave_first_block_to_main_thread(Function &kernel) {
  BasicBlock &first = kernel.getEntryBlock();
  auto &branch = cast<BranchInst>(*first.getTerminator());
  const auto &is_main = cast<ICmpInst>(*branch.getCondition());
  BasicBlock &own = *SplitEdge(&first, branch.getSuccessor(0));
  const BasicBlock::iterator start = own.getFirstInsertionPt();
  for (Instruction &instruction : make_early_inc_range(first))
    if (!isa<AllocaInst>(instruction) && &instruction != is_main.getOperand(0) &&
        &instruction != &is_main && &instruction != &branch)
      instruction.moveBefore(own, start);
}

} // namespace

PreservedAnalyses RepairGenericMode::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // Clang leaves out the wrapper only in a kernel that is one parallel region.
  SmallVector<CallInst *> flangs = calls_to(module.getFunction("__kmpc_parallel_60"));
  erase_if(flangs, [](const CallInst *call) {
    return !isa<ConstantPointerNull>(call->getArgOperand(wrapper));
  });
  for (Function *kernel : kernels_of(module)) {
    if (!(mode_of(*kernel) & omp::OMP_TGT_EXEC_MODE_GENERIC))
      continue;
    const Functions sequential = with_callees(*kernel, false);
    bool is_faulty = false;
    for (CallInst *call : flangs)
      if (sequential.contains(call->getFunction())) {
        is_faulty = true;
        if (isa<ConstantPointerNull>(call->getArgOperand(wrapper)))
          call->setArgOperand(wrapper, wrapper_for(*call));
      }
    if (!is_faulty)
      continue;
    set_generic_mode(*kernel);
    leave_first_block_to_main_thread(*kernel);
    if (!share_locals_with_workers(*kernel))
      share_locals_through_runtime(*kernel);
  }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
