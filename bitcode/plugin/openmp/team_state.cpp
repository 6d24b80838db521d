#include "bitcode/plugin/openmp/team_state.hpp"
#include "bitcode/plugin/kernels.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// The known layout is seven internal control variables, the parallel region's number of threads, a
// flag, and the region's function.
bool has_known_layout(const GlobalVariable &state) {
  LLVMContext &context = state.getContext();
  Type *word = Type::getInt32Ty(context);
  const auto *type = dyn_cast<StructType>(state.getValueType());
  const auto *controls =
      type && !type->elements().empty() ? dyn_cast<StructType>(type->getElementType(0)) : nullptr;
  return controls && equal(controls->elements(), SmallVector<Type *>(7, word)) &&
         equal(type->elements().drop_front(),
               SmallVector<Type *>{word, word, PointerType::get(context, 0)});
}

// A modified runtime that wakes its workers in another way needs a shared variable for that, which
// is not in this list.
bool names_unknown_shared_variable(const Value *operand) {
  if (const auto *expression = dyn_cast<ConstantExpr>(operand))
    return any_of(expression->operand_values(), names_unknown_shared_variable);
  constexpr StringLiteral known[] = {"TeamState",
                                     "ThreadStates",
                                     "IsSPMDMode",
                                     "KernelEnvironmentPtr",
                                     "ThreadDST",
                                     "SharedMemorySmartStack",
                                     "KernelLaunchEnvironmentPtr",
                                     "namedBarrierTracker"};
  const auto *variable = dyn_cast<GlobalVariable>(operand);
  return variable && variable->getAddressSpace() == 3 &&
         none_of(known, [&](StringRef name) { return variable->getName().contains(name); });
}

} // namespace

bool has_known_team_state(Module &module) {
  const GlobalVariable *state = module.getNamedGlobal("_ZN4ompx5state9TeamStateE");
  Function *start = module.getFunction("__kmpc_target_init");
  if (!state || !start || !has_known_layout(*state))
    return false;
  const Functions workers = with_callees(*start, true);
  return workers.contains(module.getFunction("__kmpc_kernel_parallel")) &&
         all_of(workers, [](const Function *function) {
           return none_of(instructions(*function), [](const Instruction &instruction) {
             return any_of(instruction.operand_values(), names_unknown_shared_variable);
           });
         });
}

} // namespace mgpu::plugin
