// A block takes as many of its processor's 64 barriers as its highest barrier number says. OpenMP's
// runtime uses 7 and 8, so only a few blocks of a generic kernel would run at a time.
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include <optional>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Its first argument is the barrier's number.
bool is_named_barrier(const CallInst &call) {
  StringRef name = call.getCalledOperand()->getName();
  return name.consume_front("llvm.nvvm.") &&
         (name == "barrier" || name == "barrier.n" || name == "bar.sync" ||
          name.starts_with("barrier.sync") || name.starts_with("barrier.cta."));
}

// Those other than barrier 0, unless code that other kernels may share or that is hidden has some.
std::optional<SmallVector<CallInst *>> own_barriers(Function &kernel) {
  SmallVector<CallInst *> barriers;
  for (Function *function : with_callees(kernel, true))
    for (Instruction &instruction : instructions(*function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      const auto *code = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
      if (may_call_unknown_code(instruction) ||
          (code && StringRef(code->getAsmString()).contains("bar")))
        return std::nullopt;
      if (!call || !is_named_barrier(*call))
        continue;
      const auto *number = dyn_cast<ConstantInt>(call->getArgOperand(0));
      if (number && number->isZero())
        continue;
      if (!number || function != &kernel)
        return std::nullopt;
      barriers.push_back(call);
    }
  return barriers;
}

} // namespace

PreservedAnalyses RenumberBarriers::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function *kernel : kernels_of(module))
    if (const auto barriers = is_generic(*kernel) ? own_barriers(*kernel) : std::nullopt) {
      DenseMap<Value *, uint64_t> numbers;
      for (CallInst *call : *barriers) {
        Value *old = call->getArgOperand(0);
        const uint64_t number = numbers.try_emplace(old, numbers.size() + 1).first->second;
        call->setArgOperand(0, ConstantInt::get(old->getType(), number));
      }
    }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
