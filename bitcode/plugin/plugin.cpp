// The LLVM plugin for the device link. It keeps libm's calls in a form that the optimiser can fold,
// merge and hoist, and inlines the archive's definitions for those that survive. It also decides
// who computes in each kernel, and specialises team calls.
#include "bitcode/compat/repairs.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/IPO/AlwaysInliner.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/SROA.h>

// ROCm's version numbers do not tell, since it is cut between LLVM's releases.
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Runs `passes` on GPU code only, and not in the link for OpenMP's host device.
struct OnGpus : PassInfoMixin<OnGpus> {
  ModulePassManager passes;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    const Triple triple(module.getTargetTriple());
    return triple.isNVPTX() || triple.isAMDGCN() ? passes.run(module, analyses)
                                                 : PreservedAnalyses::all();
  }
};

// Moves the variables that flang passes to a loop's body into registers. They would otherwise look
// shared with the workers.
struct PromoteLocalsOfLoops : PassInfoMixin<PromoteLocalsOfLoops> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    return is_marked_for_simplifying(function)
               ? SROAPass(SROAOptions::ModifyCFG).run(function, analyses)
               : PreservedAnalyses::all();
  }
};

auto simplify_marked(PassBuilder &builder, OptimizationLevel level) {
  SimplifyCallers simplify;
  if (level != OptimizationLevel::O0)
    simplify.passes = builder.buildFunctionSimplificationPipeline(level, ThinOrFullLTOPhase::None);
  return createModuleToFunctionPassAdaptor(std::move(simplify));
}

OnGpus before_optimising(PassBuilder &builder, OptimizationLevel level) {
  OnGpus early;
  if constexpr (LLVM_VERSION_MAJOR >= 20)
    early.passes.addPass(DropDebugInfo());
  early.passes.addPass(ReadRoles());
  early.passes.addPass(FitCalls());
  early.passes.addPass(ExposeConstants());
  if constexpr (LLVM_VERSION_MAJOR >= 22) {
    early.passes.addPass(createModuleToFunctionPassAdaptor(PromoteLocalsOfLoops()));
    early.passes.addPass(RepairGenericMode());
  }
  early.passes.addPass(AnswerKernelKinds());
  early.passes.addPass(InlineOutermostRegions());
  early.passes.addPass(RaiseCalls());
  early.passes.addPass(simplify_marked(builder, level));
  early.passes.addPass(LinkLibdevice());
  // Only a link for NVIDIA has this pass, so a failure to find it is ignored.
  consumeError(builder.parsePassPipeline(early.passes, "function(nvvm-reflect)"));
  early.passes.addPass(HideBodies());
  return early;
}

OnGpus after_optimising(PassBuilder &builder, OptimizationLevel level) {
  OnGpus late;
  late.passes.addPass(LowerCalls());
  late.passes.addPass(SpecialiseTeamCalls());
  late.passes.addPass(InlineRegions());
  late.passes.addPass(AlwaysInlinerPass());
  late.passes.addPass(GlobalDCEPass());
  if (level != OptimizationLevel::O0) {
    // Sizes that pass through several operations become constant after LLVM's last try at moving
    // local arrays to registers, and AMD's back end makes none of its own.
    late.passes.addPass(createModuleToFunctionPassAdaptor(SROAPass(SROAOptions::PreserveCFG)));
    late.passes.addPass(simplify_marked(builder, level));
    late.passes.addPass(GlobalDCEPass());
  }
  late.passes.addPass(DropThreadLimits());
  late.passes.addPass(BoundRegisters());
  late.passes.addPass(RenumberBarriers());
  late.passes.addPass(DropBrokenDebugInfo());
  late.passes.addPass(NameMissingProcedures());
  if constexpr (LLVM_VERSION_MAJOR < 20)
    late.passes.addPass(ReserveScalarSpills());
  return late;
}

void extend(PassBuilder &builder) {
  if (PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
    hide_joined_addresses(*callbacks);
  // The first two extension points run in compilations and not in links. Only flang's compilations
  // load the plugin.
  builder.registerPipelineStartEPCallback([](ModulePassManager &passes, OptimizationLevel) {
    passes.addPass(RepairUseDevice());
    passes.addPass(LockTeamsReductions());
    OnGpus first;
    first.passes.addPass(HideProcedures());
    first.passes.addPass(createModuleToFunctionPassAdaptor(WidenStackAddresses()));
    passes.addPass(std::move(first));
  });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, auto...) {
    OnGpus last;
    last.passes.addPass(MoveTemporariesToStack());
    passes.addPass(std::move(last));
  });
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(
      [&builder](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(before_optimising(builder, level));
      });
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(ShowBodies());
    passes.addPass(FoldCalls());
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback(
      [&builder](ModulePassManager &passes, OptimizationLevel level) {
        passes.addPass(after_optimising(builder, level));
      });
}

} // namespace
} // namespace mgpu::plugin

extern "C" LLVM_EXTERNAL_VISIBILITY PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "mgpu", MGPU_VERSION, mgpu::plugin::extend};
}
