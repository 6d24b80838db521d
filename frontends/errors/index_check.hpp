// The check of a sparse matrix's indices, which the reference backend makes before it computes.
#pragma once

#include "frontends/call/arguments.hpp"
#include "frontends/errors/report.hpp"
#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// A sparse call whose operation does not check its indices. row_ptr or row_ind is the argument at
// position_of_indices, and col_ind is the next.
template <class Call>
concept TrustsIndices = requires { Call::position_of_indices; };

// Returns the position of the argument with a bad index, or 0. If `speaks` is set, it also prints
// the row or entry. check(CheckPattern) runs that operation, and returns its info.
template <class Call, class Check>
__device__ int find_bad_indices(const Call &call, const char *routine, bool speaks, Check check) {
  const Pattern pattern = call.pattern();
  const Int info = call.multiply_adds() > 0 ? check(CheckPattern{pattern}) : 0;
  if (info <= 0)
    return 0;
  const bool is_in_rows = check(CheckPattern{.pattern = pattern, .with_columns = false}) != 0;
  if (speaks)
    report_cause(pattern.is_coo ? "mgpu: %s: entry %d, counted from 1, has an index out of range\n"
                 : is_in_rows ? "mgpu: %s: the pointers of row %d, counted from 1, fall or do not "
                                "fit nnz and base\n"
                              : "mgpu: %s: row %d, counted from 1, has a column out of range\n",
                 routine, int(info));
  return Call::position_of_indices + (is_in_rows ? 0 : 1);
}

// Wraps the check as a call, so that HostCaller can run it where the arrays are.
struct IndexCheckCall {
  CheckPattern check;
  static constexpr Yields yields = Yields::info;

  constexpr auto checks() const { return checks_of({{0, true}}); }
  constexpr double multiply_adds() const { return double(check.pattern.entries); }
  constexpr CheckPattern operation() const { return check; }
  template <class Visit> constexpr void for_each_array(Visit visit) const {
    visit(check.pattern.is_coo ? "row_ind" : "row_ptr", check.pattern.starts.data);
    if (check.pattern.entries > 0)
      visit("col_ind", check.pattern.columns.data);
  }
};

} // namespace mgpu
