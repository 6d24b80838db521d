#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/launch_bound.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

constexpr uint64_t registers_of_processor = 65536, most_blocks = 32, wave = 32;

// The largest of the requests by backends/device/register_bound.hpp, or 0.
uint64_t registers_needed(Function &kernel) {
  uint64_t most = 0;
  for (Instruction &instruction : instructions(kernel))
    if (const auto *call = dyn_cast<CallInst>(&instruction))
      if (const auto *code = dyn_cast<InlineAsm>(call->getCalledOperand());
          code && StringRef(code->getAsmString()).starts_with("// mgpu needs registers"))
        most = std::max(most, cast<ConstantInt>(call->getArgOperand(0))->getZExtValue());
  return most;
}

// The link fails if a callee has more registers than its kernel. Only a short one surely has not.
bool may_outgrow_bound(const Function *function, const Function &kernel) {
  constexpr unsigned short_function = 200;
  return (function != &kernel && function->getInstructionCount() > short_function) ||
         any_of(instructions(*function), may_call_unknown_code);
}

} // namespace

PreservedAnalyses BoundRegisters::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function *kernel : kernels_of(module)) {
    const uint64_t registers = registers_needed(*kernel);
    const LaunchBound threads{*kernel, "maxntid"}, blocks{*kernel, "minctasm"};
    if (registers == 0 || threads.value() == 0 || blocks.value() != 0 ||
        any_of(with_callees(*kernel, true),
               [&](const Function *function) { return may_outgrow_bound(function, *kernel); }))
      continue;
    const uint64_t fitting = registers_of_processor / registers / alignTo(threads.value(), wave);
    if (fitting > 1)
      blocks.set(std::min(fitting, most_blocks));
  }
  return PreservedAnalyses::all();
}

} // namespace mgpu::plugin
