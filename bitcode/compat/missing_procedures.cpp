// flang makes no device code for a procedure without `declare target`, and says nothing where a
// region in another file calls it. The linker then gives only a mangled name. Delete this when
// flang warns of such a call, which a module file lets it see.
#include "bitcode/compat/repairs.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {

PreservedAnalyses NameMissingProcedures::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (const Function &function : module) {
    StringRef name = function.getName();
    if (!function.isDeclaration() || function.use_empty() || function.hasExternalWeakLinkage())
      continue;
    if (name.consume_front("_QM")) // _QMmodulePprocedure, where the names are in lower case
      errs() << "mgpu: a kernel calls " << name.rsplit('P').second << " of module "
             << name.take_until(isUpper)
             << ", which has no device code. Add !$omp declare target to it.\n";
    else if (name.starts_with("_FortranA"))
      errs() << "mgpu: a kernel needs " << name
             << " from flang's runtime, of which GPUs have only the numerical part.\n";
    else if (!name.starts_with("_") && name.consume_back("_"))
      errs() << "mgpu: a kernel calls " << name
             << ", which has no device code. If it is your own, add !$omp declare target to it.\n";
  }
  return PreservedAnalyses::all();
}

} // namespace mgpu::plugin
