#pragma once

#include "kernels/lapack/lu/getrf.hpp"
#include "kernels/lapack/lu/getrs.hpp"

namespace mgpu {

// Factors a, and solves for b unless a is singular.
template <class T> struct Gesv {
  Matrix<T> a;
  Int *pivots;
  Matrix<T> b;

  constexpr Getrf<T> factor() const { return {a, pivots}; }
  constexpr Getrs<T> solve() const { return {Transpose::none, a, pivots, b}; }

  template <class Then> constexpr void steps(Then &then) const {
    then(factor());
    then(solve());
  }
};

} // namespace mgpu
