#pragma once

#include "backends/launch/queue.hpp"
#include "kernels/sparse/convert/convert.hpp"

namespace mgpu {

// Workspace for op(a) in CSR form with sorted rows.
template <class T> class Reordered {
public:
  Reordered(Queue &queue, Transpose transpose, const Pattern &a, const T *values)
      : rows_(transpose == Transpose::none ? a.rows : a.cols),
        values_(queue, a.entries, Contents::any),
        starts_(queue, (size_t(rows_) + 1) * (a.entries > INT32_MAX ? 2 : 1), Contents::any),
        columns_(queue, a.entries, Contents::any),
        pattern_{rows_, transpose == Transpose::none ? a.cols : a.rows, a.entries,
                 Indices(starts_.data(), 0, a.entries > INT32_MAX), Indices(columns_.data(), 0)},
        step_{transpose,
              a,
              values,
              {values_.data(), NewIndices(pattern_.starts), NewIndices(pattern_.columns)}} {}

  // The operation that fills it.
  const Reorder<T> &step() const { return step_; }
  const Pattern &pattern() const { return pattern_; }
  const T *values() const { return values_.data(); }

private:
  Int rows_;
  Workspace<T> values_;
  Workspace<int32_t> starts_;
  Workspace<Int> columns_;
  Pattern pattern_;
  Reorder<T> step_;
};

} // namespace mgpu
