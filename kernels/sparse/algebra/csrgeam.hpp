#pragma once

#include "kernels/sparse/pattern/pattern.hpp"

namespace mgpu {

// The columns and values of alpha * a + beta * b, by the row pointers that SumSize has written.
template <class T> struct Csrgeam {
  struct Term {
    T factor; // where it is 0, the values are not read
    Pattern pattern;
    const T *values;
  };

  Term a, b;
  NewCsr<T> c;
};

} // namespace mgpu
