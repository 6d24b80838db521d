#include "bitcode/plugin/openmp/shared_locals.hpp"
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/openmp/generic_addresses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

constexpr unsigned shared_address_space = 3;
constexpr uint64_t most_shared_bytes = 16 << 10; // a third of what a kernel may have on NVIDIA

// Whether the address may be stored, which is how a parallel region would get it.
bool may_be_stored(const Value &address, SmallPtrSetImpl<const Value *> &seen) {
  const auto stores = [&](const Use &use) {
    const User *user = use.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(user))
      return may_be_stored(*user, seen);
    if (isa<StoreInst>(user))
      return use.getOperandNo() != StoreInst::getPointerOperandIndex();
    const auto *call = dyn_cast<CallBase>(user);
    if (!call)
      return !isa<LoadInst, ICmpInst, AtomicRMWInst, AtomicCmpXchgInst>(user);
    const auto *callee = dyn_cast<Function>(call->getCalledOperand());
    if (!callee || callee->isIntrinsic() || is_of_runtime(*callee))
      return !callee;
    if (use.getOperandNo() >= callee->arg_size())
      return true;
    const Argument &parameter = *callee->getArg(use.getOperandNo());
    return !parameter.hasNoCaptureAttr() && !callee->isDeclaration() &&
           may_be_stored(parameter, seen);
  };
  return seen.insert(&address).second && any_of(address.uses(), stores);
}

void move_to_shared_memory(AllocaInst &local, uint64_t bytes) {
  Module &module = *local.getModule();
  Type *type = ArrayType::get(Type::getInt8Ty(module.getContext()), bytes);
  auto *shared = new GlobalVariable(module, type, false, GlobalValue::InternalLinkage,
                                    UndefValue::get(type), "mgpu_shared_local", nullptr,
                                    GlobalValue::NotThreadLocal, shared_address_space);
  shared->setAlignment(local.getAlign());
  move_uses(local,
            *ConstantExpr::getAddrSpaceCast(shared, PointerType::get(module.getContext(), 0)));
}

// Whether only this kernel's main thread runs the function, and without recursion.
bool is_main_threads_alone(Function &function, const Function &kernel, unsigned depth = 0) {
  constexpr unsigned surely_recursive = 32;
  if (&function == &kernel)
    return true;
  return depth < surely_recursive && function.hasLocalLinkage() && !function.hasAddressTaken() &&
         all_of(
             calls_to(&function),
             [&](CallInst *call) {
               return is_main_threads_alone(*call->getFunction(), kernel, depth + 1);
             });
}

// The kernel's sequential functions during which a parallel region may run.
Functions around_parallel_regions(Function &kernel) {
  const Functions sequential = with_callees(kernel, false);
  Functions around;
  SmallVector<CallInst *> calls = parallel_constructs(*kernel.getParent());
  while (!calls.empty())
    if (Function *caller = calls.pop_back_val()->getFunction();
        sequential.contains(caller) && around.insert(caller))
      calls.append(calls_to(caller));
  return around;
}

SmallVector<AllocaInst *> locals_that_workers_may_read(Function &kernel) {
  SmallVector<AllocaInst *> locals;
  for (Function *function : around_parallel_regions(kernel))
    for (Instruction &instruction : instructions(*function))
      if (SmallPtrSet<const Value *, 16> seen;
          isa<AllocaInst>(instruction) && may_be_stored(instruction, seen))
        locals.push_back(cast<AllocaInst>(&instruction));
  return locals;
}

// The code that only the main thread runs: in a kernel, between the runtime's start and its end.
struct SequentialSpan {
  Instruction *start;
  SmallVector<Instruction *> ends;

  explicit SequentialSpan(Function &function) : start(&function.getEntryBlock().front()) {
    SmallVector<Instruction *> returns;
    for (Instruction &instruction : instructions(function)) {
      const auto *call = dyn_cast<CallInst>(&instruction);
      const StringRef name = call ? call->getCalledOperand()->getName() : "";
      if (name == "__kmpc_target_init") // the main thread takes the first branch
        start = &instruction.getParent()->getTerminator()->getSuccessor(0)->front();
      else if (name == "__kmpc_target_deinit")
        ends.push_back(&instruction);
      else if (isa<ReturnInst>(instruction))
        returns.push_back(&instruction);
    }
    if (ends.empty())
      ends = returns;
  }
};

// The size of a local variable, or 0 if it cannot be moved to shared memory.
uint64_t movable_bytes(const AllocaInst &local) {
  const auto bytes = local.getAllocationSize(local.getModule()->getDataLayout());
  return bytes && can_become_generic(local) ? std::max<uint64_t>(*bytes, 1) : 0;
}

} // namespace

bool share_locals_with_workers(Function &kernel) {
  const SmallVector<AllocaInst *> locals = locals_that_workers_may_read(kernel);
  uint64_t total = 0;
  for (AllocaInst *local : locals) {
    total += movable_bytes(*local);
    if (movable_bytes(*local) == 0 || total > most_shared_bytes ||
        !is_main_threads_alone(*local->getFunction(), kernel))
      return false;
  }
  for (AllocaInst *local : locals)
    move_to_shared_memory(*local, movable_bytes(*local));
  return true;
}

void share_locals_through_runtime(Function &kernel) {
  Module &module = *kernel.getParent();
  for (AllocaInst *local : locals_that_workers_may_read(kernel)) {
    Function &function = *local->getFunction();
    if (movable_bytes(*local) == 0)
      report_fatal_error("mgpu: a parallel region cannot reach a local array of " +
                             function.getName() + ". Make the array allocatable",
                         false);
    const SequentialSpan span(function);
    IRBuilder<> builder(span.start);
    Value *bytes = builder.getInt64(movable_bytes(*local));
    CallInst *shared = builder.CreateCall(
        module.getOrInsertFunction("__kmpc_alloc_shared", builder.getPtrTy(), bytes->getType()),
        bytes);
    shared->addRetAttr(Attribute::getWithAlignment(module.getContext(), local->getAlign()));
    const FunctionCallee free = module.getOrInsertFunction(
        "__kmpc_free_shared", builder.getVoidTy(), builder.getPtrTy(), bytes->getType());
    for (Instruction *end : span.ends)
      IRBuilder<>(end).CreateCall(free, {shared, bytes});
    move_uses(*local, *shared);
  }
}

} // namespace mgpu::plugin
