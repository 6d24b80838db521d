#include "backends/openmp/kernel_kind.hpp"
#include "bitcode/plugin/kernels.hpp"
#include "bitcode/plugin/openmp/shared_locals.hpp"
#include "bitcode/plugin/openmp/team_state.hpp"
#include "bitcode/plugin/openmp/thread_limits.hpp"
#include "bitcode/plugin/passes.hpp"

#include <llvm/IR/Assumptions.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

using namespace llvm;

namespace mgpu::plugin {
namespace {

// Whether this use of a function keeps it within the kernel: a call, an argument to OpenMP's
// runtime, or a comparison. Any other use may hand its address to another kernel.
bool stays_in_kernel(const Use &use) {
  const auto *call = dyn_cast<CallBase>(use.getUser());
  return call ? call->isCallee(&use) || is_of_runtime(*call->getCalledOperand())
              : isa<ICmpInst>(use.getUser());
}

bool escapes(const Function &function) { return !all_of(function.uses(), stays_in_kernel); }

// The "askers": the functions that call `question`, which is mgpu_kernel_kind, at any depth.
Functions askers_of(Function &question) {
  Functions askers;
  askers.insert(&question);
  for (size_t i = 0; i < askers.size(); ++i) // NOLINT(modernize-loop-convert): it grows
    for (const Use &use : askers[i]->uses())
      if (stays_in_kernel(use))
        askers.insert(cast<Instruction>(use.getUser())->getFunction());
  askers.remove(&question);
  return askers;
}

// Keeps a version of each asker for each kind of kernel that reaches it.
class Versions {
public:
  explicit Versions(Function &question) : question_(question), askers_(askers_of(question)) {
    for (Function *asker : askers_)
      if (escapes(*asker))
        escaping_.insert(asker);
  }

  const Functions &askers() const { return askers_; }
  const Functions &escaping() const { return escaping_; }

  // The first kind to ask gets the function itself, and later kinds get clones.
  Function *version(Function &original, KernelKind kind) {
    Function *&found = versions_[{&original, kind}];
    if (found)
      return found;
    found = &original;
    if (ValueToValueMapTy unused; !taken_.insert(&original)) {
      found = CloneFunction(&original, unused);
      found->setVisibility(GlobalValue::DefaultVisibility);
      found->setLinkage(GlobalValue::InternalLinkage);
      found->setComdat(nullptr);
    }
    in_order_.emplace_back(found, kind);
    return found;
  }

  void answer() {
    // Clones must be made from unchanged functions, so the uses are redirected after the loop.
    SmallVector<std::pair<Use *, Function *>> redirections;
    for (size_t i = 0; i < in_order_.size(); ++i) { // NOLINT(modernize-loop-convert): it grows
      const auto [function, kind] = in_order_[i];
      for (Instruction &instruction : instructions(*function))
        for (Use &use : instruction.operands())
          if (auto *asker = dyn_cast<Function>(use); asker && follows(use, *asker))
            redirections.emplace_back(&use, version(*asker, kind));
    }
    for (const auto &[use, version] : redirections)
      use->set(version);
    for (const auto &[function, kind] : in_order_)
      if (kind != KernelKind::unknown)
        answer_in(*function, kind);
  }

private:
  // Whether the use should name the version for its kernel's kind. A comparison with a function
  // whose address escaped must keep the original address.
  bool follows(const Use &use, Function &asker) const {
    return askers_.contains(&asker) && stays_in_kernel(use) &&
           (isa<CallBase>(use.getUser()) || !escaping_.contains(&asker));
  }

  // Replaces the calls of mgpu_kernel_kind by `kind`. It also removes assumptions such as
  // omp_no_parallelism, with which OpenMP's optimiser would remove the workers that a team call
  // needs.
  void answer_in(Function &function, KernelKind kind) const {
    function.removeFnAttr(AssumptionAttrKey);
    for (CallInst *call : calls_to(&function))
      call->setAttributes(
          call->getAttributes().removeFnAttribute(call->getContext(), AssumptionAttrKey));
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && call->getCalledOperand() == &question_) {
        replace(*call, ConstantInt::get(call->getType(), int(kind)));
        mark_for_simplifying(function);
      }
  }

  Function &question_;
  Functions askers_, escaping_, taken_;
  std::map<std::pair<Function *, KernelKind>, Function *> versions_;
  SmallVector<std::pair<Function *, KernelKind>> in_order_;
};

KernelKind prepare(Function &kernel, Function &question, KernelKind openmp) {
  Function *start = kernel.getParent()->getFunction("__kmpc_target_init");
  // With -g, clang's kernel only calls a function that holds the target region, so search callees.
  const Functions sequential = with_callees(kernel, false);
  if (none_of(calls_to(start),
              [&](CallInst *call) { return sequential.contains(call->getFunction()); }))
    return KernelKind::plain;
  const bool stays_generic = sequential.contains(&question) && !is_one_parallel_region(kernel);
  if (stays_generic && !share_locals_with_workers(kernel))
    return KernelKind::unknown;
  if (stays_generic)
    keep_room_for_workers(kernel);
  return openmp;
}

} // namespace

PreservedAnalyses AnswerKernelKinds::run(Module &module, ModuleAnalysisManager & /*analyses*/) {
  Function *question = module.getFunction("mgpu_kernel_kind");
  if (!question)
    return PreservedAnalyses::all();
  Versions versions(*question);
  const KernelKind openmp =
      has_known_team_state(module) ? KernelKind::verified_openmp : KernelKind::openmp;
  const Functions kernels = kernels_of(module);
  SmallVector<KernelKind> kinds;
  for (Function *kernel : kernels) {
    kinds.push_back(prepare(*kernel, *question, openmp));
    versions.version(*kernel, kinds.back());
  }
  if (module.getNamedGlobal("llvm.global_ctors") || module.getNamedGlobal("llvm.global_dtors"))
    // The back end will add kernels that run constructors and destructors.
    kinds.push_back(KernelKind::plain);

  // On NVIDIA, objects compiled without LTO may call any visible function, from an unknown kernel.
  if (Triple(module.getTargetTriple()).isNVPTX())
    for (Function *asker : versions.askers())
      if (!asker->hasLocalLinkage() && !kernels.contains(asker)) {
        versions.version(*asker, KernelKind::unknown);
        kinds.push_back(KernelKind::unknown);
      }
  for (Function *asker : versions.escaping())
    if (!kernels.contains(asker))
      versions.version(*asker, !kinds.empty() && all_equal(kinds) ? kinds[0] : KernelKind::unknown);
  versions.answer();
  return PreservedAnalyses::none();
}

} // namespace mgpu::plugin
