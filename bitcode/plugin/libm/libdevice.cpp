#include "bitcode/plugin/passes.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool is_missing(const Function &function) {
  return function.isDeclaration() && function.getName().starts_with("__nv_") &&
         !function.use_empty();
}

// libdevice reads its settings through __nvvm_reflect. LLVM's answers would choose inexact square
// roots, and flush subnormal numbers if any one object does, so this answers those two queries. The
// query for the architecture is left to LLVM.
void choose_ieee_arithmetic(Module &module) {
  Function *reflect = module.getFunction("__nvvm_reflect");
  if (!reflect)
    return;
  for (User *user : make_early_inc_range(reflect->users())) {
    auto *call = cast<CallInst>(user);
    StringRef question;
    getConstantStringInfo(call->getArgOperand(0), question);
    if (question == "__CUDA_FTZ" || question == "__CUDA_PREC_SQRT") {
      replace(*call, ConstantInt::get(call->getType(), question != "__CUDA_FTZ"));
    }
  }
}

void internalize(Module &module, const StringSet<> &linked) {
  for (const auto &name : linked)
    module.getNamedValue(name.getKey())->setLinkage(GlobalValue::InternalLinkage);
}

} // namespace

PreservedAnalyses LinkLibdevice::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  const auto missing = find_if(module, is_missing);
  if (missing == module.end())
    return PreservedAnalyses::all();

  const char *path = std::getenv("mgpu_libdevice");
  SMDiagnostic problem;
  std::unique_ptr<Module> libdevice =
      path ? getLazyIRFileModule(path, problem, module.getContext()) : nullptr;
  if (!libdevice)
    report_fatal_error("mgpu: " + missing->getName() + " needs CUDA's libdevice" +
                           (path ? Twine(", ") + path + ": " + problem.getMessage() : "") +
                           ". Link with --cuda-path=TOOLKIT.",
                       false);

  libdevice->setTargetTriple(module.getTargetTriple());
  libdevice->setDataLayout(module.getDataLayout());
  Linker::linkModules(module, std::move(libdevice), Linker::LinkOnlyNeeded, internalize);
  choose_ieee_arithmetic(module);
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
