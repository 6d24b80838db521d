// Bunch and Kaufman's factorisation of a symmetric or Hermitian matrix, in LAPACK's form: D has
// blocks of order 1 and 2, and an interchange leaves the earlier columns of L alone. An upper half
// is the lower half of the matrix with its rows and columns reversed.
#pragma once

#include "kernels/operation/operation.hpp"

namespace mgpu {

// The pivots in the order of that lower half, counted from 0.
template <class Entry> struct LdlPivots {
  Entry *entries;
  Int order;
  bool is_reversed;

  constexpr Int place(Int k) const { return is_reversed ? order - 1 - k : k; }
  constexpr bool is_in_pair(Int k) const { return entries[place(k)] < 0; }
  // The row that was swapped with the last row of k's block.
  constexpr Int partner(Int k) const {
    return place(max(entries[place(k)], -entries[place(k)]) - 1);
  }
  constexpr void set(Int k, Int width, Int partner) const {
    entries[place(k)] = entries[place(k + width - 1)] =
        (width == 2 ? -1 : 1) * (place(partner) + 1);
  }
};

template <class T, class Entry> struct LdlFactors {
  Band<T> half;
  Symmetry symmetry;
  Entry *entries;

  constexpr Matrix<T> lower() const {
    return half.is_lower() ? half.matrix : half.matrix.reversed();
  }
  constexpr LdlPivots<Entry> pivots() const { return {entries, half.rows(), !half.is_lower()}; }
};

// The info is the first zero that the factorisation meets on D's diagonal.
template <class T> struct Sytrf : LdlFactors<T, Int> {};

template <class T> struct Sytrs : LdlFactors<const T, const Int> {
  Matrix<T> b;

  constexpr Matrix<T> rows() const { return this->half.is_lower() ? b : b.upside_down(); }
};

template <class T> struct Sysv {
  Sytrf<T> factors;
  Matrix<T> b;

  template <class Then> constexpr void steps(Then &then) const {
    then(factors);
    then(Sytrs<T>{{factors.half, factors.symmetry, factors.entries}, b});
  }
};

} // namespace mgpu
