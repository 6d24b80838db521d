// flang takes array temporaries from malloc, at which all threads of a GPU then queue. Its
// -fstack-arrays is no cure, since a GPU's stack cannot grow. This gives each temporary a place on
// the stack, and leaves only the large ones to malloc. Delete it when flang does the same.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/kernels.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// A matrix of order 16. The GPU reserves it for each thread that it can hold.
constexpr uint64_t most_stack_bytes = 2048;

// The calls that free the block, if one does before each return and before the next allocation.
SmallVector<CallInst *> frees_on_every_path(CallInst &allocation) {
  SmallVector<CallInst *> frees;
  SmallPtrSet<BasicBlock *, 16> seen;
  SmallVector<Instruction *> waiting = {allocation.getNextNode()};
  while (!waiting.empty()) {
    Instruction *next = waiting.pop_back_val();
    auto *call = dyn_cast<CallInst>(next);
    if (next == &allocation || isa<ReturnInst>(next))
      return {};
    if (call && call->getCalledOperand()->getName() == "free" &&
        call->getArgOperand(0) == &allocation) {
      frees.push_back(call);
    } else if (!next->isTerminator()) {
      waiting.push_back(next->getNextNode());
    } else {
      for (BasicBlock *successor : successors(next))
        if (seen.insert(successor).second)
          waiting.push_back(&successor->front());
    }
  }
  return frees;
}

// mgpu's malloc stops the kernel when it has no room, so a test for null only hides a free.
void fold_tests_for_null(CallInst &allocation) {
  for (User *user : make_early_inc_range(allocation.users())) {
    auto *test = dyn_cast<ICmpInst>(user);
    if (!test || !test->isEquality() || !isa<ConstantPointerNull>(test->getOperand(1)))
      continue;
    const SmallVector<User *> users(test->users());
    test->replaceAllUsesWith(
        ConstantInt::getBool(test->getType(), test->getPredicate() == ICmpInst::ICMP_NE));
    for (User *each : users)
      if (auto *branch = dyn_cast<BranchInst>(each))
        ConstantFoldTerminator(branch->getParent());
  }
}

void run_only_if(Value &condition, CallInst &call) {
  Instruction *then = SplitBlockAndInsertIfThen(&condition, call.getIterator(), false);
  call.moveBefore(*then->getParent(), then->getIterator());
}

void prefer_stack(CallInst &allocation, ArrayRef<CallInst *> frees) {
  Value *bytes = allocation.getArgOperand(0);
  const auto *known = dyn_cast<ConstantInt>(bytes);
  if (known && known->getZExtValue() > most_stack_bytes)
    return;
  IRBuilder<> builder(&*allocation.getFunction()->getEntryBlock().getFirstInsertionPt());
  AllocaInst *room = builder.CreateAlloca(
      ArrayType::get(builder.getInt8Ty(), known ? known->getZExtValue() : most_stack_bytes));
  room->setAlignment(Align(16));
  Value *on_stack = builder.CreateAddrSpaceCast(room, allocation.getType());

  builder.SetInsertPoint(&allocation);
  builder.CreateLifetimeStart(room);
  Value *is_large = builder.CreateICmpUGT(bytes, builder.getInt64(most_stack_bytes));
  BasicBlock *before = allocation.getParent();
  run_only_if(*is_large, allocation);
  builder.SetInsertPoint(allocation.getParent()->getSingleSuccessor()->begin());
  PHINode *block = builder.CreatePHI(allocation.getType(), 2);
  allocation.replaceAllUsesWith(block);
  block->addIncoming(&allocation, allocation.getParent());
  block->addIncoming(on_stack, before);
  for (CallInst *free : frees) {
    IRBuilder<>(free).CreateLifetimeEnd(room);
    run_only_if(*is_large, *free);
  }
  // A tail call promises not to touch its caller's stack.
  for (Instruction &instruction : instructions(*allocation.getFunction()))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      call->setTailCall(false);
}

} // namespace

PreservedAnalyses MoveTemporariesToStack::run(Module &module,
                                              ModuleAnalysisManager & /*analyses*/) {
  for (CallInst *allocation : calls_to(module.getFunction("malloc"))) {
    fold_tests_for_null(*allocation);
    if (const auto frees = frees_on_every_path(*allocation); !frees.empty())
      prefer_stack(*allocation, frees);
  }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
