#include "bitcode/plugin/passes.hpp"
#include "bitcode/plugin/roles.hpp"

#include <llvm/IR/Assumptions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {

constexpr StringLiteral hidden = "mgpu-hidden";

PreservedAnalyses HideBodies::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    if (function.hasFnAttribute(role::body) && function.hasLocalLinkage()) {
      function.removeFnAttr(Attribute::AlwaysInline);
      for (const auto kind : {Attribute::NoInline, Attribute::OptimizeNone, Attribute::NoCallback})
        function.addFnAttr(kind);
      function.addFnAttr(hidden);
      function.setLinkage(
          GlobalValue::LinkOnceAnyLinkage); // or its callers would count as unknown too
      addAssumptions(function, {"omp_no_parallelism"});
    }
  return PreservedAnalyses::none();
}

PreservedAnalyses ShowBodies::run(Function &function, FunctionAnalysisManager & /*analyses*/) {
  if (!function.hasFnAttribute(hidden))
    return PreservedAnalyses::all();
  for (const auto kind : {Attribute::NoInline, Attribute::OptimizeNone, Attribute::NoCallback})
    function.removeFnAttr(kind);
  function.removeFnAttr(hidden);
  function.setLinkage(GlobalValue::InternalLinkage);
  function.addFnAttr(Attribute::AlwaysInline);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
