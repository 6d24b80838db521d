// LAPACK's workspace convention: the checks of lwork, lrwork and liwork, and the sizes that are
// returned in the first elements of their arrays.
#pragma once

#include "frontends/call/options.hpp"

namespace mgpu {

template <class Call>
concept HasWorkspaceSize = requires(const Call &call) { call.lwork; };

constexpr Int workspace_query = -1;
// What a spelling without workspace passes as lwork.
constexpr Int ample_workspace = largest_int;

constexpr bool suffices(Int lwork, Offset least) {
  return lwork >= least || lwork == ample_workspace;
}

// Calls visit(array, its size, the least size) for each workspace that has a size.
template <class Call, class Visit> constexpr void for_each_workspace(Call &call, Visit visit) {
  if constexpr (HasWorkspaceSize<Call>)
    visit(call.work, call.lwork, call.least_lwork());
  if constexpr (requires { call.lrwork; })
    visit(call.rwork, call.lrwork, call.least_lrwork());
  if constexpr (requires { call.liwork; })
    visit(call.iwork, call.liwork, call.least_liwork());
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

// The least lwork of syevd and sygvd, or of their complex twins, whose lrwork is the next.
template <class T> constexpr Offset eigen_workspace(Job job, Offset n) {
  if (n <= 1)
    return 1;
  if constexpr (is_complex<T>)
    return job == Job::vectors ? n * (n + 2) : n + 1;
  return 1 + 2 * n * (job == Job::vectors ? n + 3 : 1);
}
constexpr Offset eigen_real_workspace(Job job, Offset n) {
  return n > 1 && job == Job::vectors ? 1 + n * (2 * n + 5) : n;
}

// stedc's least sizes. Up to order 25 Netlib's is steqr.
struct StedcWorkspace {
  Offset reals, complex_numbers, integers;
};
template <class T> constexpr StedcWorkspace stedc_workspace(Basis basis, Offset n) {
  if (n <= 25 || basis == Basis::none)
    return {basis == Basis::none ? 1 : 2 * n - 2, 1, 1};
  if (basis == Basis::identity)
    return {1 + n * (4 + (is_complex<T> ? 2 : 1) * n), 1, 3 + 5 * n};
  const Offset levels = 64 - __builtin_clzll(n - 1);
  return {1 + n * (3 + 2 * levels + 4 * n), n * n, 6 + n * (6 + 5 * levels)};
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
