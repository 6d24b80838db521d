// gemm's grid form, which all threads of a kernel call.
#pragma once

#include "frontends/in_kernel/kernel_caller.hpp"
#include "kernels/blas/gemm/gemm_grid.hpp"

namespace mgpu {

class GridCaller : public KernelCaller<> {
public:
  constexpr explicit GridCaller(Spelling spelling) : KernelCaller(spelling), spelling_(spelling) {}

  template <template <class> class Call, class T, class Element>
  MGPU_EARLY_INLINE void call(const Call<T> &call, void (*epilogue)(Element *, Int, Int, void *),
                              void *context) const {
    constexpr int position_of_c = 13;
    const bool lacks_c = !call.c && call.m > 0 && call.n > 0 && (call.beta != T(0) || !epilogue);
    const int bad = call.checks().first_bad();
    target::keep_kernel_mode();
    Team team;
    team.reference = mgpu_use_reference != 0;
    if (bad == 0 && !lacks_c) [[likely]]
      GridProduct(team, call.operation(), Epilogue<T, Element>{epilogue, context})
          .multiply(call.shape_of_a().is_by_columns(), call.shape_of_b().is_by_columns());
    else if (target::team_index() == 0 && team.rank() == 0)
      reject(Thread{}, spelling_, bad != 0 ? bad : position_of_c, [] { __builtin_trap(); });
  }

private:
  Spelling spelling_;
};

} // namespace mgpu
