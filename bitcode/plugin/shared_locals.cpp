#include "bitcode/plugin/shared_locals.hpp"
#include "bitcode/plugin/kernels.hpp"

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

// The stack has an address space of its own, which each use has to leave.
bool can_become_generic(const Value &address) {
  return all_of(address.uses(), [&](const Use &use) {
    const User *user = use.getUser();
    if (isa<GetElementPtrInst, AddrSpaceCastInst>(user))
      return can_become_generic(*user);
    return address.getType()->getPointerAddressSpace() == 0 ||
           isa<LoadInst, MemIntrinsic, LifetimeIntrinsic>(user) ||
           (isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex());
  });
}

// A memcpy or memset has the types of its pointers in its name.
void redeclare(MemIntrinsic &call) {
  SmallVector<Type *> types = {call.getRawDest()->getType()};
  if (const auto *transfer = dyn_cast<MemTransferInst>(&call))
    types.push_back(transfer->getRawSource()->getType());
  types.push_back(call.getLength()->getType());
  const Intrinsic::ID id = call.getIntrinsicID();
  call.setCalledFunction(
      call.getModule()->getOrInsertFunction(Intrinsic::getName(id, types, call.getModule()),
                                            Intrinsic::getType(call.getContext(), id, types)));
}

void move_uses(Instruction &address, Value &generic) {
  while (!address.use_empty()) {
    Use &use = *address.use_begin();
    auto *user = cast<Instruction>(use.getUser());
    if (user->isLifetimeStartOrEnd()) {
      user->eraseFromParent();
    } else if (isa<AddrSpaceCastInst>(user)) {
      move_uses(*user, generic);
    } else if (auto *element = dyn_cast<GetElementPtrInst>(user)) {
      const SmallVector<Value *> indices(element->indices());
      move_uses(*element, *IRBuilder<>(element).CreateGEP(element->getSourceElementType(), &generic,
                                                          indices));
    } else {
      use.set(&generic);
      if (auto *call = dyn_cast<MemIntrinsic>(user))
        redeclare(*call);
    }
  }
  address.eraseFromParent();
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

// Whether no other thread, and no second call at a time, runs the function.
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

} // namespace

bool share_locals_with_workers(Function &kernel) {
  SmallVector<std::pair<AllocaInst *, uint64_t>> locals;
  uint64_t total = 0;
  for (Function *function : around_parallel_regions(kernel))
    for (Instruction &instruction : instructions(*function)) {
      auto *local = dyn_cast<AllocaInst>(&instruction);
      if (SmallPtrSet<const Value *, 16> seen; !local || !may_be_stored(*local, seen))
        continue;
      const auto bytes = local->getAllocationSize(kernel.getDataLayout());
      if (!bytes || !can_become_generic(*local) || !is_main_threads_alone(*function, kernel))
        return false;
      locals.emplace_back(local, *bytes);
      total += *bytes;
    }
  if (total > most_shared_bytes)
    return false;
  for (const auto &[local, bytes] : locals)
    move_to_shared_memory(*local, bytes);
  return true;
}

} // namespace mgpu::plugin
