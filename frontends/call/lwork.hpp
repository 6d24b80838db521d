// LAPACK's lwork, and the answer that work(1) gets.
#pragma once

#include "frontends/call/options.hpp"

namespace mgpu {

template <class Call>
concept HasWorkspaceSize = requires(const Call &call) { call.lwork; };

constexpr Int workspace_query = -1;
// What a spelling without workspace passes as lwork.
constexpr Int ample_workspace = largest_int;

constexpr bool suffices(Int lwork, Offset least) {
  return lwork >= least || lwork == workspace_query || lwork == ample_workspace;
}

template <class Call> constexpr bool is_query(const Call &call) {
  if constexpr (HasWorkspaceSize<Call>)
    return call.lwork == workspace_query;
  return false;
}

// A float rounds up, so that the size that the caller reads back is enough.
template <template <class> class Call, class T> constexpr T workspace_answer(const Call<T> &call) {
  using R = Real<T>;
  const Offset least = call.least_workspace();
  return T(Offset(R(least)) < least ? R(least) * (1 + Limits<R>::epsilon) : R(least));
}

// Netlib needs less for a long matrix whose long vectors nobody wants.
template <class T> constexpr Offset svd_workspace(Job left, Job right, Int m, Int n) {
  const Offset count = min(m, n), length = max(m, n);
  const bool is_short_cut = (m >= n ? left : right) == Job::none && length >= count * 8 / 5;
  if (count <= 0)
    return 1;
  if constexpr (is_complex<T>)
    return 2 * count + (is_short_cut ? count : length);
  return max(5 * count, is_short_cut ? 0 : 3 * count + length);
}

} // namespace mgpu
