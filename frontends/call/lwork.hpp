// LAPACK's workspace convention: the check of lwork, and the size that is returned in work(1).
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

// The least lwork, as a value for work(1). It is rounded up where a float cannot hold it exactly.
template <template <class> class Call, class T> constexpr T workspace_answer(const Call<T> &call) {
  using R = Real<T>;
  const Offset least = call.least_workspace();
  return T(Offset(R(least)) < least ? R(least) * (1 + Limits<R>::epsilon) : R(least));
}

// gesvd's least lwork. Netlib needs less if one side is at least 1.6 times the other, and the
// singular vectors of the longer side are not wanted.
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
