#include "bitcode/plugin/openmp/generic_addresses.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace mgpu::plugin {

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

// A memcpy or memset intrinsic has its pointers' address spaces in its name, so it needs a new
// declaration when they change.
static void redeclare(MemIntrinsic &call) {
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

} // namespace mgpu::plugin
