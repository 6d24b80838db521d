// Delete this when LLVM's link for NVIDIA can tell ptxas not to optimise.
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses DropDebugInfo::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const bool stops_ptxas = Triple(module.getTargetTriple()).isNVPTX() &&
                           any_of(module.debug_compile_units(), [](const DICompileUnit *unit) {
                             return !unit->isDebugDirectivesOnly();
                           });
  return stops_ptxas && StripDebugInfo(module) ? PreservedAnalyses::none()
                                               : PreservedAnalyses::all();
}

} // namespace mgpu::plugin
