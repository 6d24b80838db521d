// Netlib's least workspace for the spectral routines. mgpu needs none of it, but a CPU library may
// get the same call.
#pragma once

#include "frontends/call/options.hpp"

namespace mgpu {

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

// Netlib takes a QR factorisation first if one side is nearly twice the other.
template <class T> constexpr Offset gesdd_workspace(Job job, Int m, Int n) {
  const Offset count = min(m, n), length = max(m, n), square = count * count;
  const Offset copy = job == Job::overwrite ? square : 0;
  const Offset bidiagonal = is_complex<T>      ? 0
                            : job == Job::none ? 7 * count
                                               : 3 * square + 4 * count;
  if (count <= 0)
    return 1;
  if (length < (is_complex<T> ? count * 17 / 9 : count * 11 / 6))
    return is_complex<T> ? 2 * count + length + copy : 3 * count + max(length, bidiagonal + copy);
  if (job == Job::none)
    return is_complex<T> ? 3 * count : bidiagonal + count;
  return square + copy + max(3 * count + bidiagonal, job == Job::all ? count + length : 0);
}

struct GelsdWorkspace {
  Offset elements, reals, integers;
};
// Netlib's divide and conquer has leaves of order 25.
template <class T> constexpr GelsdWorkspace gelsd_workspace(Offset m, Offset n, Offset nrhs) {
  const Offset count = min(m, n), longer = m >= count * 8 / 5 && m >= n ? n : max(m, n);
  if (count < 0 || (count == 0 && is_complex<T>))
    return {1, 1, 1};
  const Offset levels = count <= 13 ? 0 : 64 - __builtin_clzll(max<Offset>(count / 26, 1));
  const Offset tree = count * (59 + 8 * levels), leaf = 26 * 26,
               integers = count * (3 * levels + 11);
  if (is_complex<T>)
    return {2 * count + max(longer, count * nrhs),
            tree + count + 75 * nrhs + max(leaf, n * (1 + nrhs) + 2 * nrhs), integers};
  return {3 * count + max(m >= n ? longer : 0, tree + count * nrhs + leaf), 1, integers};
}

} // namespace mgpu
