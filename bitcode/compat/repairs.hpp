// The passes that repair the compilers' faults. Each one's source names the fault that lets it be
// deleted.
#pragma once

#include <llvm/IR/PassInstrumentation.h>
#include <llvm/IR/PassManager.h>

namespace mgpu::plugin {

// In the compilation of host code, as flang generated it.
struct RepairUseDevice : llvm::PassInfoMixin<RepairUseDevice> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
struct LockTeamsReductions : llvm::PassInfoMixin<LockTeamsReductions> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// In the compilation of device code, as flang generated it.
struct HideProcedures : llvm::PassInfoMixin<HideProcedures> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
struct WidenStackAddresses : llvm::PassInfoMixin<WidenStackAddresses> {
  static llvm::PreservedAnalyses run(llvm::Function &function,
                                     llvm::FunctionAnalysisManager &analyses);
  static bool isRequired() { return true; }
};

// In the compilation of device code, once it is optimised.
struct MoveTemporariesToStack : llvm::PassInfoMixin<MoveTemporariesToStack> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

// In the device link, before OpenMP's optimiser.
struct RepairGenericMode : llvm::PassInfoMixin<RepairGenericMode> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
void hide_joined_addresses(llvm::PassInstrumentationCallbacks &callbacks);

// At the end of the device link.
struct DropBrokenDebugInfo : llvm::PassInfoMixin<DropBrokenDebugInfo> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
struct NameMissingProcedures : llvm::PassInfoMixin<NameMissingProcedures> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};
struct ReserveScalarSpills : llvm::PassInfoMixin<ReserveScalarSpills> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

} // namespace mgpu::plugin
