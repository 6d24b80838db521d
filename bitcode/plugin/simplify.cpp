#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/InstrTypes.h>

using namespace llvm;

namespace mgpu::plugin {

constexpr StringLiteral has_new_code = "mgpu-simplify";

void mark_for_simplifying(Function &function) { function.addFnAttr(has_new_code); }
bool is_marked_for_simplifying(const Function &function) {
  return function.hasFnAttribute(has_new_code);
}

void inline_and_simplify(Function &function) {
  function.removeFnAttr(Attribute::NoInline);
  function.addFnAttr(Attribute::AlwaysInline);
  // The function is marked too, since it stays for callers that have only its address.
  mark_for_simplifying(function);
  for (User *user : function.users())
    if (auto *call = dyn_cast<CallBase>(user)) {
      mark_for_simplifying(*call->getFunction());
      // Inlined into an optnone caller, the library's code would not be optimised either.
      if (call->getFunction()->hasOptNone())
        call->setIsNoInline();
    }
}

PreservedAnalyses SimplifyCallers::run(Function &function, FunctionAnalysisManager &analyses) {
  if (!is_marked_for_simplifying(function))
    return PreservedAnalyses::all();
  function.removeFnAttr(has_new_code);
  return passes.run(function, analyses);
}

} // namespace mgpu::plugin
