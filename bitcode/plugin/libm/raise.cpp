#include "bitcode/plugin/libm/libm.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

bool is_users(const Function &function) { return !is_mgpus(function) && !is_vendors(function); }

bool needs_library(const Function &function) {
  return any_of(instructions(function),
                [](const Instruction &each) { return !library_name_of(each).empty(); });
}

// A libm function without pointers has no effect but its result.
bool takes_and_gives_numbers(const Function &function) {
  const auto is_number = [](Type *type) {
    return type->isFloatingPointTy() || type->isIntegerTy();
  };
  return is_number(function.getReturnType()) &&
         all_of(function.getFunctionType()->params(), is_number);
}

std::string standard_name_of(StringRef name) {
  if (name.consume_front("__ocml_") && !name.consume_back("_f64") && name.consume_back("_f32"))
    return (name + "f").str();
  name.consume_front("__nv_");
  return name.str();
}

// mgpu's function for a call by the standard or the vendor's name, or null.
Function *standard_callee(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  if (!callee || call.isStrictFP())
    return nullptr;
  Function *standard = call.getModule()->getFunction(standard_name_of(callee->getName()));
  const bool fits = standard && is_mgpus(*standard) && takes_and_gives_numbers(*standard) &&
                    standard->getFunctionType() == call.getFunctionType();
  return fits ? standard : nullptr;
}

void raise(CallInst &call, Function &standard) {
  IRBuilder<> builder(&call);
  const SmallVector<Value *> arguments(call.args());
  const auto *equivalent = find_if(equivalents(), [&](const Equivalent &each) {
    return definition_of(*call.getModule(), each.name, arguments[0]->getType()) == &standard;
  });
  CallInst *raised =
      equivalent == equivalents().end()
          ? builder.CreateCall(&standard, arguments)
          : builder.CreateIntrinsic(call.getType(), equivalent->intrinsic, arguments);
  if (isa<FPMathOperator>(call))
    raised->copyFastMathFlags(&call);
  replace(call, raised);
}

void hold(Function &function) {
  function.removeFnAttr(Attribute::AlwaysInline);
  function.addFnAttr(Attribute::NoInline);
  function.addFnAttr(held);
}

void declare_pure(Function &function) {
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setNoSync();
  function.setSpeculatable();
  function.setNotConvergent();
  // With noundef, a call that is hoisted above its condition could have undefined behaviour.
  function.removeRetAttr(Attribute::NoUndef);
  for (Argument &argument : function.args())
    argument.removeAttr(Attribute::NoUndef);
}

// Keeps each definition that LowerCalls may need, and not just those of the present calls, since
// the optimiser turns one intrinsic into another.
void keep_targets_of_lowering(Module &module) {
  SmallVector<StringRef> names = {"fmod", "sincos"};
  for (const Equivalent &equivalent : equivalents())
    if (!equivalent.is_instruction)
      names.push_back(equivalent.name);
  SmallVector<GlobalValue *> kept;
  LLVMContext &context = module.getContext();
  for (const StringRef name : names)
    for (Type *real : {Type::getFloatTy(context), Type::getDoubleTy(context)})
      if (Function *function = definition_of(module, name, real)) {
        kept.push_back(function);
        function->addFnAttr(kept_for_lowering);
      }
  appendToCompilerUsed(module, kept);
}

} // namespace

PreservedAnalyses RaiseCalls::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  bool will_lower = false;
  for (Function &function : make_filter_range(module, is_users)) {
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (Function *standard = standard_callee(*call))
          raise(*call, *standard);
    will_lower = will_lower || needs_library(function);
  }
  if (will_lower)
    keep_targets_of_lowering(module);

  for (Function &function : make_early_inc_range(module)) {
    // Unused definitions go, so that only the called parts of libdevice are linked. GlobalDCE would
    // also remove functions of OpenMP's runtime to which its optimiser has yet to add calls.
    if (is_mgpus(function) && function.isDefTriviallyDead()) {
      function.eraseFromParent();
    } else if (is_mgpus(function) && takes_and_gives_numbers(function)) {
      declare_pure(function);
      hold(function);
    } else if (is_vendors(function) && needs_library(function)) {
      // In the vendor's code, llvm.sin means the hardware's instruction, so it must not be lowered.
      hold(function);
    }
  }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
