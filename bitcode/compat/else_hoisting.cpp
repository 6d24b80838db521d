// LLVM 22's code generator for AMD hoists a cheap instruction out of an `else` block, and can then
// use its result on the wrong paths (llvm-project 183792). gemm lost the step of a pointer that
// way. It hoists only what a phi in the block's successor takes, so this puts an empty block
// between them. Delete this with LLVM 22. The build also loads this file alone, for mgpu's own code
// objects.
#include <llvm/Config/llvm-config.h>

#if LLVM_VERSION_MAJOR == 22
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>
#include <llvm/Transforms/Utils.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool feeds_a_phi(const BasicBlock &block) {
  const BasicBlock *next = block.getSingleSuccessor();
  return next && any_of(next->phis(), [&](const PHINode &phi) {
           const auto *value = dyn_cast<Instruction>(phi.getIncomingValueForBlock(&block));
           return value && value->getParent() == &block && !isa<PHINode>(value);
         });
}

struct PreventElseHoisting : FunctionPass {
  static inline char id;

  PreventElseHoisting() : FunctionPass(id) {}

  bool runOnFunction(Function &function) override {
    const size_t blocks = function.size();
    for (BasicBlock &block : function)
      if (feeds_a_phi(block))
        block.splitBasicBlock(block.getTerminator());
    return function.size() != blocks;
  }
};

// Last before the pass that hoists, since others would remove the empty blocks.
const RegisterTargetPassConfigCallback
    prevent_else_hoisting([](TargetMachine &machine, PassManagerBase &, TargetPassConfig *passes) {
      if (machine.getTargetTriple().isAMDGCN())
        passes->insertPass(std::unique_ptr<Pass>(createUnifyLoopExitsPass())->getPassID(),
                           new PreventElseHoisting);
    });

} // namespace
} // namespace mgpu::plugin
#endif
