// Passes a team call's constant arguments on to its workers. In fork_team
// (backends/openmp/team.hpp), the main thread stores the operation in mgpu_arena, which is shared
// memory. It then stores the address of the "region", the function that the workers run. That last
// store is called a "site" here.
#include "backends/device/target.hpp"
#include "bitcode/plugin/passes.hpp"
#include "bitcode/plugin/roles.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <optional>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Where in the arena an address lies, if that is known.
std::optional<int64_t> arena_offset(const Value *address, const DataLayout &layout) {
  APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  const Value *base = address->stripAndAccumulateConstantOffsets(layout, offset, true);
  return base->getName() == "mgpu_arena" ? std::optional(offset.getSExtValue()) : std::nullopt;
}

// The constant that a load at `offset` gets from the last store to it before the site, or null.
Constant *value_from(StoreInst &site, Type *type, int64_t offset) {
  const DataLayout &layout = site.getModule()->getDataLayout();
  const auto size_of = [&](Type *each) { return int64_t(layout.getTypeStoreSize(each)); };
  for (Instruction *before = &site; (before = before->getPrevNode());) {
    auto *store = dyn_cast<StoreInst>(before);
    if (!store && before->mayWriteToMemory() && !before->isLifetimeStartOrEnd())
      return nullptr;
    const auto start = store ? arena_offset(store->getPointerOperand(), layout) : std::nullopt;
    if (!start)
      continue;
    const int64_t end = *start + size_of(store->getValueOperand()->getType());
    if (end <= offset || offset + size_of(type) <= *start)
      continue;
    auto *value = dyn_cast<Constant>(store->getValueOperand());
    const bool covers = *start <= offset && offset + size_of(type) <= end;
    return value && covers
               ? ConstantFoldLoadFromConst(value, type, APInt(64, offset - *start), layout)
               : nullptr;
  }
  return nullptr;
}

// The stores of the region's address. Empty if that address also goes where it cannot be followed,
// such as into a select.
SmallVector<StoreInst *> sites_of(Function &region) {
  SmallVector<StoreInst *> sites;
  for (User *user : region.users()) {
    const auto *call = dyn_cast<CallInst>(user);
    if (auto *store = dyn_cast<StoreInst>(user))
      sites.push_back(store);
    else if (!isa<ICmpInst>(user) && !(call && call->getCalledOperand() == &region))
      return {};
  }
  return sites;
}

void forward_constants(Function &region) {
  const SmallVector<StoreInst *> sites = sites_of(region);
  for (Instruction &instruction : make_early_inc_range(instructions(region))) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    const auto offset =
        load ? arena_offset(load->getPointerOperand(), region.getParent()->getDataLayout())
             : std::nullopt;
    if (sites.empty() || !offset || *offset < target::team_scratch_bytes)
      continue;
    const auto at = [&](StoreInst *site) { return value_from(*site, load->getType(), *offset); };
    Constant *value = at(sites[0]);
    if (value && all_equal(map_range(sites, at))) {
      replace(*load, value);
    }
  }
}

} // namespace

PreservedAnalyses SpecialiseTeamCalls::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  // On AMD, the back end has already rewritten the accesses to shared memory, so those to the arena
  // cannot be recognised.
  if (!Triple(module.getTargetTriple()).isNVPTX())
    return PreservedAnalyses::all();
  for (Function &function : module)
    if (function.hasLocalLinkage() && function.hasFnAttribute(role::region))
      forward_constants(function);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
