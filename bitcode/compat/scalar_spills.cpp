// On AMD, scalar registers spill to the lanes of a vector register. When LLVM 19 runs out of those
// too, it can overwrite the inactive lanes of another value (llvm-project 93526). Delete this with
// the support for LLVM 19.
#include "bitcode/compat/repairs.hpp"

#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses ReserveScalarSpills::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  if (Triple(module.getTargetTriple()).isAMDGCN())
    for (Function &function : module)
      // Unoptimised code can spill more than any reserve holds, and has none of mgpu's inlined.
      if (!function.isDeclaration() && !function.hasOptNone())
        function.addFnAttr("amdgpu-prealloc-sgpr-spill-vgprs");
  if (Function *warning = module.getFunction("mgpu_spill_check"); warning && !warning->empty())
    for (BasicBlock &block = warning->front(); block.size() > 1;)
      block.front().eraseFromParent();
  return PreservedAnalyses::all();
}

} // namespace mgpu::plugin
