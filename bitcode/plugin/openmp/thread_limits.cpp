#include "bitcode/plugin/openmp/thread_limits.hpp"

#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/launch_bound.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// With at most this many threads in a block, each may have all 255 registers.
constexpr uint64_t harmless_limit = 256;

} // namespace

void keep_room_for_workers(Function &kernel) {
  const uint64_t limit = kernel.getFnAttributeAsParsedInteger("omp_target_thread_limit");
  const StringRef features = kernel.getFnAttribute("target-features").getValueAsString();
  const uint64_t wave = features.contains("+wavefrontsize64") ? 64 : 32;
  if (kernel.getCallingConv() != CallingConv::AMDGPU_KERNEL || limit == 0 || limit >= 2 * wave)
    return;
  set_most_threads(kernel, limit + wave);
  kernel.addFnAttr("amdgpu-flat-work-group-size", "1," + std::to_string(limit + wave));
  kernel.removeFnAttr("omp_target_thread_limit"); // which LLVM would take for the block's size
}

PreservedAnalyses DropThreadLimits::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  for (Function *kernel : kernels_of(module))
    if (is_generic(*kernel) &&
        kernel->getFnAttributeAsParsedInteger("omp_target_thread_limit") > harmless_limit &&
        any_of(with_callees(*kernel, true), [](const Function *function) {
          return any_of(instructions(*function), may_call_by_address);
        }))
      LaunchBound{*kernel, "maxntid"}.drop();
  return PreservedAnalyses::all();
}

} // namespace mgpu::plugin
