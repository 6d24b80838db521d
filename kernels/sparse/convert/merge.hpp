#pragma once

#include "kernels/sparse/convert/convert.hpp"

namespace mgpu {

// Writes a with sorted rows, and with their sum in place of repeated entries. The result's arrays
// have room for all of a's entries.
template <class T> struct MergeRepeats {
  Pattern a;
  const T *values;
  NewCsr<T> result;
  NewIndices entries; // their new number
};

// A bad index gives CheckPattern's info, and nothing is written.
template <class T> struct CheckAndMerge {
  MergeRepeats<T> merge;

  template <class Then> __device__ void steps(Then &then) const {
    then(CheckPattern{merge.a});
    then(merge);
  }
};

} // namespace mgpu
