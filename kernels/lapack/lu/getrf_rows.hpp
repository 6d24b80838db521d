// LU by a wave or team that has a thread for each row. The rows may be too long for registers, so
// unlike the other row-in-each-lane kernels it is left-looking: a thread holds one panel of its row
// at a time. A row swap only exchanges two threads' places, and the rows move once, in the end.
#pragma once

#include "kernels/lapack/lu/pivoting.hpp"

namespace mgpu::lu_impl {

template <ThreadGroup Group, class T> class LeftLookingRowLu {
public:
  // Above this order, blocked LU with gemm's matrix instructions needs less memory traffic.
  static constexpr Int largest_order = 128;

  __device__ static bool suits(const Group &group, Matrix<T> a) {
    // In a team of one, the threads of a nested region would share its scratch memory.
    return group.size() > 1 && a.rows <= min(group.size(), largest_order) &&
           a.cols <= largest_order;
  }

  __device__ LeftLookingRowLu(const Group &group, const Getrf<T> &op)
      : group_(group), op_(op), has_row_(group.rank() < op.a.rows),
        row_(op.a.block(has_row_ ? group.rank() : 0, 0, 1, op.a.cols)),
        place_(has_row_ ? group.rank() : -1) {}

  __device__ Int factor() {
    for (Int first = 0; first < row_.cols; first += width) {
      load(first);
      apply_earlier_columns(min(first, op_.pivot_count()));
#pragma nounroll
      for (Int k = first; k < min(first + width, row_.cols); ++k)
        finish_column(k);
    }
    move_rows();
    return info_;
  }

private:
  static constexpr int width = 128 / sizeof(T);
  using Candidate = ArgmaxCandidate<Real<T>>;

  __device__ void load(Int first) {
    const T *next = row_.address(0, first);
#pragma unroll
    for (int j = 0; j < width; ++j, next += row_.col_stride)
      panel_row_.at[j] = has_row_ && first + j < row_.cols ? by_parts(*next) : T(0);
  }

  // The left-looking update: applies the eliminations of earlier panels to this one.
  __device__ void apply_earlier_columns(Int steps) {
#pragma nounroll
    for (Int k = 0; k < steps; ++k) {
      const T multiplier = place_ > k ? by_parts(row_(0, k)) : T(0);
      T pivot_row[width];
      group_.broadcast_from(place_ == k, panel_row_.at, pivot_row);
      if (place_ > k)
        subtract(multiplier, pivot_row);
    }
  }

  __device__ void subtract(T multiplier, const T (&pivot_row)[width]) {
    panel_row_.eliminate(multiplier, [&](int j) { return pivot_row[j]; });
  }

  // Factors and stores column k, which is at[0]. The registers then shift left, so that no index
  // depends on k.
  __device__ void finish_column(Int k) {
    T finished = by_parts(panel_row_.at[0]);
    if (k < op_.pivot_count()) {
      choose_pivot(k);
      T pivot_row[width];
      group_.broadcast_from(place_ == k, panel_row_.at, pivot_row);
      if (place_ > k) {
        finished = pivot_divisor(pivot_row[0])(finished);
        subtract(finished, pivot_row);
      }
    }
    if (has_row_)
      row_(0, k) = finished;
#pragma unroll
    for (int j = 1; j < width; ++j)
      panel_row_.at[j - 1] = by_parts(panel_row_.at[j]);
  }

  __device__ void choose_pivot(Int k) {
    const Candidate own = place_ >= k ? Candidate{abs1(panel_row_.at[0]), place_} : Candidate{};
    const Candidate best = argmax(group_, own);
    if (best.magnitude == 0 && info_ == 0)
      info_ = k + 1;
    if (group_.rank() == 0)
      op_.pivots[k] = best.index + 1;
    place_ = place_after_swap(place_, k, best.index);
  }

  // Stores each row at its final place. The loop's step is not a constant, or LLVM would keep each
  // multiple of a run-time stride in a register throughout.
  __device__ void move_rows() {
    for (Int first = 0; first < row_.cols; first += min(width, row_.cols - first)) {
      load(first);
      group_.sync();
      T *next = op_.a.address(place_, first);
#pragma unroll
      for (int j = 0; j < width; ++j, next += row_.col_stride)
        if (has_row_ && first + j < row_.cols)
          *next = by_parts(panel_row_.at[j]);
    }
    group_.sync();
  }

  const Group &group_;
  const Getrf<T> &op_;
  bool has_row_;
  Matrix<T> row_; // where the thread's row was at the start
  Int place_;     // where the swaps so far have put it
  Int info_ = 0;
  RegisterRow<T, width> panel_row_;
};

} // namespace mgpu::lu_impl
