// Property tests: on hard problems that Netlib solves, mgpu keeps the error bounds of the textbook.
// MGPU_PROPERTY_SEEDS=7 runs them with another seed than 0, and 1-500 with each of those.
#pragma once

#include "tests/support/hard_matrices.hpp"

namespace mgpu::test {

// Whether each element differs by at most 8 (order + 4) epsilon times its unit. A NaN fails.
testing::AssertionResult is_within(const Problem &p, const Full &ours, const Full &expected,
                                   const Full::Element &unit);

class PropertyAtSite : public EachRoutineAtSite {
protected:
  // For each seed, calls `judge` until it has returned true `cases` times for each routine. It
  // returns false for a problem that is beyond Netlib.
  void for_cases(std::initializer_list<const char *> keys, int cases,
                 const std::function<bool(const Routine &, HardMatrices &)> &judge);

  // Mostly small, where bounds are sharp. Every fourth case may be more than a panel wide.
  Int order();

  // By mgpu. Where the site and the routine have batches, half of the problems go in one.
  Problem solved(const Problem &p);
};

} // namespace mgpu::test
