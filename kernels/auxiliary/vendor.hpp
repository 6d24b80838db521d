// The vendor backend. A routine's NAME_vendor.hpp has `delegate`, which gives an operation the form
// that the vendor's library takes. What that library would get wrong goes to the native kernels.
#pragma once

#include "backends/launch/queue.hpp"
#include "backends/launch/vendor_libraries.hpp"
#include "kernels/auxiliary/find_extremes.hpp"
#include "kernels/auxiliary/lacpy.hpp"

namespace mgpu {

template <class T> constexpr bool is_by_columns(const Matrix<T> &a) {
  return (a.row_stride == 1 || a.rows == 1) && (a.col_stride >= a.rows || a.cols == 1);
}

// Such a matrix is copied, since cuSOLVER's zgetrs faults on a small matrix whose columns are 4 GiB
// apart.
template <class T> constexpr bool has_distant_columns(const Matrix<T> &a) {
  return a.cols > 1 && a.col_stride > 2 * Offset(a.rows) &&
         a.col_stride * a.cols > Offset(INT32_MAX / sizeof(T));
}

template <class T> constexpr Matrix<T> as_column(T *data, Int length) {
  return {data, length, 1, 1, length};
}

template <class T> struct alignas(16) VendorScalar {
  T value;
};

// A matrix in the form that a vendor's library takes: the caller's own if that suits, or else a
// column-major copy in workspace.
template <class T> class Staged {
public:
  Staged(Queue &queue, Matrix<const T> a)
      : queue_(queue),
        is_copy_(!is_by_columns(a) || has_distant_columns(a) || uintptr_t(a.data) % sizeof(T) != 0),
        workspace_(queue, is_copy_ ? size_t(a.rows) * a.cols : 0), view_(a) {
    if (!is_copy_)
      return;
    const Matrix<T> copy{workspace_.data(), a.rows, a.cols, 1, a.rows};
    enqueue(queue, Lacpy<T>{whole(a), copy});
    view_ = copy;
  }

  VendorMatrix matrix(Transpose transpose = Transpose::none) const {
    return {view_.data, view_.cols == 1 ? view_.rows : Int(view_.col_stride), int(transpose)};
  }
  void write_back(Matrix<T> a) const {
    if (is_copy_)
      enqueue(queue_, Lacpy<T>{whole(view_), a});
  }

private:
  Queue &queue_;
  bool is_copy_;
  Workspace<T> workspace_;
  Matrix<const T> view_;
};

// Calls compute(beta, output). The vendors multiply the output by a complex beta of 1, which turns
// an infinity into NaN. So for that beta the product goes to workspace, and is added afterwards.
template <class T, class Compute>
void update_output(Queue &queue, T beta, Matrix<T> output, Compute compute) {
  const bool adds = is_complex<T> && beta == T(1);
  const VendorScalar<T> scale{adds ? T(0) : beta};
  if (adds) {
    const Workspace<T> product(queue, size_t(output.rows) * output.cols);
    compute(&scale, VendorMatrix{product.data(), output.rows});
    enqueue(queue,
            Lacpy<T>{{{product.data(), output.rows, output.cols, 1, output.rows}}, output, true});
  } else {
    const Staged<T> staged(queue, output);
    compute(&scale, staged.matrix());
    staged.write_back(output);
  }
}

// Runs FindExtremes, and waits for the stream.
template <class T> bool has_extreme_values(Queue &queue, Matrix<const T> a) {
  const Workspace<Int> found(queue, 1);
  enqueue(queue, FindExtremes<T>{whole(a), found.data()});
  return queue.read(found.data()) != 0;
}

} // namespace mgpu
