// LAPACK's workspace convention: the checks of lwork, lrwork and liwork, and the sizes that are
// returned in the first elements of their arrays.
#pragma once

#include "frontends/call/spectral_lwork.hpp"

namespace mgpu {

template <class Call>
concept HasWorkspaceSize = requires(const Call &call) { call.lwork; };

constexpr Int workspace_query = -1;
// What a spelling without workspace passes as lwork.
constexpr Int ample_workspace = largest_int;

constexpr bool suffices(Int lwork, Offset least) {
  return lwork >= least || lwork == ample_workspace;
}

// Calls visit(array, its size, the least size) for each workspace that has a least size. One whose
// size is no argument counts as ample.
template <class Call, class Visit> constexpr void for_each_workspace(Call &call, Visit visit) {
  if constexpr (HasWorkspaceSize<Call>)
    visit(call.work, call.lwork, call.least_lwork());
  if constexpr (requires { call.lrwork; })
    visit(call.rwork, call.lrwork, call.least_lrwork());
  else if constexpr (requires { call.least_lrwork(); })
    if (is_complex<__remove_pointer(decltype(call.work))>)
      visit(call.rwork, ample_workspace, call.least_lrwork());
  if constexpr (requires { call.liwork; })
    visit(call.iwork, call.liwork, call.least_liwork());
  else if constexpr (requires { call.least_liwork(); })
    visit(call.iwork, ample_workspace, call.least_liwork());
}

// Any one size asks for all.
template <class Call> constexpr bool is_query(const Call &call) {
  bool asks = false;
  for_each_workspace(call,
                     [&](const void *, Int size, Offset) { asks |= size == workspace_query; });
  return asks;
}

// A least size as an element of its array. It is rounded up where a float cannot hold it exactly.
template <class T> constexpr T workspace_answer(Offset least) {
  using R = Real<T>;
  if constexpr (__is_same(T, Int))
    return at_most_int(least);
  else
    return T(Offset(R(least)) < least ? R(least) * (1 + Limits<R>::epsilon) : R(least));
}

// Calls write(address, value) with each answer.
template <class Call, class Write> constexpr void answer_workspaces(const Call &call, Write write) {
  for_each_workspace(call, [&]<class T>(T *array, Int, Offset least) {
    write(array, workspace_answer<T>(least));
  });
}

} // namespace mgpu
