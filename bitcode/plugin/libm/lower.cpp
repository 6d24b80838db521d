#include "bitcode/plugin/libm/libm.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// A variable for a result that C returns through a pointer.
class Output {
public:
  Output(IRBuilder<> &builder, Type *type) : builder_(builder) {
    BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
    variable_ = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
  }
  Value *address() const { return builder_.CreateAddrSpaceCast(variable_, builder_.getPtrTy()); }
  Value *value() const { return builder_.CreateLoad(variable_->getAllocatedType(), variable_); }

private:
  IRBuilder<> &builder_;
  AllocaInst *variable_;
};

Intrinsic::ID intrinsic_of(const Value &value) {
  const auto *call = dyn_cast<IntrinsicInst>(&value);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

// Under -ffast-math, AMD's back end has shorter code for these than ocml.
bool is_left_to_back_end(const Instruction &instruction) {
  return is_contained(
             {Intrinsic::exp, Intrinsic::exp2, Intrinsic::log, Intrinsic::log2, Intrinsic::log10},
             intrinsic_of(instruction)) &&
         instruction.hasApproxFunc() && instruction.getType()->getScalarType()->isFloatTy() &&
         Triple(instruction.getModule()->getTargetTriple()).isAMDGCN();
}

// Replaces the sine and cosine of one angle by sincos, which reduces the argument only once.
void pair_sines_with_cosines(BasicBlock &block) {
  DenseMap<Value *, Instruction *> unpaired;
  for (Instruction &second : make_early_inc_range(block)) {
    if (!is_contained({Intrinsic::sin, Intrinsic::cos}, intrinsic_of(second)))
      continue;
    Value *angle = second.getOperand(0);
    Function *sincos = definition_of(*block.getModule(), "sincos", angle->getType());
    const Function *sin = definition_of(*block.getModule(), "sin", angle->getType());
    const Function *cos = definition_of(*block.getModule(), "cos", angle->getType());
    if (!sincos || !sin || !cos || !is_mgpus(*sincos) || !is_mgpus(*sin) || !is_mgpus(*cos))
      continue;
    Instruction *first = std::exchange(unpaired[angle], &second);
    if (!first || intrinsic_of(*first) == intrinsic_of(second))
      continue;
    unpaired.erase(angle);
    IRBuilder<> builder(first);
    const Output sine(builder, angle->getType()), cosine(builder, angle->getType());
    builder.CreateCall(sincos, {angle, sine.address(), cosine.address()});
    for (Instruction *each : {&second, first})
      replace(*each, (intrinsic_of(*each) == Intrinsic::sin ? sine : cosine).value());
  }
}

Value *call_for_scalars(IRBuilder<> &builder, Function &definition, Type *result,
                        ArrayRef<Value *> arguments) {
  if (auto *pair = dyn_cast<StructType>(result)) { // frexp
    const Output exponent(builder, pair->getElementType(1));
    Value *fraction = builder.CreateCall(&definition, {arguments[0], exponent.address()});
    Value *half = builder.CreateInsertValue(PoisonValue::get(pair), fraction, 0);
    return builder.CreateInsertValue(half, exponent.value(), 1);
  }
  Value *value = builder.CreateCall(&definition, arguments);
  return result->isIntegerTy() ? builder.CreateSExtOrTrunc(value, result) : value;
}

void lower(Instruction &instruction, Function &definition) {
  IRBuilder<> builder(&instruction);
  const auto *call = dyn_cast<CallInst>(&instruction);
  const SmallVector<Value *> arguments(call ? call->args() : std::as_const(instruction).operands());
  auto *vector = dyn_cast<FixedVectorType>(instruction.getType());
  if (!vector) {
    replace(instruction, call_for_scalars(builder, definition, instruction.getType(), arguments));
    return;
  }
  Value *result = PoisonValue::get(vector);
  for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
    SmallVector<Value *> scalars;
    for (Value *each : arguments)
      scalars.push_back(each->getType()->isVectorTy() ? builder.CreateExtractElement(each, lane)
                                                      : each);
    Value *value = call_for_scalars(builder, definition, vector->getElementType(), scalars);
    result = builder.CreateInsertElement(result, value, lane);
  }
  replace(instruction, result);
}

void lower_all(Function &function) {
  for (BasicBlock &block : function)
    pair_sines_with_cosines(block);
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const StringRef name = library_name_of(instruction);
    if (name.empty() || is_left_to_back_end(instruction))
      continue;
    Type *real = instruction.getOperand(0)->getType()->getScalarType();
    Function *definition = definition_of(*function.getParent(), name, real);
    // A user's own sinf may be written with llvm.sin, and must not come to call itself.
    if (definition && definition != &function)
      lower(instruction, *definition);
  }
}

// The vendor's helpers are inlined too. The inliner may have passed over some, because they had
// other callers then, which are gone now.
bool should_be_inlined(const Function &function) {
  if (is_vendors(function) && !function.isDeclaration() &&
      !function.hasFnAttribute(Attribute::NoInline))
    return true;
  return function.hasFnAttribute(held) ||
         (function.hasFnAttribute(kept_for_lowering) && is_mgpus(function));
}

} // namespace

PreservedAnalyses LowerCalls::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function &function : module)
    if (!function.hasFnAttribute(held) && !is_mgpus(function))
      lower_all(function);
  removeFromUsedLists(module, [](const Constant *used) {
    const auto *function = dyn_cast<Function>(used);
    return function && function->hasFnAttribute(kept_for_lowering);
  });
  for (Function &function : module)
    if (should_be_inlined(function)) {
      function.removeFnAttr(held);
      inline_and_simplify(function);
    }
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
