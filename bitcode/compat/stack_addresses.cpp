// For AMD, flang 22 hands some variables to a parallel region by an address in the stack's own
// space, at which each thread finds its own stack. This makes those addresses generic, so that
// generic_mode.cpp can share the variables. Delete the two together.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/openmp/generic_addresses.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

constexpr unsigned stack_address_space = 5;

bool is_stack_address(const Type *type) {
  return type->isPointerTy() && type->getPointerAddressSpace() == stack_address_space;
}

// Of the struct that holds a region's arguments.
Type *widened(Type *type) {
  const auto *record = dyn_cast<StructType>(type);
  if (!record || none_of(record->elements(), is_stack_address))
    return type;
  SmallVector<Type *> fields(record->elements());
  std::ranges::replace_if(fields, is_stack_address, PointerType::get(type->getContext(), 0));
  return StructType::get(type->getContext(), fields);
}

void widen_place(Instruction &instruction) {
  IRBuilder<> builder(&instruction);
  if (auto *local = dyn_cast<AllocaInst>(&instruction)) {
    local->setAllocatedType(widened(local->getAllocatedType()));
    local->setAlignment(
        std::max(local->getAlign(),
                 local->getModule()->getDataLayout().getABITypeAlign(local->getAllocatedType())));
  } else if (auto *field = dyn_cast<GetElementPtrInst>(&instruction)) {
    field->setSourceElementType(widened(field->getSourceElementType()));
    if (is_stack_address(field->getResultElementType()))
      field->setResultElementType(builder.getPtrTy());
  } else if (auto *store = dyn_cast<StoreInst>(&instruction);
             store && is_stack_address(store->getValueOperand()->getType())) {
    store->setOperand(0, builder.CreateAddrSpaceCast(store->getValueOperand(), builder.getPtrTy()));
  }
}

void widen_load(LoadInst &load) {
  IRBuilder<> builder(&load);
  Value *generic = builder.CreateLoad(builder.getPtrTy(), load.getPointerOperand());
  if (can_become_generic(load))
    move_uses(load, *generic);
  else
    replace(load, builder.CreateAddrSpaceCast(generic, load.getType()));
}

} // namespace

PreservedAnalyses WidenStackAddresses::run(Function &function,
                                           FunctionAnalysisManager & /*analyses*/) {
  SmallVector<LoadInst *> loads;
  for (Instruction &instruction : instructions(function)) {
    widen_place(instruction);
    if (isa<LoadInst>(instruction) && is_stack_address(instruction.getType()))
      loads.push_back(cast<LoadInst>(&instruction));
  }
  for (LoadInst *load : loads)
    widen_load(*load);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
