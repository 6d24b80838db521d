// flang 22 gives its reductions' helpers the source locations of other functions, so that a link
// with -g fails LLVM's verifier once they are inlined. Delete this when flang's locations are
// right.
#include "bitcode/compat/repairs.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses DropBrokenDebugInfo::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  bool is_broken = false;
  if (!module.debug_compile_units().empty())
    verifyModule(module, nullptr, &is_broken);
  return is_broken && StripDebugInfo(module) ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace mgpu::plugin
