// A part of a Hermitian spectrum, for syevx, syevr and sygvx.
#pragma once

#include "kernels/lapack/eigen/hermitian.hpp"
#include "kernels/lapack/selected_eigen/range.hpp"

namespace mgpu {

// The values in (lower, upper], or those numbered from `lowest` to `highest`, counted from 1.
template <class R> struct Selection {
  Range range;
  R lower, upper;
  Int lowest, highest;

  // The values that may be wanted, whatever the matrix.
  constexpr Span possible(Int order) const {
    return range == Range::indices ? Span{lowest - 1, highest - lowest + 1} : Span{0, order};
  }
  // The values that are wanted, among all in ascending order.
  __device__ Span among(Vector<const R> values) const {
    if (range != Range::values)
      return possible(values.size);
    const auto up_to = [&](R bound) {
      Int low = 0, high = values.size;
      while (low < high)
        if (const Int middle = low + (high - low) / 2; values[middle] <= bound)
          low = middle + 1;
        else
          high = middle;
      return low;
    };
    return {up_to(lower), up_to(upper) - up_to(lower)};
  }
};

// It destroys the stored half of a. The wanted values go to the front of `values`, and their
// vectors to the first columns of z, unless that is empty. Every thread of a group writes their
// number. With a factor, the vectors become those of its pencil. The info is the number of vectors
// that did not converge, or as for Syev.
template <class T> struct SelectedEigen {
  Band<T> a;
  Selection<Real<T>> selection;
  Int *found;
  Vector<Real<T>> values;
  Matrix<T> z;
  Vector<Int> failures; // syevx's list of those vectors, and then zeros
  Vector<Int> supports; // syevr's first and last row of each vector
  Pencil pencil = {};
  Band<const T> factor = {};

  __device__ void clear_reports(const auto &workers, Int count) const {
    for (Offset k = workers.rank(); k < count; k += workers.size()) {
      if (!failures.empty())
        failures[k] = 0;
      if (!supports.empty()) {
        supports[2 * k] = 1;
        supports[2 * k + 1] = a.rows();
      }
    }
  }
};

// For a b that is not positive definite, the info is the order plus Potrf's.
template <class T> struct Sygvx {
  Pencil pencil;
  Band<T> b;
  SelectedEigen<T> standard;

  template <class Then> constexpr void steps(Then &then) const {
    SelectedEigen<T> op = standard;
    op.pencil = pencil;
    op.factor = b;
    then(Potrf<T>{b, b.rows()});
    then(StandardForm<T>{{pencil, op.a, b}});
    then(op);
  }
};

} // namespace mgpu
