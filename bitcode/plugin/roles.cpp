#include "bitcode/plugin/roles.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/Assumptions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses ReadRoles::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    for (const StringRef name : {role::body, role::region})
      if (getAssumptions(function).contains(name)) {
        function.removeFnAttr(AssumptionAttrKey);
        function.addFnAttr(name);
      }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
