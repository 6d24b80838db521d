// flang 22 leaves device procedures visible outside the program, so the link keeps a copy of each
// beside those that it has inlined. That multiplies its time, and AMD's back end warns of the
// copies that no kernel calls. Delete this when flang hides them, as clang does.
#include "bitcode/compat/repairs.hpp"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses HideProcedures::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    if (!function.isDeclaration() && !function.hasLocalLinkage() && function.hasDefaultVisibility())
      function.setVisibility(GlobalValue::HiddenVisibility);
  return PreservedAnalyses::all();
}

} // namespace mgpu::plugin
