#include "bitcode/plugin/libm/libm.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace mgpu::plugin {

ArrayRef<Equivalent> equivalents() {
  static constexpr Equivalent table[] = {
      {Intrinsic::sin, "sin", false},
      {Intrinsic::cos, "cos", false},
      {Intrinsic::tan, "tan", false},
      {Intrinsic::asin, "asin", false},
      {Intrinsic::acos, "acos", false},
      {Intrinsic::atan, "atan", false},
      {Intrinsic::sinh, "sinh", false},
      {Intrinsic::cosh, "cosh", false},
      {Intrinsic::tanh, "tanh", false},
      {Intrinsic::exp, "exp", false},
      {Intrinsic::exp2, "exp2", false},
      {Intrinsic::exp10, "exp10", false},
      {Intrinsic::log, "log", false},
      {Intrinsic::log2, "log2", false},
      {Intrinsic::log10, "log10", false},
      {Intrinsic::pow, "pow", false},
      {Intrinsic::powi, "__powidf2", false},
      {Intrinsic::ldexp, "ldexp", false},
      {Intrinsic::frexp, "frexp", false},
      {Intrinsic::lrint, "lrint", false},
      {Intrinsic::llrint, "llrint", false},
      {Intrinsic::lround, "lround", false},
      {Intrinsic::llround, "llround", false},
      {Intrinsic::fabs, "fabs", true},
      {Intrinsic::copysign, "copysign", true},
      {Intrinsic::minnum, "fmin", true},
      {Intrinsic::maxnum, "fmax", true},
      {Intrinsic::fma, "fma", true},
      {Intrinsic::sqrt, "sqrt", true},
      {Intrinsic::floor, "floor", true},
      {Intrinsic::ceil, "ceil", true},
      {Intrinsic::trunc, "trunc", true},
      {Intrinsic::round, "round", true},
      {Intrinsic::rint, "rint", true},
      {Intrinsic::nearbyint, "nearbyint", true},
  };
  return table;
}

bool is_mgpus(const Function &function) {
  return !function.isDeclaration() &&
         function.getFnAttribute("llvm.assume").getValueAsString().contains("ompx_mgpu_libm");
}

bool is_vendors(const Function &function) {
  return function.getName().starts_with("__ocml") || function.getName().starts_with("__nv_");
}

Function *definition_of(const Module &module, StringRef name, Type *real) {
  const std::string single = name == "__powidf2" ? "__powisf2" : (name + "f").str();
  Function *function = module.getFunction(real->isFloatTy() ? single : name);
  const bool has_type = real->isFloatTy() || real->isDoubleTy();
  return has_type && function && !function->isDeclaration() ? function : nullptr;
}

StringRef library_name_of(const Instruction &instruction) {
  // Both back ends compute frem as x - trunc(x / y) y, which is not exact.
  if (instruction.getOpcode() == Instruction::FRem)
    return "fmod";
  if (const auto *call = dyn_cast<IntrinsicInst>(&instruction))
    for (const Equivalent &equivalent : equivalents())
      if (equivalent.intrinsic == call->getIntrinsicID() && !equivalent.is_instruction)
        return equivalent.name;
  return {};
}

} // namespace mgpu::plugin
