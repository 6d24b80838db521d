// Repairs use_device_addr and use_device_ptr in flang 22's host code. It reads an array's
// descriptor at its device address, and looks up where a c_ptr lies instead of where it points.
// Delete this when flang has llvm-project 221265 and 222961.
#pragma once

#include <llvm/IR/PassManager.h>

namespace mgpu::plugin {

// Gives the region a descriptor on the host that points to the device's data, and a c_ptr the
// device's address. It runs in the compilation, on flang's code as it was generated.
struct RepairUseDevice : llvm::PassInfoMixin<RepairUseDevice> {
  static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
};

} // namespace mgpu::plugin
