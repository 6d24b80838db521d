// matmul's grid form, which all threads of a kernel call.
#pragma once

#include "frontends/in_kernel/kernel_caller.hpp"
#include "frontends/matmul/matmul_call.hpp"
#include "kernels/matmul/matmul_grid.hpp"

namespace mgpu {

template <MatrixCores Cores = own_cores>
MGPU_EARLY_INLINE void call_by_grid(Spelling spelling, const MatmulCall &call, CustomStep custom) {
  const bool lacks_c = !call.c && call.m > 0 && call.n > 0 && (call.beta != 0 || !custom);
  const int bad = call.checks().first_bad();
  target::keep_kernel_mode();
  Team team;
  team.reference = mgpu_use_reference != 0;
  custom.is_transposed = call.layout == Layout::row_major;
  if (bad == 0 && !lacks_c) [[likely]]
    multiply_by_grid<Cores>(team, call.operation(), custom);
  else if (target::team_index() == 0 && team.rank() == 0)
    reject(Thread{}, spelling, bad != 0 ? bad : call.at.c, [] { __builtin_trap(); });
}

} // namespace mgpu
