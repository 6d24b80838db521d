// Questions about kernels and their call graphs.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace mgpu::plugin {

using Functions = llvm::SetVector<llvm::Function *>;

// The calls to the function, or none if it is null.
llvm::SmallVector<llvm::CallInst *> calls_to(llvm::Function *function);

// The calls that open OpenMP's parallel regions.
llvm::SmallVector<llvm::CallInst *> parallel_constructs(llvm::Module &module);

// Whether the callee belongs to OpenMP's runtime, or is one of the LLVM 19 adapter's loop entries.
bool is_of_runtime(const llvm::Value &callee);

// The function, and what it calls by name at any depth.
Functions with_callees(llvm::Function &function, bool enters_runtime);

// ptxas assumes an indirect call wherever code takes a function's address. The addresses of mgpu's
// warning functions do not count, since code generation removes them.
bool may_call_by_address(const llvm::Instruction &instruction);

// That, or a call to code outside the link other than the driver's own.
bool may_call_unknown_code(const llvm::Instruction &instruction);

Functions kernels_of(llvm::Module &module);

// The mode of an OpenMP kernel, as omp::OMPTgtExecModeFlags. Other kernels have 0.
uint64_t mode_of(const llvm::Function &kernel);
void set_generic_mode(llvm::Function &kernel);
void set_most_threads(llvm::Function &kernel, uint64_t threads);
bool is_one_parallel_region(const llvm::Function &kernel);
bool is_generic(const llvm::Function &kernel);

} // namespace mgpu::plugin
