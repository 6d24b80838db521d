// The oracle for the extensions of BLAS, which Netlib lacks: their definitions, in long double.
#pragma once

#include "tests/support/problem.hpp"

namespace mgpu::test {

inline bool is_extension(const Routine &routine) {
  return routine.is({"axpby", "omatcopy", "imatcopy", "omatadd", "dgmm"});
}

Problem by_definition(Problem problem);

// Whether imatcopy's result has this element of the array, or its input does not.
bool is_defined_in_place(const Problem &problem, Int index);

} // namespace mgpu::test
