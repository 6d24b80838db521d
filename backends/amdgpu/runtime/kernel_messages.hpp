// The host's side of backends/core/kernel_message.hpp.
#pragma once

#include "backends/amdgpu/runtime/hsa.hpp"

namespace mgpu::hsa {

using Executable = uint64_t;
using Symbol = uint64_t;

constexpr uint16_t loader_extension = 0x201;
constexpr uint32_t variable_address = 21;

struct LoaderTable {
  void *earlier_functions[6];
  Result (*for_each_executable)(Result (*)(Executable, void *), void *);
};

#define MGPU_HSA_SYMBOL_FUNCTIONS(X)                                                               \
  X(extension_table, hsa_system_get_major_extension_table, (uint16_t, uint16_t, size_t, void *))   \
  X(for_each_agent, hsa_iterate_agents, (Result(*)(Agent, void *), void *))                        \
  X(find_symbol, hsa_executable_get_symbol_by_name,                                                \
    (Executable, const char *, const Agent *, Symbol *))                                           \
  X(symbol_attribute, hsa_executable_symbol_get_info, (Symbol, uint32_t, void *))

struct SymbolFunctions {
  MGPU_HSA_SYMBOL_FUNCTIONS(MGPU_FUNCTION_MEMBER)
  const char *missing_symbol;

  void resolve(Handle library) { MGPU_HSA_SYMBOL_FUNCTIONS(MGPU_RESOLVE_FUNCTION) }
};

// Has the messages printed at the exit, and at the abort by which the runtimes answer a trap. Does
// nothing unless the HSA runtime is loaded, which a program with AMD kernels does at its start.
void watch_kernel_messages();

} // namespace mgpu::hsa
