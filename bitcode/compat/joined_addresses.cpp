// OpenMP's optimiser follows a pointer into a phi only once. If the pointer has several offsets
// into a local variable, it sees just the first, and drops the stores at the others. LLVM 19 to 22
// do. This hides such a pointer's offset from it, until the next simplification.
#include "bitcode/compat/repairs.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LazyCallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool is_joined(const Value *pointer) {
  while (isa<GetElementPtrInst, AddrSpaceCastInst>(pointer))
    pointer = cast<Instruction>(pointer)->getOperand(0);
  return isa<SelectInst, PHINode>(pointer);
}

void hide_offsets(const Function &function) {
  if (!function.getParent()->getModuleFlag("openmp-device"))
    return;
  for (BasicBlock &block : const_cast<Function &>(function))
    for (PHINode &phi : block.phis())
      for (BasicBlock *from : SmallSetVector<BasicBlock *, 4>(phi.block_begin(), phi.block_end()))
        if (Value *pointer = phi.getIncomingValueForBlock(from);
            phi.getType()->isPointerTy() && is_joined(pointer)) {
          IRBuilder<> builder(from->getTerminator());
          phi.setIncomingValueForBlock(
              from, builder.CreatePtrAdd(pointer, builder.CreateFreeze(builder.getInt64(0))));
        }
}

} // namespace

// No extension point lies before each of that optimiser's runs.
void hide_joined_addresses(PassInstrumentationCallbacks &callbacks) {
  callbacks.registerBeforeNonSkippedPassCallback([](StringRef pass, Any code) {
    if (!pass.starts_with("OpenMPOpt"))
      return;
    if (const auto *module = any_cast<const Module *>(&code))
      for_each(**module, hide_offsets);
    else if (const auto *functions = any_cast<const LazyCallGraph::SCC *>(&code))
      for (const LazyCallGraph::Node &node : **functions)
        hide_offsets(node.getFunction());
  });
}

} // namespace mgpu::plugin
